"""What a network keeps of a document, and the places in it that support a node or an edge."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from relweave.document import Document, Span

CONTEXT = 400
"""The most characters that are quoted on either side of a mention in an overlong sentence."""

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*|[\f\u2029]\s*")
_STOP = re.compile(
    r"""[.!?]["'\u201d\u2019)\]]*\s+(?=["'\u201c\u2018(\[]*(\w))|[\u3002\uff01\uff1f]"""
)
_ABBREVIATION = re.compile(
    r"\b(?:[A-Za-z]|Mrs?|Ms|Dr|Prof|Rev|Gen|Adm|Col|Lt|Capt|Sgt|Sen|Rep|Gov|St|Mt|vs|No"
    r"|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\Z"
)


@dataclass(eq=False, slots=True)
class Source:
    """`name` is the document's id, made unique. `date` is ISO 8601, to the day, month or year."""

    name: str
    text: str = field(repr=False)
    title: str | None = None
    date: str | None = None
    sentences: list[int] = field(default_factory=list, repr=False)
    """Where each sentence starts."""

    def sentence_around(self, start: int, end: int) -> Span:
        """The sentences that a span touches."""
        after = bisect_left(self.sentences, end)
        return (
            self.sentences[bisect_right(self.sentences, start) - 1],
            self.sentences[after] if after < len(self.sentences) else len(self.text),
        )

    def quote(self, *spans: Span) -> str:
        """The sentences with these spans. An ellipsis stands for text that is far from all."""
        first, last = self.sentence_around(min(spans)[0], max(end for _, end in spans))
        if last - first <= CONTEXT:
            return self.text[first:last].strip()
        pieces, position = [], first
        for start, end in sorted(spans):
            if start - CONTEXT > position:
                pieces.append("\u2026")
                position = start - CONTEXT
            stop = max(position, min(end + CONTEXT, last))
            pieces.append(self.text[position:stop])
            position = stop
        return "".join(pieces).strip() + ("\u2026" if position < last else "")


class Occurrence(NamedTuple):
    """One mention of a node."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def sentence(self) -> str:
        return self.source.quote((self.start, self.end))


class Evidence(NamedTuple):
    """One statement of an edge: a mention of its source node, and one of its target."""

    head: Occurrence
    tail: Occurrence
    score: float | None = None

    @property
    def source(self) -> Source:
        return self.head.source

    @property
    def sentence(self) -> str:
        return self.source.quote(self.head[1:], self.tail[1:])


def paragraph_starts(text: str) -> list[int]:
    """A blank line parts paragraphs; in a text that has none, a line end does."""
    breaks = [match.end() for match in _BLANK_LINE.finditer(text.rstrip())]
    return [0, *(breaks or (match.end() for match in re.finditer(r"\n", text)))]


def sentence_starts(document: Document) -> list[int]:
    """The document's own sentences, as `extract` saves them; else by punctuation.

    These rules stand in for the tokenizer's, which cannot be imported without torch.
    """
    if document.sentences:
        return sorted({0, *(sentence.start for sentence in document.sentences)})
    text = document.text
    starts = {0, *(match.end() for match in _BLANK_LINE.finditer(text))}
    for match in _STOP.finditer(text):
        stop = match.start()
        abbreviated = text[stop] == "." and _ABBREVIATION.search(text, max(0, stop - 5), stop)
        if not abbreviated and not (match[1] or "").islower():
            starts.add(match.end())
    ordered = sorted(starts)
    for mention in document.mentions:
        inside = slice(bisect_right(ordered, mention.start), bisect_left(ordered, mention.end))
        starts.difference_update(ordered[inside])
    return sorted(starts)
