"""Delimited files as spreadsheets save them: any usual separator, and notes above the header."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import NamedTuple

from relweave.errors import InputError

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Without the space around them, and without the empty ones at the row's end."""


def heading(cell: str) -> str:
    """A column's name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", cell.casefold())


def rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that hold something."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"line {line}: the quotation marks do not pair up ({error}). Put the whole cell in "
            'quotation marks, and write "" for one inside it.'
        ) from None


def below_header(text: str, is_header: Callable[[Collection[str]], bool]) -> Iterator[Row] | None:
    """The header and the rows under it, or None. `is_header` is given a row's `heading`s."""
    found = [
        (sum(map(bool, row.cells)), -number, separator)
        for separator in _SEPARATORS
        for number, row in enumerate(_opening(text, separator))
        if is_header([heading(cell) for cell in row.cells])
    ]
    if not found:
        return None
    # The earliest of the widest, since a title may hold a column's name too.
    _, above, separator = max(found, key=lambda candidate: candidate[:2])
    return islice(rows(text, separator), -above, None)


def without_header(text: str) -> Iterator[Row]:
    """All rows, split at the separator that divides most of them."""

    def divided(separator: str) -> int:
        return sum(len(row.cells) > 1 for row in _opening(text, separator))

    # A comma is the likeliest to be part of a cell, so it loses a tie.
    return rows(text, max(reversed(_SEPARATORS), key=divided))


def named_cells(header: Row, row: Row) -> list[tuple[str, str]]:
    """A row's filled cells, each with its column's name."""
    if len(row.cells) > len(header.cells):
        raise InputError(
            f"line {row.line}: {len(row.cells)} cells under a header of {len(header.cells)}. "
            "Name every column, and put a cell that holds the separator in quotation marks."
        )
    return [(name, cell) for name, cell in zip(header.cells, row.cells, strict=False) if cell]


def guarded(cell: str) -> str:
    """With an apostrophe in front where a spreadsheet would run it as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _opening(text: str, separator: str) -> Iterator[Row]:
    """The first rows, as far as this separator makes sense of them."""
    try:
        yield from islice(rows(text, separator), _ROWS_ABOVE_HEADER)
    except InputError:
        return
