"""`relweave compare`: run folders to tables, significance and plots."""

import gc
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from relweave.cli.console import reporting
from relweave.errors import InputError

if TYPE_CHECKING:
    from relweave.study.comparison.report import Table

log = logging.getLogger(__name__)


def compare(
    runs: Annotated[
        list[Path], Argument(metavar="RUN...", help="Run folders, or folders with runs below them.")
    ],
    baseline: Annotated[
        str | None,
        Option(help="Settings, as in graphs=none, or a run folder. By default the first run's."),
    ] = None,
    split: Annotated[
        str | None, Option(help="test or dev. By default test, where the runs have it.")
    ] = None,
    measure: Annotated[
        str | None, Option(help="As in macro_f1 or entity.f1. By default the runs' own.")
    ] = None,
    out: Annotated[Path | None, Option(help="A folder for Markdown, CSV, LaTeX and plots.")] = None,
) -> None:
    """Compare runs: means over seeds, significance against a baseline, and breakdowns."""
    from relweave.study.comparison.report import REPORT, tables, write_report
    from relweave.study.comparison.results import compare_runs

    gc.set_threshold(100_000)  # Documents have no cycles, so collecting finds nothing.
    with reporting():
        if out and out.exists() and not out.is_dir():
            raise InputError(f"--out {out} is a file. Name a folder.")
        comparison = compare_runs(runs, baseline=baseline, split=split, measure=measure)
        if out:
            write_report(comparison, out)
        for table in tables(comparison).values():
            _print(table)
        if out:
            log.info("Wrote %s, with CSV, LaTeX and plots beside it", out / REPORT)


def _print(table: Table) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from relweave.study.tables import blocks, one_line

    console = Console()
    console.print(Text(one_line(table.caption), style="bold"))
    for block in blocks(table.grid, console.width):
        header, *rows = ([Text(one_line(cell)) for cell in row] for row in block)
        shown = Table(box=box.SIMPLE_HEAD, padding=(0, 1, 0, 0), pad_edge=False)
        shown.add_column(header[0], overflow="fold")
        for heading in header[1:]:
            shown.add_column(heading, justify="right", overflow="fold")
        for row in rows:
            shown.add_row(*row)
        console.print(shown)
