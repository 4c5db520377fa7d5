"""DocRED's JSON: tokenised documents, with their mentions grouped by entity."""

from collections.abc import Iterable

from relweave.corpora.notices import Notice, Reading
from relweave.corpora.records import Record, each_record, optional, required
from relweave.corpora.spert import mention_over
from relweave.corpora.standoff import Mark, annotate
from relweave.document import Document
from relweave.errors import InputError


def read_docred(text: Iterable[str]) -> Reading:
    """Its facts join entities, not mentions, so they are kept in `extra` and are no relations."""
    return each_record(text, _document)


def _document(record: Record, place: str) -> Reading:
    sentences = required(record, "sents", list[list[str]])
    document = Document.from_tokens(sentences, optional(record, "title", str))
    marks = []
    for chain, items in enumerate(optional(record, "vertexSet", list[list[dict]]) or []):
        for item in items:
            number, (first, last) = (
                required(item, "sent_id", int),
                required(item, "pos", tuple[int, int]),
            )
            if not 0 <= number < len(sentences):
                raise InputError(f"entity {chain} is in sentence {number} of {len(sentences)}")
            tokens = document.sentences[number].tokens or []
            found = mention_over(tokens, first, last, required(item, "type", str))
            fields = {"named": True, "extra": {"chain": str(chain)}}
            where = f"{place}: entity {chain}"
            marks.append(Mark(where, chain, [(found.start, found.end)], found.label, None, fields))
    marks.sort(key=lambda mark: (mark.fragments[0][0], -mark.fragments[0][1]))
    if facts := optional(record, "labels", list):
        document.extra["facts"] = facts
        yield Notice(place, "documents with facts about whole entities, not read as relations")
    yield from annotate(document, marks, recount=False)
