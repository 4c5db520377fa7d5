"""A batch of parsed sentences as flat arrays, from which every pair's graphs are cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numba import njit

from relweave.example import Example
from relweave.graphs.conversion import complete

NONE = -1
_ARTICLES = frozenset({"a", "an", "the"})
_MODIFIER_TAGS = ("JJ", "RB", "ADJ", "ADV", "ART")


@dataclass(frozen=True)
class Forest:
    """Words, tree nodes and mentions, each numbered through the whole batch.

    The nodes are the constituency trees' phrases and words (a word and its part of speech are one
    node), parents first, so that a subtree is a range of nodes.
    """

    words: list[str]
    sentence_starts: np.ndarray  # [sentences + 1]: each one's first word
    heads: np.ndarray  # [words]: the dependency head, or NONE
    depths: np.ndarray  # [words]: arcs from the root
    dependencies: list[str]  # [words]: the label of the arc to the head, or ""
    entity_tags: list[str]  # [words]: the label of the innermost mention that it is in, or ""
    modifiers: np.ndarray  # [words]: an article, adjective or adverb
    leaves: np.ndarray  # [words]: its node

    tags: list[str]  # the words' parts of speech, then the phrases' labels
    node_tags: np.ndarray  # [nodes]: index into `tags`; below len(words), that is also the word
    node_spans: np.ndarray  # [nodes, 2]: the words covered
    parents: np.ndarray  # [nodes]: or NONE

    mention_spans: np.ndarray  # [mentions, 2]
    mention_heads: np.ndarray  # [mentions]: the head word

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Forest:
        trees = [complete(example.syntax, len(example.words)) for example in examples]
        words = [word for example in examples for word in example.words]
        pos = [tag for tree in trees for tag in tree.pos or []]
        lengths = [len(example.words) for example in examples]
        starts = np.cumsum([0, *lengths])

        heads = np.fromiter(chain.from_iterable(tree.heads or [] for tree in trees), np.int64)
        heads = np.where(heads < 0, NONE, heads + np.repeat(starts[:-1], lengths))
        depths = _depths(heads)

        firsts, ends, labels = zip(*(p for tree in trees for p in tree.phrases or []), strict=True)
        shifts = np.repeat(starts[:-1], [len(tree.phrases or []) for tree in trees])
        numbers = np.arange(len(words))
        spans = np.column_stack(
            [np.r_[numbers, firsts + shifts], np.r_[numbers + 1, ends + shifts]]
        )
        # By first word, and a word after the phrases that start at it, which keep their order.
        order = np.argsort(2 * spans[:, 0] + (np.arange(len(spans)) < len(words)), kind="stable")

        mentions = np.array(
            [
                (start + p.start, start + p.end, NONE if p.head is None else start + p.head)
                for start, example in zip(starts.tolist(), examples, strict=False)
                for p in example.mentions
            ],
            dtype=np.int64,
        ).reshape(-1, 3)
        modifiers = [
            tag.startswith(_MODIFIER_TAGS) or (tag[:1] == "D" and word.lower() in _ARTICLES)
            for word, tag in zip(words, pos, strict=True)
        ]
        punctuation = np.array([not word[:1].isalnum() and len(word) < 3 for word in words])
        return cls(
            words=words,
            sentence_starts=starts,
            heads=heads,
            depths=depths,
            entity_tags=[tag for example in examples for tag in _entity_tags(example)],
            dependencies=[
                label
                for tree, length in zip(trees, lengths, strict=True)
                for label in tree.dependencies or [""] * length
            ],
            modifiers=np.array(modifiers),
            leaves=np.flatnonzero(order < len(words)),
            tags=[*pos, *labels],
            node_tags=order,
            node_spans=spans[order],
            parents=_parents(spans[order]),
            mention_spans=mentions[:, :2].copy(),
            mention_heads=_mention_heads(mentions, depths + punctuation * len(words)),
        )


def _entity_tags(example: Example) -> list[str]:
    tags = [""] * len(example.words)
    for start, end, mention, _ in example.mentions:
        tags[start:end] = [mention.label] * (end - start)
    return tags


@njit(cache=True)
def _depths(heads: np.ndarray) -> np.ndarray:
    depths = np.zeros_like(heads)
    for word in range(len(heads)):
        above = heads[word]
        while above != NONE and not depths[above]:
            depths[word] += 1
            above = heads[above]
        if above != NONE:
            depths[word] += depths[above] + 1
    return depths


@njit(cache=True)
def _parents(spans: np.ndarray) -> np.ndarray:
    parents = np.empty(len(spans), np.int64)
    for node in range(len(spans)):
        parent = node - 1
        while parent != NONE and spans[parent, 1] < spans[node, 1]:
            parent = parents[parent]
        parents[node] = parent
    return parents


@njit(cache=True)
def _mention_heads(mentions: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """The given head, or else the mention's word of lowest rank; of equals, the last."""
    heads = mentions[:, 2].copy()
    for index in np.flatnonzero(heads == NONE):
        start, end = mentions[index, 0], mentions[index, 1]
        heads[index] = end - 1 - np.argmin(ranks[start:end][::-1])
    return heads
