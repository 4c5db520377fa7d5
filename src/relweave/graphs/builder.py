"""The sequence, constituency and dependency graphs of a batch of pairs (Jiang & Zhai, §4.2)."""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
from numba import njit

from relweave.graphs.families import Families, ranges
from relweave.graphs.forest import NONE, Forest

SUBSPACES = ("seq", "syn", "dep")


@dataclass(frozen=True)
class Graphs:
    """One subspace's graphs for all pairs, as one disconnected graph. Node fields are `[nodes]`."""

    edge_index: np.ndarray  # [2, edges]: to the next word, parent to child, dependent to head
    pair: np.ndarray  # the pair that the node belongs to, ascending
    tag: np.ndarray  # index into `Forest.tags`
    word: np.ndarray  # or NONE for a phrase
    argument: np.ndarray  # the argument tag: 1 or 2 if it covers that head word, 3 for both
    mention: np.ndarray  # the argument whose head word it is (arg1 if both), or NONE
    enclosed: np.ndarray  # it lies at least partly from arg1's start to arg2's end
    modifier: np.ndarray  # an article, adjective or adverb that is no argument's head

    def subgraph(self, nodes: np.ndarray, edges: np.ndarray | bool = True) -> Graphs:
        """Only the nodes and the edges for which these masks are true."""
        edge_index = self.edge_index[:, nodes[self.edge_index].all(0) & edges]
        kept = (getattr(self, field.name)[nodes] for field in fields(self)[1:])
        return Graphs((np.cumsum(nodes) - 1)[edge_index], *kept)

    def children(self, *, upward: bool = False) -> Families:
        """Each node's children; `upward` says that the edges point from child to parent."""
        parents, children = self.edge_index[:: -1 if upward else 1]
        starts = np.bincount(parents + 1, minlength=len(self.pair) + 1).cumsum()
        return Families(starts, children[np.argsort(parents, kind="stable")])


class _Nodes(NamedTuple):
    pair: np.ndarray
    item: np.ndarray  # a word, or a node of the forest
    low: np.ndarray  # the range of items that its graph holds
    high: np.ndarray


def build(forest: Forest, pairs: np.ndarray, subspace: str) -> Graphs:
    """The graphs of `pairs`, `[pairs, 2]` mentions, each over its minimum complete subtree.

    Where the two trees disagree, the dependency graph also takes in the words as far as the path
    between the arguments reaches, so that the path is always whole.
    """
    heads, spans = forest.mention_heads[pairs], forest.mention_spans[pairs]
    extents = np.column_stack([spans[..., 0].min(1), spans[..., 1].max(1)])
    roots = _lowest_cover(forest.leaves, forest.parents, forest.node_spans, extents)
    words = forest.node_spans[roots]
    if subspace == "syn":
        nodes = _ranges(roots, forest.leaves[words[:, 1] - 1] + 1)
        tag, covered = forest.node_tags[nodes.item], forest.node_spans[nodes.item]
        edge_index = _edges(nodes, forest.parents[nodes.item])[::-1].copy()
    else:
        if subspace == "dep":
            _widen_to_path(words, heads, forest.heads, forest.depths)
        nodes = _ranges(words[:, 0], words[:, 1])
        tag, covered = nodes.item, np.column_stack([nodes.item, nodes.item + 1])
        edge_index = _edges(nodes, forest.heads[tag] if subspace == "dep" else tag + 1)

    start, end = covered.T
    first, second = ((start <= head) & (head < end) for head in heads[nodes.pair].T)
    is_word = tag < len(forest.words)
    is_head = is_word & (first | second)
    return Graphs(
        edge_index=edge_index,
        pair=nodes.pair,
        tag=tag,
        word=np.where(is_word, tag, NONE),
        argument=first + 2 * second,
        mention=np.where(is_head, pairs[nodes.pair, 1 - first], NONE),
        enclosed=(end > extents[nodes.pair, 0]) & (start < extents[nodes.pair, 1]),
        modifier=is_word & ~is_head & forest.modifiers[start],
    )


def _ranges(lows: np.ndarray, highs: np.ndarray) -> _Nodes:
    pair, item = ranges(lows, highs)
    return _Nodes(pair, item, lows[pair], highs[pair])


def _edges(nodes: _Nodes, targets: np.ndarray) -> np.ndarray:
    """From each node to that of its target item, where its graph has one."""
    sources = np.flatnonzero((nodes.low <= targets) & (targets < nodes.high))
    return np.stack([sources, sources + (targets - nodes.item)[sources]])


@njit(cache=True)
def _lowest_cover(
    leaves: np.ndarray, parents: np.ndarray, spans: np.ndarray, extents: np.ndarray
) -> np.ndarray:
    roots = leaves[extents[:, 0]]
    for pair in range(len(roots)):
        while spans[roots[pair], 1] < extents[pair, 1]:
            roots[pair] = parents[roots[pair]]
    return roots


@njit(cache=True)
def _widen_to_path(
    words: np.ndarray, ends: np.ndarray, heads: np.ndarray, depths: np.ndarray
) -> None:
    for pair in range(len(words)):
        deeper, other = ends[pair, 0], ends[pair, 1]
        while deeper != other:
            if depths[deeper] < depths[other]:
                deeper, other = other, deeper
            deeper = heads[deeper]
            words[pair, 0] = min(words[pair, 0], deeper)
            words[pair, 1] = max(words[pair, 1], deeper + 1)
