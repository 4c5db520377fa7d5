"""Annotations that point at a text by offsets and at each other by ids, as annotation tools save.

Every such reader hands its findings to `annotate`, so that one set of rules decides what is kept.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from relweave.corpora.notices import Notice, Reading
from relweave.corpora.offsets import UTF16, Counting, other_countings
from relweave.document import Covers, Document, Mention, Relation, Span

UNANNOTATED = Covers([], [])
"""What a text covers that lies in an export, but that nobody has annotated."""


@dataclass(frozen=True, slots=True)
class Mark:
    """A mention as a file gives it. `key` is what its relations call it."""

    place: str
    key: Hashable
    fragments: list[Span]
    label: str
    quote: str | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    """Further arguments of `Mention`."""


@dataclass(frozen=True, slots=True)
class Link:
    """A relation as a file gives it."""

    place: str
    head: Hashable
    tail: Hashable
    label: str
    extra: dict[str, Any] = field(default_factory=dict)


def annotate(
    document: Document, marks: Sequence[Mark], links: Sequence[Link] = (), *, recount: bool = True
) -> Reading:
    """A notice for each annotation that is left out or mended; then the annotated document.

    A discontinuous mention runs from its first fragment to its last, and keeps them in `extra`.
    Where several marks have one key, relations join the first. Without `recount`, the offsets
    are known to count code points.
    """
    text = document.text
    counted, marks = _recounted(text, marks) if recount else ("", marks)
    if counted:
        yield Notice(marks[0].place, f"documents whose offsets count {counted}, converted")
    numbers: dict[tuple[tuple[Span, ...], str], int] = {}
    keys: dict[Hashable, int] = {}
    for mark in marks:
        if fault := _fault(text, mark):
            yield fault
            continue
        identity = (tuple(sorted(mark.fragments)), mark.label.strip())
        if identity in numbers:
            yield Notice(mark.place, "repeated mentions, merged")
        else:
            numbers[identity] = len(document.mentions)
            start, end = identity[0][0][0], max(end for _, end in mark.fragments)
            mention = Mention(start, end, identity[1], **mark.fields)
            if len(mark.fragments) > 1:
                mention.extra["fragments"] = [list(each) for each in mark.fragments]
                yield Notice(mark.place, "discontinuous mentions, read with their gaps")
            document.mentions.append(mention)
        keys.setdefault(mark.key, numbers[identity])
    yield from _relate(document, links, keys)
    yield document


def _relate(
    document: Document, links: Sequence[Link], keys: dict[Hashable, int]
) -> Iterator[Notice]:
    seen = set()
    for link in links:
        head, tail, label = keys.get(link.head), keys.get(link.tail), link.label.strip()
        if head is None or tail is None:
            absent = link.head if head is None else link.tail
            reason = "relations with an argument that is not a mention, left out"
            yield Notice(link.place, reason, f"{label} with {absent}")
        elif not label:
            yield Notice(link.place, "relations without a label, left out")
        elif head == tail:
            yield Notice(link.place, "relations of a mention to itself, left out", label)
        elif (head, tail, label) in seen:
            yield Notice(link.place, "repeated relations, merged")
        else:
            seen.add((head, tail, label))
            document.relations.append(Relation(head, tail, label, extra=link.extra))


def _fault(text: str, mark: Mark) -> Notice | None:
    if not all(0 <= start <= end <= len(text) for start, end in mark.fragments):
        detail = f"{mark.fragments} in {len(text)} characters"
        return Notice(mark.place, "mentions outside the text, left out", detail)
    found = " ".join(text[start:end] for start, end in mark.fragments)
    if mark.quote is not None and "".join(mark.quote.split()) != "".join(found.split()):
        detail = f"it quotes {mark.quote[:60]!r}, but the text has {found[:60]!r}"
        return Notice(mark.place, "mentions whose offsets miss their quote, left out", detail)
    if not found.strip():
        return Notice(mark.place, "mentions that cover no text, left out")
    if not mark.label.strip():
        return Notice(mark.place, "mentions without a label, left out", repr(found[:60]))
    return None


def _recounted(text: str, marks: Sequence[Mark]) -> tuple[str, Sequence[Mark]]:
    """The marks in code points, and how the file counts if it does so in another way.

    Quotes show the way. Without any, only UTF-16 is considered, and the edges of words show it.
    """
    quoted = any(mark.quote is not None for mark in marks)

    def misfits(marks: Sequence[Mark]) -> int:
        if quoted:
            return sum(_fault(text, mark) is not None for mark in marks)
        return sum(not _is_whole_words(text, *span) for mark in marks for span in mark.fragments)

    best, fewest = ("", marks), misfits(marks)
    if fewest and (quoted or max(text, default="") > "\uffff"):
        for name, counting in other_countings(text):
            moved = [_moved(mark, counting) for mark in marks]
            if (quoted or name == UTF16) and (count := misfits(moved)) < fewest:
                best, fewest = (name, moved), count
            if not fewest:
                break
    return best


def _moved(mark: Mark, counting: Counting) -> Mark:
    return replace(mark, fragments=[(counting(a), counting(b)) for a, b in mark.fragments])


def _is_whole_words(text: str, start: int, end: int) -> bool:
    if not 0 <= start < end <= len(text) or text[start].isspace() or text[end - 1].isspace():
        return False
    return not any(0 < at < len(text) and text[at - 1 : at + 1].isalnum() for at in (start, end))
