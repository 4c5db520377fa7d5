"""Label Studio's JSON export, and its JSON-MIN, which has no relations."""

from collections.abc import Iterable, Iterator
from typing import Any

from relweave.corpora.notices import Notice, Reading
from relweave.corpora.records import Record, each_record, optional, required
from relweave.corpora.standoff import UNANNOTATED, Link, Mark, annotate
from relweave.document import Document
from relweave.errors import InputError

UNLABELLED = "related"
"""The label of a relation that was drawn without one."""
_BOOKKEEPING = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"}


def is_task(record: Record) -> bool:
    full = isinstance(record.get("data"), dict) and "text" not in record
    return full or "annotation_id" in record


def read_label_studio(text: Iterable[str]) -> Reading:
    return each_record(text, _task)


def _task(task: Record, place: str) -> Reading:
    name = optional(task, "id", str | int)
    place += "" if name is None else f" (task {name})"
    if "data" not in task:
        task = _from_minimal(task)
    data = required(task, "data", dict)
    given = optional(task, "annotations", list[dict]) or optional(task, "completions", list[dict])
    finished = [each for each in given or [] if not each.get("was_cancelled")]
    # The one that is marked as the truth; else the latest.
    finished.sort(key=lambda each: (bool(each.get("ground_truth")), str(each.get("updated_at"))))
    results = (optional(finished[-1], "result", list[dict]) or []) if finished else []
    key = _text_key(data, results)
    document = Document(data[key], name, {k: value for k, value in data.items() if k != key})
    if not finished:
        document.covers = UNANNOTATED
        yield Notice(place, "tasks without a submitted annotation, not learnt from or scored")
    if len(finished) > 1:
        yield Notice(place, "tasks with several annotations, read from the true or the latest one")
    marks: list[Mark] = []
    links: list[Link] = []
    for result in results:
        value = optional(result, "value", dict) or {}
        if result.get("type") == "relation":
            if not result.get("labels"):
                yield Notice(place, f"relations without a label, called '{UNLABELLED}'")
            links += _links(result, place)
        elif "start" in value and "labels" in value:
            marks += _marks(result, value, document.text, place)
        else:
            kind = str(result.get("type"))
            yield Notice(place, "results that are no labelled span or relation, left out", kind)
    yield from annotate(document, marks, links)


def _from_minimal(row: Record) -> Record:
    """JSON-MIN puts each control's spans beside the task's data."""
    spans = {
        key: value
        for key, value in row.items()
        if isinstance(value, list) and all(isinstance(v, dict) and "start" in v for v in value)
    }
    results = [{"value": value} for values in spans.values() for value in values]
    return {
        "data": {key: value for key, value in row.items() if key not in {*spans, *_BOOKKEEPING}},
        "annotations": [{"result": results}] if results or row.get("annotation_id") else [],
    }


def _text_key(data: Record, results: list[Record]) -> str:
    """The export does not say which field was shown, so its name or the quotes must."""
    keys = [key for key, value in data.items() if isinstance(value, str)]
    if not keys:
        raise InputError("the task's data holds no text. Import the texts themselves, not links.")
    values = [optional(result, "value", dict) or {} for result in results]
    quotes = [value["text"] for value in values if isinstance(value.get("text"), str)]
    shown = [result.get("to_name") for result in results]
    return max(
        keys,
        key=lambda key: (
            sum(quote in data[key] for quote in quotes),
            key in shown,
            key.lower() == "text",
            len(data[key]),
        ),
    )


def _marks(result: Record, value: Record, text: str, place: str) -> Iterator[Mark]:
    span = required(value, "start", int), required(value, "end", int)
    quote: Any = optional(value, "text", str)
    if quote and quote not in text:  # The editor spells a line end with a backslash.
        quote = quote.replace("\\n", "\n").replace("\\r", "\r")
    for label in optional(value, "labels", list[str]) or [""]:
        yield Mark(place, optional(result, "id", str | int), [span], label, quote)


def _links(result: Record, place: str) -> Iterator[Link]:
    first, second = required(result, "from_id", str | int), required(result, "to_id", str | int)
    direction = optional(result, "direction", str)
    for label in optional(result, "labels", list[str]) or [UNLABELLED]:
        if direction != "left":
            yield Link(place, first, second, label)
        if direction in ("left", "bi"):
            yield Link(place, second, first, label)
