"""The children of each node in a batch of trees."""

from typing import NamedTuple

import numpy as np
from numba import njit


class Families(NamedTuple):
    """The children of `node` are `members[starts[node] : starts[node + 1]]`, from left to right."""

    starts: np.ndarray
    members: np.ndarray

    def of(self, node: int) -> np.ndarray:
        return self.members[self.starts[node] : self.starts[node + 1]]

    def trigrams(self) -> tuple[np.ndarray, np.ndarray]:
        """Rows of grandparent, parent and child; and rows of a parent and two of its children."""
        sizes = np.diff(self.starts)
        parents = np.repeat(np.arange(len(sizes)), sizes)
        places = np.arange(len(parents))
        edge, below = ranges(self.starts[self.members], self.starts[self.members + 1])
        chains = np.column_stack([parents[edge], self.members[edge], self.members[below]])
        edge, later = ranges(places + 1, self.starts[parents + 1])
        return chains, np.column_stack([parents[edge], self.members[edge], self.members[later]])

    def hashes(self, labels: np.ndarray) -> np.ndarray:
        """A 64-bit hash of each node's label followed by its children's: its production."""
        return _hashes(self.starts, self.members, labels.astype(np.uint64)).view(np.int64)


def ranges(lows: np.ndarray, highs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All the ranges laid end to end: which range each item is from, and the item."""
    sizes = highs - lows
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (highs - np.cumsum(sizes))[owners]


@njit(cache=True)
def _hashes(starts: np.ndarray, members: np.ndarray, labels: np.ndarray) -> np.ndarray:
    hashes = np.empty_like(labels)
    for node in range(len(labels)):
        state = _mix(labels[node] + np.uint64(1))
        for child in members[starts[node] : starts[node + 1]]:
            state = _mix(state + labels[child] + np.uint64(1))
        hashes[node] = state
    return hashes


@njit(cache=True)
def _mix(state: np.uint64) -> np.uint64:
    """The finaliser of SplitMix64. Saved models hold its results, so it must not change."""
    state = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ state >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return state ^ state >> np.uint64(31)
