"""doccano's JSON Lines, of a sequence labelling project with or without relations."""

from collections.abc import Iterable

from relweave.corpora.notices import Reading
from relweave.corpora.records import Record, each_record, optional, required
from relweave.corpora.standoff import Link, Mark, annotate
from relweave.document import Document

_SPAN_KEYS = ("entities", "label", "labels", "annotations")
_OWN_KEYS = ("id", "text", "data", "meta", "relations", "Comments", *_SPAN_KEYS)


def is_example(record: Record) -> bool:
    """Spans, and not the class names of a classification project, lie under one of its keys."""
    return isinstance(record.get("text", record.get("data")), str) and any(
        isinstance(span, list) or (isinstance(span, dict) and "start_offset" in span)
        for key in _SPAN_KEYS
        if isinstance(spans := record.get(key), list)
        for span in spans[:1]
    )


def read_doccano(text: Iterable[str]) -> Reading:
    return each_record(text, _example)


def _example(record: Record, place: str) -> Reading:
    name = optional(record, "id", str | int)
    text = required(record, "data" if "data" in record and "text" not in record else "text", str)
    meta = {key: value for key, value in record.items() if key not in _OWN_KEYS}
    marks = []
    for key in _SPAN_KEYS:
        for span in optional(record, key, list[dict | tuple[int, int, str]]) or []:
            if isinstance(span, list):
                span = dict(zip(("start_offset", "end_offset", "label"), span, strict=True))
            offsets = required(span, "start_offset", int), required(span, "end_offset", int)
            label = str(required(span, "label", str | int))
            marks.append(Mark(place, optional(span, "id", str | int), [offsets], label))
    links = [
        Link(
            place,
            required(relation, "from_id", str | int),
            required(relation, "to_id", str | int),
            required(relation, "type", str),
        )
        for relation in optional(record, "relations", list) or []
    ]
    document = Document(text, name, meta | (optional(record, "meta", dict) or {}))
    return annotate(document, marks, links)
