"""relweave's own format: JSON Lines, one document a line."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from relweave.corpora.records import Record, optional, records, required
from relweave.document import Covers, Document, Mention, Relation, Sentence, Span
from relweave.errors import located
from relweave.syntax import Phrase, Syntax

# Each annotation's keys and their types. The first three are required.
_MENTION: dict[str, Any] = {
    "start": int,
    "end": int,
    "label": str,
    "named": bool,
    "score": float | int,
    "head_span": Span,
    "subtype": str,
    "mention_type": str,
    "alternatives": list[str],
}
_RELATION: dict[str, Any] = {"head": int, "tail": int, "label": str, "score": float | int}
_SYNTAX: dict[str, Any] = {
    "pos": list[str],
    "heads": list[int],
    "dependencies": list[str],
    "phrases": list[tuple[int, int, str]],
}
_DOCUMENT = ("id", "text", "meta", "mentions", "relations", "sentences", "covers")
# Halves of surrogate pairs have no UTF-8 form, and many readers take the others for line ends.
_UNSAFE = re.compile("[\ud800-\udfff\x85\u2028\u2029]")


def read_documents(text: Iterable[str]) -> Iterator[Document]:
    for place, record in records(text):
        with located(place):
            document = from_record(record)
        yield document


def encoded(documents: Iterable[Document]) -> bytes:
    """What a file of these documents holds."""
    stream = io.StringIO()
    write_documents(documents, stream)
    return stream.getvalue().encode()


def write_documents(documents: Iterable[Document], stream: TextIO) -> None:
    for document in documents:
        line = json.dumps(to_record(document), ensure_ascii=False)
        stream.write(_UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n")


def from_record(record: Record) -> Document:
    document = Document(
        text=required(record, "text", str),
        id=optional(record, "id", str | int),
        meta=optional(record, "meta", dict) or {},
        extra={key: value for key, value in record.items() if key not in _DOCUMENT},
    )
    for index, item in enumerate(optional(record, "mentions", list) or []):
        with located(f"mention {index}"):
            mention = Mention(**_fields(item, _MENTION))
        if mention.head_span:
            mention.head_span = (mention.head_span[0], mention.head_span[1])
        document.mentions.append(mention)
    for index, item in enumerate(optional(record, "relations", list) or []):
        with located(f"relation {index}"):
            document.relations.append(Relation(**_fields(item, _RELATION)))
    for index, item in enumerate(optional(record, "sentences", list) or []):
        with located(f"sentence {index}"):
            document.sentences.append(_sentence(item))
    if (covers := optional(record, "covers", dict)) is not None:
        with located("covers"):
            document.covers = Covers(*(optional(covers, key, list[str]) for key in Covers._fields))
    document.check()
    return document


def to_record(document: Document) -> Record:
    record = {
        "id": document.id,
        "text": document.text,
        "meta": document.meta or None,
        "mentions": [_present(item, _MENTION) | item.extra for item in document.mentions],
        "relations": [_present(item, _RELATION) | item.extra for item in document.relations],
        "sentences": [
            _present(item, ("id", "start", "end", "tokens")) | _present(item.syntax, _SYNTAX)
            for item in document.sentences
        ]
        or None,
        "covers": document.covers and _present(document.covers, Covers._fields),
    }
    return {key: value for key, value in record.items() if value is not None} | document.extra


def _fields(record: Record, kinds: dict[str, Any]) -> Record:
    fields = {
        key: (required if index < 3 else optional)(record, key, kind)
        for index, (key, kind) in enumerate(kinds.items())
    }
    return fields | {"extra": {key: value for key, value in record.items() if key not in kinds}}


def _sentence(record: Record) -> Sentence:
    tokens = optional(record, "tokens", list[Span])
    layers = {key: optional(record, key, kind) for key, kind in _SYNTAX.items()}
    layers["phrases"] = layers["phrases"] and [Phrase(*phrase) for phrase in layers["phrases"]]
    return Sentence(
        required(record, "start", int),
        required(record, "end", int),
        tokens and [(start, end) for start, end in tokens],
        Syntax(**layers),
        optional(record, "id", str),
    )


def _present(item: object, keys: Iterable[str]) -> Record:
    return {key: value for key in keys if (value := getattr(item, key)) is not None}
