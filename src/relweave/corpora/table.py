"""Tables with a document in each row: CSV and its relatives, or JSON records."""

import reprlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from relweave.corpora.dates import ORDERS, iso_dates
from relweave.corpora.notices import Notice, Reading
from relweave.corpora.records import Record, records
from relweave.corpora.rows import Row, below_header, heading, named_cells, without_header
from relweave.document import Document
from relweave.errors import InputError, require_choice

USUAL_NAMES = {
    "text": ("text", "fulltext", "body", "content", "article", "abstract", "message", "sentence"),
    "id": ("id", "docid", "documentid", "url"),
    "date": ("date", "published", "publicationdate", "publishedat", "createdat", "datetime"),
}


@dataclass(frozen=True)
class Layout:
    """The names of a table's columns where they are not the usual ones, and its dates' order."""

    text: str | None = None
    id: str | None = None
    date: str | None = None
    date_order: str | None = None

    def __post_init__(self) -> None:
        if self.date_order is not None:
            require_choice("--date-order", self.date_order, ORDERS)

    def column(self, role: str, names: Iterable[str]) -> str | None:
        """Which of `names` holds the text, the id or the date."""
        headings = {heading(name): name for name in names}
        given = getattr(self, role)
        wanted = [heading(given)] if given else USUAL_NAMES[role]
        return next((headings[name] for name in wanted if name in headings), None)


USUAL = Layout()


def has_header(text: str, layout: Layout) -> bool:
    return _below_header(text, layout) is not None


def is_json_table(sample: list[Record], layout: Layout) -> bool:
    """Records without mentions, whose columns are not those of relweave's own documents."""
    names = {name for record in sample for name in record}
    if not names or "mentions" in names:
        return False
    return bool(layout.text or layout.id or layout.column("text", names) not in (None, "text"))


def read_table(text: str, layout: Layout = USUAL) -> Reading:
    """Columns other than the text and the id go into `meta`."""
    table = _below_header(text, layout)
    if table is None:
        widest = max(without_header(text), key=lambda row: len(row.cells), default=None)
        raise _missing("text", layout, widest.cells if widest else [])
    header = next(table)
    names = [heading(name) for name in header.cells]
    if repeated := [name for name in header.cells if name and names.count(heading(name)) > 1]:
        raise InputError(f"line {header.line}: two columns are called {repeated[0]}. Rename one.")
    found = {f"line {row.line}": dict(named_cells(header, row)) for row in table}
    return _documents(found, header.cells, layout)


def read_json_table(text: Iterable[str], layout: Layout = USUAL) -> Reading:
    """JSON objects whose keys are the columns."""
    found: dict[str, Record] = {}
    for place, record in records(text):
        if not isinstance(record, dict):
            raise InputError(f"{place}: expected a JSON object, found {reprlib.repr(record)}")
        found[place if place not in found else f"{place} (record {len(found) + 1})"] = record
    names = dict.fromkeys(name for record in found.values() for name in record)
    return _documents(found, names, layout)


def _below_header(text: str, layout: Layout) -> Iterator[Row] | None:
    return below_header(text, lambda names: layout.column("text", names) is not None)


def _documents(found: dict[str, Record], names: Collection[str], layout: Layout) -> Reading:
    columns = {role: layout.column(role, names) for role in USUAL_NAMES}
    for role, column in columns.items():
        if column is None and (role == "text" or getattr(layout, role)):
            raise _missing(role, layout, names)
    spelled = {
        place: str(row[column])
        for place, row in found.items()
        if (column := columns["date"]) and row.get(column) not in (None, "")
    }
    dates = iso_dates(spelled, layout.date_order)
    for place, row in found.items():
        text, identifier, date = (
            row.pop(column, None) if column else None for column in columns.values()
        )
        meta = {name.casefold(): value for name, value in row.items() if name}
        if dates.get(place):
            meta["date"] = dates[place]
        elif place in dates:
            meta["unread_date"] = date
            yield Notice(place, "dates that could not be read", str(date))
        if not text:
            yield Notice(place, "rows without text")
        yield Document(_text(text, place), _identifier(identifier), meta)


def _text(value: Any, place: str) -> str:
    if not isinstance(value, str | None):
        raise InputError(f"{place}: the text must be a string, but is {reprlib.repr(value)}")
    return value or ""


def _identifier(value: Any) -> str | int | None:
    return value if value is None or type(value) is int else str(value)


def _missing(role: str, layout: Layout, names: Collection[str]) -> InputError:
    wanted = getattr(layout, role) or ", ".join(USUAL_NAMES[role][:4]) + " or the like"
    found = f"Found {reprlib.repr(list(names))}" if names else "The table is empty"
    return InputError(
        f"no column is called {wanted}. {found}. Name the {role}'s column with --{role}-column."
    )
