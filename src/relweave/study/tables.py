"""Tables as Markdown, LaTeX and CSV, in which a cell's text is never markup or a formula."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from relweave.network.exports.tables import csv_lines
from relweave.network.names import printable

Grid = list[list[str]]
"""A header and then the rows. The first column names the rows."""

# An underscore inside a word, and a < before a space, mean nothing in Markdown.
_MARKDOWN = re.compile(r"[\\`*\[\]|&~$]|<(?! )|(?<![^\W_])_|_(?![^\W_])")
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "#$%&_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # They could continue the \\ of the row above.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "±": r"$\pm$"}
)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def markdown(grid: Grid) -> str:
    header, *rows = ([markdown_text(cell) for cell in row] for row in grid)
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])


def latex(grid: Grid, caption: str) -> str:
    """A table that needs no package."""
    header, *rows = (" & ".join(map(_latex_text, row)) + r" \\" for row in grid)
    lines = [
        r"\begin{table}\centering\small",
        rf"\begin{{tabular}}{{l{'r' * (len(grid[0]) - 1)}}}",
        *(r"\hline", header, r"\hline", *rows, r"\hline"),
        r"\end{tabular}",
        rf"\caption{{{_latex_text(caption)}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def comma_separated(records: Iterable[Mapping[str, Any]]) -> str:
    """A column for each key of any record."""
    rows = list(records)
    columns = list(dict.fromkeys(key for row in rows for key in row))
    return "".join(csv_lines(columns, rows))


def blocks(grid: Grid, width: int) -> Iterator[Grid]:
    """The table in parts of about `width` characters at most, each with the first column."""
    names, *widths = (max(map(len, column)) + 2 for column in zip(*grid, strict=True))
    room, start = width - min(names, width // 2), 0  # Longer names have to wrap or stick out.
    for end in range(1, len(widths) + 1):
        if end == len(widths) or sum(widths[start : end + 1]) > room:
            yield [[row[0], *row[start + 1 : end + 1]] for row in grid]
            start = end


def _latex_text(text: str) -> str:
    return re.sub(r"(?<!\S)-(?=\d)", "$-$", one_line(text).translate(_LATEX))
