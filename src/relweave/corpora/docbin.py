"""spaCy's DocBin (.spacy): entities, span groups, sentences, and the relations in `doc._.rel`."""

from collections.abc import Iterator
from typing import Any

from relweave.corpora.notices import Reading
from relweave.corpora.standoff import Link, Mark, annotate
from relweave.document import Document, Sentence
from relweave.errors import InputError, first_line

_RELATIONS = ("._.", "rel", None, None)


def read_docbin(content: bytes) -> Reading:
    """A DocBin is msgpack, so reading it runs no code."""
    from spacy.tokens import DocBin  # Slow to import, and most runs read no DocBin.
    from spacy.vocab import Vocab

    try:
        docs = DocBin(store_user_data=True).from_bytes(content).get_docs(Vocab())
        found = [_parts(doc, f"document {number}") for number, doc in enumerate(docs, 1)]
    except Exception as error:  # A damaged file fails anywhere in spaCy, with any error.
        raise InputError(
            f"not a DocBin that can be read ({first_line(error)}). Save it again with "
            "DocBin.to_disk."
        ) from None
    for document, marks, links in found:
        yield from annotate(document, marks, links, recount=False)


def _parts(doc: Any, place: str) -> tuple[Document, list[Mark], list[Link]]:
    spans = [*doc.ents, *(span for group in doc.spans.values() for span in group)]
    marks = [Mark(place, s.start, [(s.start_char, s.end_char)], s.label_) for s in spans]
    # spaCy's relation tutorial keys each pair by its entities' first tokens.
    links = [
        Link(place, head, tail, str(label))
        for (head, tail), scores in (doc.user_data.get(_RELATIONS) or {}).items()
        for label, score in scores.items()
        if score >= 0.5
    ]
    return Document(doc.text, sentences=list(_sentences(doc))), marks, links


def _sentences(doc: Any) -> Iterator[Sentence]:
    for sentence in doc.sents if doc.has_annotation("SENT_START") else ():
        if tokens := [(each.idx, each.idx + len(each)) for each in sentence if each.text.strip()]:
            yield Sentence(tokens[0][0], tokens[-1][1], tokens)
