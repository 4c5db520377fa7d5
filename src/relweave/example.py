"""A sentence as the models see it: words, and annotations counted in words."""

import math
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
    context: list[str] | None = None  # The passage that it shares with its neighbours,
    start: int = 0  # and its first word's place there.

    @property
    def passage(self) -> list[str]:
        """What the encoder reads."""
        return self.context or self.words

    @property
    def has_pair(self) -> bool:
        return len(self.mentions) > 1


def join_sentences(examples: Sequence[Example], words: int) -> None:
    """Join one document's sentences into passages of like length, each of about `words` at most.

    A sentence is never cut: it goes to the passage in which its middle falls.
    """
    if not words:
        return
    total, done = sum(len(example.words) for example in examples), 0
    contexts: list[list[str]] = [[] for _ in range(math.ceil(total / words))]
    for example in examples:
        context = contexts[(done + len(example.words) // 2) * len(contexts) // total]
        example.context, example.start = context, len(context)
        context += example.words
        done += len(example.words)


def passages(examples: Sequence[Example]) -> list[list[Example]]:
    """The examples in order, in groups that share one pass of the encoder."""
    groups: list[list[Example]] = []
    for example in examples:
        if not (example.context and groups and groups[-1][0].context is example.context):
            groups.append([])
        groups[-1].append(example)
    return groups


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
