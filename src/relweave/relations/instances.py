"""Relation instances: the pairs of mentions in a sentence, arg1 before arg2."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from relweave.document import Mention, Relation
from relweave.example import Example
from relweave.graphs.forest import Forest
from relweave.relations.classes import NIL, Classes

MOST_MENTIONS = 64
"""A sentence with more mentions has only its nearest pairs classified."""


def reach(mentions: int) -> int:
    """How many mentions ahead of it a mention is paired with."""
    if mentions <= MOST_MENTIONS:
        return mentions
    return max(4, MOST_MENTIONS**2 // (2 * mentions))


@lru_cache(maxsize=MOST_MENTIONS)
def candidate_pairs(mentions: int) -> np.ndarray:
    """`[pairs, 2]`, in the order of arg1 and then arg2."""
    first, gap = np.divmod(np.arange(mentions * reach(mentions)), max(1, reach(mentions)))
    pairs = np.column_stack([first, first + gap + 1])
    return pairs[pairs[:, 1] < mentions]


def skipped_pairs(mentions: int) -> int:
    return mentions * (mentions - 1) // 2 - len(candidate_pairs(mentions))


@dataclass(frozen=True)
class Instances:
    """The pairs of a batch of examples. Mentions are numbered through the batch, as in `forest`."""

    examples: Sequence[Example]
    forest: Forest
    mentions: list[Mention]
    rows: np.ndarray  # [pairs]: the example
    local: np.ndarray  # [pairs, 2]: the mentions, numbered within the example
    pairs: np.ndarray  # [pairs, 2]

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Instances:
        counts = [len(example.mentions) for example in examples]
        candidates = [candidate_pairs(count) for count in counts]
        rows = np.repeat(np.arange(len(examples)), [len(pairs) for pairs in candidates])
        local = np.concatenate(candidates)
        mentions = [placed.mention for example in examples for placed in example.mentions]
        pairs = local + np.cumsum([0, *counts])[rows, None]
        return cls(examples, Forest.of(examples), mentions, rows, local, pairs)

    def __len__(self) -> int:
        return len(self.rows)

    def select(self, which: np.ndarray) -> Instances:
        return replace(
            self, rows=self.rows[which], local=self.local[which], pairs=self.pairs[which]
        )

    def lengths(self) -> np.ndarray:
        """The words of each pair's sentence, which bound the size of its graphs."""
        return np.diff(self.forest.sentence_starts)[self.rows]

    def chunks(self, words: int) -> Iterator[Instances]:
        """The pairs in order, in groups whose `lengths` add up to about `words`."""
        cuts = np.flatnonzero(np.diff(np.cumsum(self.lengths()) // words)) + 1
        return (self.select(which) for which in np.split(np.arange(len(self)), cuts))

    def targets(self, classes: Classes) -> np.ndarray:
        """Each pair's gold class. A pair with several relations keeps its first."""
        gold = {
            (row, *sorted((relation.head, relation.tail))): classes.number(relation)
            for row, example in enumerate(self.examples)
            for relation in reversed(example.relations)
            if relation.head != relation.tail
        }
        keys = zip(self.rows.tolist(), *self.local.T.tolist(), strict=True)
        return np.array([gold.get(key, NIL) for key in keys], dtype=np.int64)

    def possible(self, classes: Classes) -> Instances:
        """Only the pairs for which the ontology allows a relation."""
        return self.select(classes.allowed(self.mentions, self.pairs).sum(1) > 1)

    def right(self, classes: Classes) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's right classes, `[pairs, classes]`, and whether that rules any other out.

        A pair without a relation may have any that its corpus does not cover.
        """
        targets, allowed = self.targets(classes), classes.allowed(self.mentions, self.pairs)
        unstated = np.array([classes.unstated(example.covers) for example in self.examples])
        stated = targets[:, None] == np.arange(len(classes))
        right = np.where(targets[:, None] == NIL, unstated[self.rows], stated) & allowed
        return right, right.any(1) & (right != allowed).any(1)

    def settled(self, classes: Classes) -> tuple[np.ndarray, np.ndarray]:
        """Each pair's class, and whether it is the only right one out of several."""
        right, telling = self.right(classes)
        return right.argmax(1), telling & (right.sum(1) == 1)

    def relations(
        self, classes: Classes, probabilities: np.ndarray, threshold: float = 0
    ) -> list[list[Relation]]:
        """Each example's relations that the ontology allows, from `[pairs, classes]` shares.

        `threshold` is the least probability of a relation together with its two mentions.
        """
        probabilities = probabilities * classes.allowed(self.mentions, self.pairs)
        best = probabilities.argmax(1)
        sureness = np.array([1.0 if each.score is None else each.score for each in self.mentions])
        best[probabilities.max(1) * sureness[self.pairs].prod(1) < threshold] = NIL
        found: list[list[Relation]] = [[] for _ in self.examples]
        for pair in np.flatnonzero(best != NIL).tolist():
            first, second = self.local[pair].tolist()
            score = float(probabilities[pair, best[pair]])
            found[self.rows[pair]].append(classes.relation(best[pair], first, second, score))
        return found
