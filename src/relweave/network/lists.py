"""Thesauri and delete lists as files: relweave's, AutoMap's and ConText's."""

import logging
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from relweave.corpora.rows import Row, below_header, heading, named_cells, unguarded, without_header
from relweave.errors import InputError, located
from relweave.files import read_text
from relweave.network.names import spaced
from relweave.network.thesaurus import Entry, Thesaurus

log = logging.getLogger(__name__)

_COLUMNS = {
    name: column
    for column, names in {
        "term": "term terms conceptfrom text textphrase phrase word words alias",
        "concept": "concept conceptto keyconcept code",
        "cls": "class metaontology entityclass entitytype type category",
        "named": "metaname named",
        "document": "document",
        "found_as": "foundas",
    }.items()
    for name in names.split()
}
_NAMED = {"specific": True, "true": True, "yes": True, "generic": False, "general": False}
_NAMED |= {"false": False, "no": False}
_ORA_CLASSES = ("belief", "role", "action", "unknown")


def read_thesaurus(paths: Iterable[str | Path], classes: Collection[str]) -> Thesaurus:
    """Several files make one thesaurus. A class in `classes` may be in any letter case."""
    spellings = {name.casefold(): name for name in (*_ORA_CLASSES, *classes)}
    spellings.setdefault("organisation", spellings.get("organization", "organisation"))
    entries = []
    for path in (Path(each).expanduser() for each in paths):
        text = read_text(path)
        with located(path):
            for line, cells in _thesaurus_rows(text, spellings, path):
                entries.append(_entry(cells, spellings, f"{path}, line {line}"))
    if not entries:
        log.warning("The thesaurus has no rows.")
    if new := {e.cls for e in entries if e.cls and e.cls not in (*classes, e.found_as)}:
        log.warning("The thesaurus has classes outside the ontology: %s", ", ".join(sorted(new)))
    return Thesaurus(entries)


def read_delete_list(path: str | Path) -> list[str]:
    """A term on each line, or a table with a column of terms."""
    text = read_text(Path(path).expanduser())
    with located(path):
        table = below_header(text, lambda names: len(names) > 1 and _is_header(names, least=1))
        if table is not None:
            found = (cells.get("term") or cells.get("concept") for _, cells in _by_header(table))
            return [term for term in found if term]
    lines = (line.strip().strip(",;\t ") for line in text.replace("\r", "\n").split("\n"))
    return [unguarded(_unquoted(line)) for line in lines if line]


def _unquoted(line: str) -> str:
    return line[1:-1].replace('""', '"') if len(line) > 2 and line[0] == line[-1] == '"' else line


def _is_header(names: Collection[str], least: int = 2) -> bool:
    columns = {_COLUMNS[name] for name in names if name in _COLUMNS}
    return len(columns) >= least and not columns.isdisjoint({"term", "concept"})


def _by_header(table: Iterator[Row]) -> Iterator[tuple[int, dict[str, str]]]:
    header = next(table)
    for row in table:
        cells = reversed(named_cells(header, row))
        yield row.line, {_COLUMNS.get(heading(name), ""): unguarded(cell) for name, cell in cells}


def _thesaurus_rows(
    text: str, classes: Collection[str], path: Path
) -> Iterator[tuple[int, dict[str, str]]]:
    if (table := below_header(text, _is_header)) is not None:
        for line, cells in _by_header(table):
            if "term" not in cells and "concept" not in cells:
                raise InputError(f"line {line} has no term.")
            yield line, cells
        return
    rows = list(without_header(text))
    start = next((number for number, row in enumerate(rows) if len(row.cells) > 1), 0)
    for row in rows[:start]:
        log.warning("%s: line %d has one cell, and is taken for a title.", path, row.line)
    rows = rows[start:]

    def has_classes(column: int) -> bool:
        cells = (cell for row in rows for cell in row.cells[column : column + 1])
        return 2 * sum(cell.casefold() in classes for cell in cells) > len(rows)

    if has_classes(0) and not (has_classes(1) or has_classes(2)):
        raise InputError(
            "the classes come first. Name the columns in a header: class,concept,term."
        )
    columns = (
        ("term", "cls") if has_classes(1) and not has_classes(2) else ("term", "concept", "cls")
    )
    for row in rows:
        if not 1 < len(row.cells) <= len(columns) or not row.cells[0]:
            raise InputError(
                f"line {row.line} has {row.cells}. Without a header, each row is term,concept or "
                "term,concept,class or concept,class. Put a term with a comma in quotation marks."
            )
        yield row.line, dict(zip(columns, map(unguarded, row.cells), strict=False))


def _entry(cells: dict[str, str], spellings: dict[str, str], place: str) -> Entry:
    term, concept = (spaced(cells.get(column, "")) for column in ("term", "concept"))
    if not cells.get("found_as"):  # AutoMap joins a concept's words with underscores.
        term, concept = (spaced(cell.replace("_", " ")) or cell for cell in (term, concept))
    cls = cells.get("cls") or None
    if cls and cls != cells.get("found_as"):
        cls = spellings.get(cls.casefold(), cls)
    return Entry(
        term or concept,
        (concept or None) if term else None,
        cls,
        _NAMED.get(cells.get("named", "").casefold()),
        cells.get("document"),
        cells.get("found_as"),
        place,
    )
