"""The paper's three tables, as Markdown, CSV, LaTeX and a plot."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from relweave.files import replacing, writing
from relweave.study.search import Step, best
from relweave.study.tables import Grid, comma_separated, latex, markdown

REPORT = "report.md"
TITLES = {
    "subspaces": "Single subspaces",
    "combinations": "Combinations",
    "pruning": "Pruning",
}
_BEST = """## Best settings

To train one, give these with the study's other overrides, in place of `experiment=feature_space`.
A GNN also needs the study's encoder, by default `encoder=embedding`.

"""

Searches = Mapping[str, Sequence[Step]]
Cells = dict[str, dict[str, Step]]
"""One table's steps, by the label of their row and then of their column."""


def write_report(folder: Path, searches: Searches, measure: str) -> None:
    tables = {name: _cells(searches, name) for name in TITLES}
    sections = [f"# The feature space\n\nEach cell is {measure}.\n"]
    for name, cells in tables.items():
        grid = _grid(cells)
        sections.append(f"## {TITLES[name]}\n\n{markdown(grid)}")
        texts = {
            "md": markdown(grid),
            "tex": latex(grid, f"{TITLES[name]}: {measure}."),
            "csv": comma_separated(_records(searches, name)),
        }
        for suffix, text in texts.items():
            with writing(folder / f"{name}.{suffix}") as stream:
                stream.write(text)
    winners = ((kind, best(steps)) for kind, steps in searches.items())
    lines = (
        f"- F1 {s.rates.f1:.1f}: `task=relations classifier={k} {s.setting.overrides()}`\n"
        for k, s in winners
    )
    with writing(folder / REPORT) as stream:
        stream.write("\n".join([*sections, _BEST + "".join(lines)]))
    with replacing(folder / "feature_space.png") as draft:
        _plot(tables, measure).savefig(draft, dpi=130)


def _records(searches: Searches, table: str) -> Iterator[dict[str, Any]]:
    for kind, steps in searches.items():
        for step in (each for each in steps if each.table == table):
            place = {"classifier": kind, "subspace": step.row, "step": step.column.lstrip("+")}
            yield place | step.rates._asdict() | {"overrides": step.setting.overrides()}


def _cells(searches: Searches, table: str) -> Cells:
    cells: Cells = {}
    for kind, steps in searches.items():
        for step in steps:
            if step.table == table:
                cells.setdefault(f"{kind} {step.row}".strip(), {})[step.column] = step
    return cells


def _columns(cells: Cells) -> list[str]:
    return list(dict.fromkeys(column for steps in cells.values() for column in steps))


def _grid(cells: Cells) -> Grid:
    def text(step: Step | None) -> str:
        return " / ".join(f"{rate:.1f}" for rate in step.rates) if step else ""

    columns = _columns(cells)
    return [["", *columns], *([row, *map(text, map(cells[row].get, columns))] for row in cells)]


def _plot(tables: Mapping[str, Cells], measure: str) -> Figure:
    figure = Figure(figsize=(14, 4.5), layout="constrained")
    figure.supylabel(measure.replace("precision / recall / ", ""))
    for axes, (name, cells) in zip(figure.subplots(1, 3), tables.items(), strict=True):
        columns = _columns(cells)
        kinds = list(dict.fromkeys(row.split()[0] for row in cells))
        for row, steps in cells.items():
            kind, _, subspace = row.partition(" ")
            axes.plot(
                [columns.index(column) for column in steps],
                [step.rates.f1 for step in steps.values()],
                {"seq": "o-", "syn": "s--", "dep": "^:"}.get(subspace, "o"),
                color=f"C{kinds.index(kind)}",
                label=row,
            )
        axes.set(title=TITLES[name], xticks=range(len(columns)), xticklabels=columns)
        axes.grid(alpha=0.3)
        axes.legend(fontsize="small")
    return figure
