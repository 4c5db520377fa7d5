"""The one document type: a text that is never altered, and annotations known by offsets."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from relweave.display import to_html
from relweave.errors import InputError, located
from relweave.syntax import Syntax

Span = tuple[int, int]
"""Offsets in code points; the end is exclusive."""
NAMEDNESS = {True: "named", False: "unnamed"}


class Covers(NamedTuple):
    """The labels of which a document has every instance; None stands for all labels.

    `agent:named` covers the named agents only.
    """

    mentions: list[str] | None = None
    relations: list[str] | None = None

    def mention(self, label: str, named: bool | None) -> bool:
        if self.mentions is None or label in self.mentions:
            return True
        return named is not None and f"{label}:{NAMEDNESS[named]}" in self.mentions

    def relation(self, label: str) -> bool:
        return self.relations is None or label in self.relations


@dataclass(slots=True)
class Mention:
    """A stretch of the text that refers to an entity. `alternatives` are right labels too."""

    start: int
    end: int
    label: str
    named: bool | None = None
    score: float | None = None
    head_span: Span | None = None
    subtype: str | None = None
    mention_type: str | None = None
    alternatives: list[str] | None = field(default=None, repr=False, kw_only=True)
    extra: dict[str, Any] = field(default_factory=dict, repr=False)


@dataclass(slots=True)
class Relation:
    """A directed relation; `head` and `tail` index the mentions."""

    head: int
    tail: int
    label: str
    score: float | None = None
    extra: dict[str, Any] = field(default_factory=dict, repr=False)


@dataclass(slots=True)
class Sentence:
    """A sentence's place in the text, with its tokens and their syntax where those are known."""

    start: int
    end: int
    tokens: list[Span] | None = None
    syntax: Syntax = field(default_factory=Syntax)
    id: str | None = None


@dataclass(slots=True)
class Document:
    """A text with its annotations. `extra` keeps the keys of a file that relweave does not use."""

    text: str
    id: str | int | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    mentions: list[Mention] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list, repr=False)
    covers: Covers | None = field(default=None, repr=False, kw_only=True)
    extra: dict[str, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def from_tokens(cls, sentences: Iterable[list[str]], id: str | int | None = None) -> Document:
        """The document whose text is these tokens joined by single spaces."""
        words: list[str] = []
        placed = []
        position = 0
        for sentence in sentences:
            if not sentence:
                raise InputError("a sentence has no tokens")
            tokens = []
            for word in sentence:
                tokens.append((position, position + len(word)))
                position += len(word) + 1
            words += sentence
            placed.append(Sentence(tokens[0][0], tokens[-1][1], tokens))
        return cls(" ".join(words), id, sentences=placed)

    def quote(self, part: Mention | Sentence) -> str:
        """The text that a mention or a sentence covers."""
        return self.text[part.start : part.end]

    def triples(self) -> list[tuple[str, str, str]]:
        """Each relation as its head's text, its label and its tail's text."""
        quotes = [self.quote(mention) for mention in self.mentions]
        return [(quotes[each.head], each.label, quotes[each.tail]) for each in self.relations]

    def trimmed(self, mention: Mention) -> Span:
        """A mention's offsets without the white space that a careless selection took along."""
        quote = self.quote(mention)
        return mention.end - len(quote.lstrip()), mention.start + len(quote.rstrip())

    def _repr_html_(self) -> str:
        return to_html(self)

    def check(self) -> None:
        """Raise unless each annotation points at something that exists."""
        for index, mention in enumerate(self.mentions):
            with located(f"mention {index}"):
                self._check_mention(mention)
        for index, relation in enumerate(self.relations):
            if not all(0 <= end < len(self.mentions) for end in (relation.head, relation.tail)):
                raise InputError(
                    f"relation {index} joins mentions {relation.head} and {relation.tail}, but "
                    f"there are {len(self.mentions)} mentions, numbered from 0"
                )
        position = 0
        for index, sentence in enumerate(self.sentences):
            with located(f"sentence {index if sentence.id is None else sentence.id}"):
                self._check_sentence(sentence, position)
            position = sentence.end

    def _check_mention(self, mention: Mention) -> None:
        if not 0 <= mention.start < mention.end <= len(self.text):
            raise InputError(
                f"offsets {mention.start} to {mention.end} are not a span of the text, which has "
                f"{len(self.text)} characters"
            )
        if self.quote(mention).isspace():
            raise InputError("it covers only white space")
        head = mention.head_span
        if head and not mention.start <= head[0] < head[1] <= mention.end:
            raise InputError(f"its head_span {list(head)} does not lie inside it")
        # Tools that count UTF-16 units or bytes give other offsets; their quote shows it.
        quoted = mention.extra.get("text")
        if isinstance(quoted, str) and quoted.split() != self.quote(mention).split():
            raise InputError(
                f"it quotes {quoted!r}, but its offsets give {self.quote(mention)!r}; offsets "
                "must count code points, not UTF-16 units or bytes"
            )

    def _check_sentence(self, sentence: Sentence, position: int) -> None:
        inner = [offset for token in sentence.tokens or [] for offset in token]
        offsets = [position, sentence.start, *inner, sentence.end, len(self.text)]
        if offsets != sorted(offsets):
            raise InputError("sentences and tokens must lie in the text, in order, without overlap")
        sentence.syntax.check(len(sentence.tokens or []))
