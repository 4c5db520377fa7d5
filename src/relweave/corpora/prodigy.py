"""Prodigy's JSON Lines, from its recipes for spans and for relations."""

from collections.abc import Iterable

from relweave.corpora.notices import Notice, Reading
from relweave.corpora.records import Record, each_record, optional, required
from relweave.corpora.standoff import Link, Mark, annotate
from relweave.document import Document, Span


def is_task(record: Record) -> bool:
    return "text" in record and (isinstance(record.get("spans"), list) or "_task_hash" in record)


def read_prodigy(text: Iterable[str]) -> Reading:
    return each_record(text, _task)


def _task(task: Record, place: str) -> Reading:
    if (answer := optional(task, "answer", str)) not in (None, "accept"):
        yield Notice(place, "tasks that were rejected or ignored, left out", answer)
        return
    tokens = optional(task, "tokens", list[dict]) or []
    marks = []
    owners: dict[int, Span] = {}
    for span in optional(task, "spans", list) or []:
        offsets, quote = _offsets(span, tokens), optional(span, "text", str)
        if covered := _covered(span, tokens):
            owners |= dict.fromkeys(covered, offsets)
            quote = quote or "".join(required(tokens[index], "text", str) for index in covered)
        marks.append(Mark(place, offsets, [offsets], optional(span, "label", str) or "", quote))
    links = []
    for relation in optional(task, "relations", list) or []:
        head, tail = (
            _offsets(span, tokens)
            if (span := optional(relation, f"{end}_span", dict))
            else owners.get(token := required(relation, end, int), f"token {token}")
            for end in ("head", "child")
        )
        links.append(Link(place, head, tail, required(relation, "label", str)))
    name, meta = optional(task, "id", str | int), optional(task, "meta", dict) or {}
    yield from annotate(Document(required(task, "text", str), name, meta), marks, links)


def _covered(span: Record, tokens: list[Record]) -> range:
    """A span's tokens, where the task has them. `token_end` is inclusive."""
    first, last = optional(span, "token_start", int), optional(span, "token_end", int)
    if first is None or last is None or not 0 <= first <= last < len(tokens):
        return range(0)
    return range(first, last + 1)


def _offsets(span: Record, tokens: list[Record]) -> Span:
    if (covered := _covered(span, tokens)) and "start" not in span:
        return required(tokens[covered[0]], "start", int), required(tokens[covered[-1]], "end", int)
    return required(span, "start", int), required(span, "end", int)
