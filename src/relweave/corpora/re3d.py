"""re3d: a folder for each source, with documents.json, entities.json and relations.json."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from relweave.corpora.notices import Notice, Reading
from relweave.corpora.records import Record, optional, records, required
from relweave.corpora.standoff import Link, Mark, annotate
from relweave.document import Document, Span
from relweave.errors import InputError, located
from relweave.files import read_text

DOCUMENTS, ENTITIES, RELATIONS = "documents.json", "entities.json", "relations.json"
_DOUBTFUL = 0.5


def companions(file: Path) -> list[Path]:
    """The annotations beside a documents.json of re3d; none for any other file."""
    if file.name != DOCUMENTS or not file.with_name(ENTITIES).is_file():
        return []
    return [file.with_name(ENTITIES), file.with_name(RELATIONS)]


def read_re3d(file: Path) -> Reading:
    """The documents of a documents.json, with the annotations that lie beside it."""
    documents: dict[str, Document] = {}
    for place, record in _records(file):
        with located(place):
            name = required(record, "_id", str)
            if name in documents:
                raise InputError(f"the _id {name} is used twice")
            meta = {"source": file.absolute().parent.name}
            for ours, theirs in (("title", "title"), ("url", "sourceUrl")):
                meta |= {ours: value} if (value := optional(record, theirs, str)) else {}
            documents[name] = Document(required(record, "text", str), name, meta)
    marks: dict[str, list[Mark]] = defaultdict(list)
    links: dict[str, list[Link]] = defaultdict(list)
    for kind, path in (("mentions", ENTITIES), ("relations", RELATIONS)):
        for place, record in _records(file.with_name(path)):
            with located(place):
                name, label = required(record, "documentId", str), required(record, "type", str)
                confidence = optional(record, "confidence", float | int)
                extra = {} if confidence is None else {"confidence": confidence}
                if name not in documents:
                    yield Notice(place, f"{kind} of a document that is absent, left out", name)
                    continue
                if confidence is not None and confidence < _DOUBTFUL:
                    yield Notice(place, f"{kind} with a confidence below {_DOUBTFUL}, kept")
                if path == RELATIONS:
                    head, tail = (
                        _span(record, f"{e}Begin", f"{e}End") for e in ("source", "target")
                    )
                    links[name].append(Link(place, head, tail, label, extra))
                    continue
                span, quote = _span(record, "begin", "end"), optional(record, "value", str)
            mark = Mark(place, span, [span], label, quote, {"extra": extra})
            found = documents[name].text[span[0] : span[1]]
            if quote is not None and quote != found and _letters(quote) == _letters(found):
                yield Notice(place, "mentions quoted with other spaces or punctuation, kept")
                mark = replace(mark, quote=found)
            marks[name].append(mark)
    for name, document in documents.items():
        # A relation names only its spans. Of two labels on one span, it joins the surer.
        marks[name].sort(key=_order)
        yield from annotate(document, marks[name], links[name])


def _records(file: Path) -> Iterator[tuple[str, Record]]:
    text = read_text(file) if file.name != RELATIONS or file.exists() else ""
    with located(file):
        yield from ((f"{file}: {place}", record) for place, record in records(text))


def _span(record: Record, start: str, end: str) -> Span:
    return required(record, start, int), required(record, end, int)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _order(mark: Mark) -> tuple[int, int, float]:
    ((start, end),) = mark.fragments
    return start, -end, -mark.fields["extra"].get("confidence", 1)
