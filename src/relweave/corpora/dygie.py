"""DyGIE's JSON Lines: token offsets count from the document's start, and ends are inclusive."""

from collections.abc import Iterable, Iterator

from relweave.corpora.records import Record, optional, records, required
from relweave.corpora.spert import mention_over
from relweave.document import Document, Relation
from relweave.errors import InputError, located


def is_dygie(record: Record) -> bool:
    return "sentences" in record and ("ner" in record or "text" not in record)


def read_dygie(text: Iterable[str]) -> Iterator[Document]:
    for place, record in records(text):
        with located(place):
            document = _document(record)
        yield document


def _document(record: Record) -> Document:
    sentences = required(record, "sentences", list[list[str]])
    document = Document.from_tokens(filter(None, sentences), optional(record, "doc_key", str | int))
    tokens = [token for sentence in document.sentences for token in sentence.tokens or []]
    numbers: dict[tuple[int, int], int] = {}
    for entities in optional(record, "ner", list[list[tuple[int, int, str]]]) or []:
        for first, last, label in entities:
            numbers.setdefault((first, last), len(document.mentions))
            document.mentions.append(mention_over(tokens, first, last + 1, label))
    for relations in (
        optional(record, "relations", list[list[tuple[int, int, int, int, str]]]) or []
    ):
        for *ends, label in relations:
            head, tail = numbers.get((ends[0], ends[1])), numbers.get((ends[2], ends[3]))
            if head is None or tail is None:
                raise InputError(
                    f"an argument of the {label} relation {ends} is not listed in 'ner'"
                )
            document.relations.append(Relation(head, tail, label))
    document.check()
    return document
