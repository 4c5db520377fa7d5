"""The convolution tree kernel (Collins & Duffy 2001): a weighted count of common fragments.

K(s, t) sums Δ(m, n) over all nodes m of s and n of t. Δ is 0 where their productions differ, and
otherwise decay x the product of 1 + Δ over their children. Only nodes with equal productions are
ever visited, through an index, so that is what it costs.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

_LARGEST_DELTA = 1e100
"""Δ is exponential in a phrase's children; past some 700 of them it stops here, short of inf."""


class Trees(NamedTuple):
    """A batch of trees, parents before their children. Each field is `[nodes]`, as int64."""

    owners: np.ndarray  # the tree, ascending
    parents: np.ndarray  # nodes back to the parent; 0 for a root
    places: np.ndarray  # which child of its parent it is
    productions: np.ndarray

    def select(self, trees: np.ndarray) -> Trees:
        """The trees with these ascending numbers, numbered anew."""
        owners, *others = (field[np.isin(self.owners, trees)] for field in self)
        return Trees(np.searchsorted(trees, owners), *others)


class Index:
    """Trees to compare others with. `norms` are the square roots of each one's K with itself."""

    def __init__(self, trees: Trees, decay: float) -> None:
        self._trees, self._decay = trees, decay
        self._order = np.argsort(trees.productions, kind="stable")
        self._sorted = trees.productions[self._order]
        self._ranks = np.argsort(self._order)
        # Within one production the order is by tree, so a node's own tree is a range too.
        owners = trees.owners[self._order]
        opens = np.diff(self._sorted, prepend=self._sorted[:1] + 1) != 0
        starts = np.flatnonzero(opens | (np.diff(owners, prepend=-1) != 0))
        runs = np.searchsorted(starts, self._ranks, side="right")
        ends = np.append(starts, len(owners))
        self.count = int(trees.owners.max(initial=-1)) + 1
        totals = np.zeros((self.count, 1))
        self._convolve(trees, ends[runs - 1], ends[runs], np.zeros_like(owners), totals)
        self.norms = np.sqrt(totals[:, 0])

    def kernel(self, trees: Trees) -> np.ndarray:
        """K of each of `trees` with each of the index's, `[trees, indexed]`."""
        lows, highs = (
            np.searchsorted(self._sorted, trees.productions, s) for s in ("left", "right")
        )
        totals = np.zeros((trees.owners[-1] + 1, self.count))
        self._convolve(trees, lows, highs, self._trees.owners[self._order], totals)
        return totals

    def _convolve(
        self,
        trees: Trees,
        lows: np.ndarray,
        highs: np.ndarray,
        columns: np.ndarray,
        totals: np.ndarray,
    ) -> None:
        indexed, order = self._trees, self._order
        parents = np.where(
            indexed.parents, self._ranks[np.arange(len(order)) - indexed.parents], -1
        )
        _convolve(
            trees, lows, highs, parents[order], indexed.places[order], columns, self._decay, totals
        )


@njit(cache=True)
def _convolve(
    trees: Trees,
    lows: np.ndarray,
    highs: np.ndarray,
    parents: np.ndarray,
    places: np.ndarray,
    columns: np.ndarray,
    decay: float,
    totals: np.ndarray,
) -> None:
    """A node of `trees` matches the indexed nodes from its low to its high, in sorted order."""
    end = len(lows)
    while end:
        tree = trees.owners[end - 1]
        start = np.searchsorted(trees.owners, tree)
        offsets = np.cumsum(highs[start:end] - lows[start:end]) - highs[start:end]
        deltas = np.full(offsets[-1] + highs[end - 1], decay)
        # From the last node back, so that a match is final when it is passed up to the parents'.
        for node in range(end - 1, start - 1, -1):
            parent = node - trees.parents[node]
            for match in range(lows[node], highs[node]):
                delta = deltas[offsets[node - start] + match]
                totals[tree, columns[match]] += delta
                if (
                    parent != node
                    and lows[parent] <= parents[match] < highs[parent]
                    and places[match] == trees.places[node]
                ):
                    above = offsets[parent - start] + parents[match]
                    deltas[above] = min(deltas[above] * (1 + delta), _LARGEST_DELTA)
        end = start
