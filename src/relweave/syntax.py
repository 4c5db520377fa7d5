"""A sentence's parts of speech, dependency tree and constituency tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from relweave.errors import InputError
from relweave.limits import check_depth

ROOT = -1
BRACKET_NAMES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
"""How treebanks, and corpora tokenised like them, spell brackets."""


class Phrase(NamedTuple):
    """A constituent above the parts of speech, over the words `start` to `end` (exclusive)."""

    start: int
    end: int
    label: str


@dataclass(frozen=True, slots=True)
class Syntax:
    """The layers of one sentence's syntax; a layer that is not known is None.

    `heads` holds the index of each word's head, or `ROOT`. `phrases` lists a parent before its
    children and those from left to right, so the first phrase covers the sentence.
    """

    pos: list[str] | None = None
    heads: list[int] | None = None
    dependencies: list[str] | None = None
    phrases: list[Phrase] | None = None

    @property
    def has_tree(self) -> bool:
        return self.heads is not None or self.phrases is not None

    def check(self, length: int) -> None:
        """Raise unless each layer is a well-formed one over `length` words."""
        for name in ("pos", "heads", "dependencies"):
            layer = getattr(self, name)
            if layer is not None and len(layer) != length:
                raise InputError(f"'{name}' has {len(layer)} items for {length} tokens")
        if self.heads is not None:
            _check_heads(self.heads)
        if self.phrases is not None:
            _check_phrases(self.phrases, length)


def join(parts: Sequence[Syntax], lengths: Sequence[int]) -> Syntax:
    """One sentence's syntax from that of its pieces: later roots depend on the first."""
    if len(parts) == 1:
        return parts[0]
    pos: list[str] = []
    heads: list[int] = []
    dependencies: list[str] = []
    phrases = [Phrase(0, sum(lengths), "S")]
    shift = 0
    for part, length in zip(parts, lengths, strict=True):
        root = heads.index(ROOT) if heads else ROOT
        pos += part.pos or []
        heads += [root if head == ROOT else head + shift for head in part.heads or []]
        dependencies += ["dep" if shift and d == "root" else d for d in part.dependencies or []]
        phrases += [Phrase(a + shift, b + shift, label) for a, b, label in part.phrases or []]
        shift += length
    return Syntax(
        pos if len(pos) == shift else None,
        heads if len(heads) == shift else None,
        dependencies if len(dependencies) == shift else None,
        phrases if all(part.phrases for part in parts) else None,
    )


def top_down(heads: Sequence[int]) -> list[int]:
    """The words that a root reaches, each after its head."""
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads):
        children[head].append(word)
    order = children[ROOT]
    for word in order:
        order.extend(children[word])
    return order


def _check_heads(heads: list[int]) -> None:
    if not all(ROOT <= head < len(heads) for head in heads):
        raise InputError("a dependency head lies outside the sentence")
    if heads.count(ROOT) > 1:
        raise InputError(f"the dependency tree has {heads.count(ROOT)} roots; it must have one")
    depths = {ROOT: 0}
    for word in top_down(heads):
        depths[word] = depths[heads[word]] + 1
    if len(depths) <= len(heads):
        raise InputError("the dependency heads form a cycle; they must form a tree")
    check_depth(max(depths.values()))


def _check_phrases(phrases: list[Phrase], length: int) -> None:
    if not phrases or phrases[0][:2] != (0, length):
        raise InputError("the first phrase must cover the whole sentence")
    open_ends, previous = [length], 0
    for start, end, label in phrases:
        while len(open_ends) > 1 and open_ends[-1] <= start:
            open_ends.pop()
        if not previous <= start < end <= open_ends[-1]:
            raise InputError(
                f"the phrase {label} over tokens {start} to {end} crosses another or is out of "
                "order; list a parent before its children"
            )
        check_depth(len(open_ends))
        open_ends.append(end)
        previous = start
