"""brat's standoff format: NAME.txt with NAME.ann beside it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from relweave.corpora.notices import Notice, Reading
from relweave.corpora.standoff import Link, Mark, annotate
from relweave.document import Document, Span
from relweave.errors import InputError
from relweave.files import read_text

NAMED = "Named"
"""The attribute, Yes or No, that holds a mention's `named`."""
_MENTION = re.compile(
    r"(T\S*)\s+(\S+)\s+(\d{1,12} +\d{1,12}(?: *; *\d{1,12} +\d{1,12})*)(?:\s(.*))?", re.DOTALL
)
_RELATION = re.compile(r"R\S*\s+(\S+)\s+([^\s:]+):(\S+)\s+([^\s:]+):(\S+)")
_IS_NAMED = re.compile(rf"[AM]\S*\s+{NAMED}\s+(T\S*)(?:\s+(Yes|No))?")
_NOT_MODELLED = {
    "E": "events",
    "*": "equivalences",
    "A": "attributes",
    "M": "attributes",
    "N": "normalisations",
    "#": "notes",
}


def beside(file: Path, suffix: str) -> Path | None:
    """The file with the same name and this suffix, if there is one."""
    others = (file.with_suffix(spelling) for spelling in (suffix, suffix.upper()))
    return next(filter(Path.is_file, others), None)


def standoff_of(file: Path) -> Path | None:
    return beside(file, ".ann") if file.suffix.lower() == ".txt" else None


def read_brat(file: Path) -> Reading:
    """The document of a pair, given either file of it."""
    text = beside(file, ".txt")
    standoff = file if file.suffix.lower() == ".ann" else standoff_of(file)
    if text is None or standoff is None:
        raise InputError(f"{file}: brat needs {file.stem}.txt and {file.stem}.ann side by side.")
    document = Document(read_text(text))
    marks, links, named = [], [], {}
    for number, line in enumerate(re.split(r"\r*\n|\r", read_text(standoff)), 1):
        place, line = f"{standoff}: line {number}", line.strip()
        if match := _MENTION.fullmatch(line):
            fragments = list(_fragments(match[3], document.text))
            marks.append(Mark(place, match[1], fragments, match[2], match[4]))
        elif match := _RELATION.fullmatch(line):
            step = -1 if (match[2], match[4]) == ("Arg2", "Arg1") else 1
            head, tail = (match[3], match[5])[::step]
            links.append(Link(place, head, tail, match[1]))
        elif match := _IS_NAMED.fullmatch(line):
            named[match[1]] = {"named": match[2] != "No"}
        elif re.match(r"[EAMN#]\d+\s|\*\s", line):
            yield Notice(place, f"{_NOT_MODELLED[line[0]]}, which relweave does not model")
        elif line:
            yield Notice(place, "lines that are no brat annotation, left out", repr(line[:60]))
    marks = [replace(mark, fields=named.get(str(mark.key), {})) for mark in marks]
    yield from annotate(document, marks, links)


def _fragments(offsets: str, text: str) -> Iterator[Span]:
    """brat breaks a span at each line end; such pieces are one fragment."""
    (start, end), *others = (map(int, pair.split()) for pair in offsets.split(";"))
    for first, last in others:
        if not (text[end:first].isspace() and not {"\r", "\n"}.isdisjoint(text[end:first])):
            yield start, end
            start = first
        end = last
    yield start, end
