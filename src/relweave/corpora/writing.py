"""The table of the formats that relweave writes."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from relweave.corpora.brat_writing import write_brat
from relweave.corpora.columns import DOCUMENT_START
from relweave.corpora.jsonl import write_documents
from relweave.corpora.notices import Notice
from relweave.corpora.standoff import UNANNOTATED
from relweave.document import Document
from relweave.example import Example
from relweave.files import writing

Segment = Callable[[Document], list[Example]]
"""A document's sentences with their mentions, for the formats that need tokens."""
Writer = Callable[[Iterable[Document], Path | None, Segment], Iterator[Notice]]
"""It writes as it is iterated over, and yields what the format cannot hold."""


def write(
    documents: Iterable[Document], format: str, out: Path | None, segment: Segment
) -> Iterator[Notice]:
    """Only our own format can say that a text has not been annotated, so others leave it out."""
    left_out = []

    def fitting() -> Iterator[Document]:
        for document in documents:
            if format == "documents" or document.covers != UNANNOTATED:
                yield document
            else:
                left_out.append(Notice(f"document {document.id}", "unannotated tasks, left out"))

    yield from WRITERS[format](fitting(), out, segment)
    yield from left_out


def _documents(documents: Iterable[Document], out: Path | None, _: Segment) -> Iterator[Notice]:
    with writing(out) as stream:
        write_documents(documents, stream)
    yield from ()


def _columns(documents: Iterable[Document], out: Path | None, segment: Segment) -> Iterator[Notice]:
    """Two columns, the token and its BIO tag."""
    with writing(out) as stream:
        for document in documents:
            place = f"document {document.id}"
            stream.write(f"{DOCUMENT_START}\tO\n\n")
            for example in segment(document):
                tags = ["O"] * len(example.words)
                yield from _tag(example, tags, document, place)
                for (start, end), tag in zip(example.offsets, tags, strict=True):
                    row = f"{' '.join(document.text[start:end].split()) or '_'}\t{tag}\n"
                    stream.write(row.encode("utf-8", "replace").decode())
                stream.write("\n")
            for relation in document.relations:
                yield Notice(place, "relations, which columns cannot hold", relation.label)


def _tag(example: Example, tags: list[str], document: Document, place: str) -> Iterator[Notice]:
    """Fill `tags` in. Of overlapping mentions, the one that starts first and is longest stays."""
    free = 0
    for start, end, mention, _ in example.mentions:
        quote = repr(document.quote(mention)[:60])
        if start < free:
            yield Notice(place, "mentions that overlap another, left out", quote)
            continue
        if (example.offsets[start][0], example.offsets[end - 1][1]) != document.trimmed(mention):
            yield Notice(place, "mentions inside a treebank's token, widened", quote)
        label = " ".join(mention.label.split()) or "_"
        tags[start:end], free = [f"B-{label}", *[f"I-{label}"] * (end - start - 1)], end


WRITERS: dict[str, Writer] = {
    "documents": _documents,
    "brat": lambda documents, out, _: write_brat(documents, out),
    "conll": _columns,
}
