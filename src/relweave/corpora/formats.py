"""The table of the formats that relweave reads, and how each is recognised."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from relweave.corpora import (
    bbn,
    brat,
    columns,
    conllu,
    doccano,
    label_studio,
    office,
    pairs,
    prodigy,
    re3d,
    semeval,
    table,
)
from relweave.corpora.ace import read_ace
from relweave.corpora.brackets import read_brackets
from relweave.corpora.docbin import read_docbin
from relweave.corpora.docred import read_docred
from relweave.corpora.dygie import is_dygie, read_dygie
from relweave.corpora.jsonl import read_documents
from relweave.corpora.notices import Notice, Reading, within
from relweave.corpora.records import Record
from relweave.corpora.source import JSON_SUFFIXES, Source
from relweave.corpora.spert import is_spert, read_spert
from relweave.document import Document
from relweave.errors import InputError, located
from relweave.files import file_bytes
from relweave.limits import check_length

_LINE_END = re.compile(r"\r\r?\n|\r")
_OTHERS_KEYS = ("entities", "spans", "label", "annotations", "ner", "ner_tags")
Reader = Callable[[Source], Reading]
"""Its errors and notices name their file."""


class Format(NamedTuple):
    read: Reader
    suffixes: tuple[str, ...] = ()
    """A file with one of these is in this format, unless an earlier format fits it."""
    fits: Callable[[Source], object] = lambda source: False
    """Whether a file is in this format, whatever its suffix."""
    single: bool = False
    """A file is one document, which is named after it."""
    bare: bool = False
    """That name leaves the suffix out, since several files share it."""
    raw: bool = False
    """It cannot hold annotations, so their absence says nothing."""
    companions: Callable[[Path], Iterable[Path | None]] = lambda file: ()
    """The other files that are read together with this one."""


def in_file(read: Reader) -> Reader:
    """For a reader that knows lines and records, but not the file that they are in."""

    def located_read(source: Source) -> Reading:
        with located(source.path):
            yield from within(source.path, read(source))

    return located_read


def from_text(read: Callable[[str], Reading]) -> Reader:
    return in_file(lambda source: read(source.text()))


def from_lines(read: Callable[[str], Reading]) -> Reader:
    """For a format whose offsets do not count its file's line ends, so that any kind will do."""
    return from_text(lambda text: read(_LINE_END.sub("\n", text)))


def from_bytes(read: Callable[[bytes], Reading]) -> Reader:
    return in_file(lambda source: read(file_bytes(source.path)))


def _json(read: Callable[[Iterable[str]], Reading], shows: Callable[[Record], bool]) -> Format:
    def fits(source: Source) -> bool:
        ours = any("mentions" in record for record in source.sample)
        return not ours and any(map(shows, source.sample))

    return Format(in_file(lambda source: read(source.chunks())), fits=fits)


def _opens(pattern: re.Pattern[str]) -> Callable[[Source], object]:
    return lambda source: pattern.search(_LINE_END.sub("\n", source.opening))


def _read_ours(source: Source) -> Reading:
    """Unknown keys are kept, but annotations under one would be missed without a word."""
    for number, document in enumerate(read_documents(source.chunks()), 1):
        for key in () if document.mentions else _OTHERS_KEYS:
            if isinstance(value := document.extra.get(key), list) and value:
                reason = f"documents with '{key}' but no 'mentions'; name the format to read them"
                yield Notice(f"record {number}", reason)
        yield document


def _read_plain(source: Source) -> Reading:
    chunks, length = [], 0
    for chunk in source.chunks():
        if "\0" in chunk:
            raise InputError("this is not a text file: it holds NUL bytes. Save it as UTF-8 text.")
        check_length(length := length + len(chunk))
        chunks.append(chunk)
    yield Document("".join(chunks))


_read_table = in_file(lambda source: table.read_table(source.text(), source.layout))

# The first that fits is chosen, so formats that are not text come before any `fits` that decodes.
FORMATS: dict[str, Format] = {
    "ace": Format(lambda source: iter(read_ace(source.path)), fits=lambda s: s.path.is_dir()),
    "docbin": Format(from_bytes(read_docbin), (".spacy",)),
    "pdf": Format(from_bytes(office.read_pdf), (".pdf",), single=True, raw=True),
    "word": Format(from_bytes(office.read_word), (".docx",), single=True, raw=True),
    "html": Format(from_text(office.read_html), (".html", ".htm"), single=True, raw=True),
    "table": Format(
        _read_table,
        fits=lambda s: s.suffix in (".csv", ".tsv") and table.has_header(s.opening, s.layout),
        raw=True,
    ),
    "brat": Format(
        lambda source: brat.read_brat(source.path),
        (".ann",),
        lambda source: brat.standoff_of(source.path),
        single=True,
        bare=True,
        companions=lambda file: [brat.standoff_of(file)],
    ),
    "re3d": Format(
        lambda source: re3d.read_re3d(source.path),
        fits=lambda source: re3d.companions(source.path),
        companions=re3d.companions,
    ),
    "label_studio": _json(label_studio.read_label_studio, label_studio.is_task),
    "prodigy": _json(prodigy.read_prodigy, prodigy.is_task),
    "doccano": _json(doccano.read_doccano, doccano.is_example),
    "tacred": _json(pairs.read_tacred, pairs.is_tacred),
    "opennre": _json(pairs.read_opennre, pairs.is_opennre),
    "docred": _json(read_docred, lambda record: "sents" in record and "text" not in record),
    "spert": _json(read_spert, is_spert),
    "dygie": _json(read_dygie, is_dygie),
    "json_table": Format(
        in_file(lambda source: table.read_json_table(source.chunks(), source.layout)),
        fits=lambda source: table.is_json_table(source.sample, source.layout),
        raw=True,
    ),
    "documents": Format(
        in_file(_read_ours),
        JSON_SUFFIXES,
        lambda source: source.is_json,
    ),
    "conllu": Format(from_lines(conllu.read_conllu), (".conllu",), _opens(conllu.TOKEN_LINE)),
    "brackets": Format(
        from_lines(read_brackets),
        (".ptb", ".mrg", ".tree", ".trees"),
        _opens(re.compile(r"\A\s*+(\(\s*+[A-Z-]*+\s*+){2,}\([A-Z]")),
        single=True,
    ),
    "bbn": Format(from_lines(bbn.read_bbn), (".qa",), _opens(bbn.OPENING)),
    "conll": Format(
        from_text(columns.read_columns),
        (".conll", ".conll03", ".iob", ".iob2", ".bio"),
        lambda source: columns.is_columns(source.opening),
    ),
    "semeval": Format(from_lines(semeval.read_semeval), fits=_opens(semeval.SENTENCE)),
    "tsv": Format(_read_table, (".csv", ".tsv"), raw=True),  # CoNLL may have these suffixes too.
    "text": Format(in_file(_read_plain), (".txt", ".text"), lambda _: True, single=True, raw=True),
}


def detect(source: Source) -> Format:
    with located(source.path):
        return next(f for f in FORMATS.values() if source.suffix in f.suffixes or f.fits(source))
