"""A sentence as the models see it: words, and annotations counted in words."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from relweave.document import Covers, Document, Mention, Relation, Sentence, Span
from relweave.syntax import Syntax


class Placed(NamedTuple):
    """A mention over the words `start` to `end` (exclusive); `head` is its head word if given."""

    start: int
    end: int
    mention: Mention
    head: int | None = None


@dataclass(slots=True)
class Example:
    """One sentence. Mentions are in text order, and the relations index them."""

    words: list[str]
    offsets: list[Span]
    syntax: Syntax = field(default_factory=Syntax)
    mentions: list[Placed] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    covers: Covers = field(default_factory=Covers)
    before: Sequence[str] = ()  # The document's words around it, for the encoder alone.
    after: Sequence[str] = ()

    @property
    def passage(self) -> list[str]:
        return [*self.before, *self.words, *self.after]

    @property
    def has_pair(self) -> bool:
        return len(self.mentions) > 1


def surround(examples: Sequence[Example], count: int) -> None:
    """Give each sentence of one document up to `count` words of its neighbours on either side."""
    if not count:
        return
    words, end = [word for example in examples for word in example.words], 0
    for example in examples:
        start, end = end, end + len(example.words)
        example.before, example.after = (
            words[max(0, start - count) : start],
            words[end : end + count],
        )


def assemble(document: Document, examples: Sequence[Example], *, given_mentions: bool) -> Document:
    """A copy of `document` with its examples' annotations; given mentions keep their order."""
    mentions = [placed.mention for example in examples for placed in example.mentions]
    if given_mentions:
        mentions = list(document.mentions)
    numbers = {id(mention): number for number, mention in enumerate(mentions)}
    relations = [
        replace(
            relation,
            head=numbers[id(example.mentions[relation.head].mention)],
            tail=numbers[id(example.mentions[relation.tail].mention)],
        )
        for example in examples
        for relation in example.relations
    ]
    sentences = document.sentences or [
        Sentence(e.offsets[0][0], e.offsets[-1][1]) for e in examples
    ]
    return replace(
        document, mentions=mentions, relations=relations, sentences=sentences, covers=None
    )
