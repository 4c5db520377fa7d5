"""Pairs by features, as sparse matrices, and the value of a feature in them."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from relweave.relations.sparse.features import Occurrences


class Matrix(NamedTuple):
    """Whether each pair has each feature of one block.

    A feature's value is its scale over the square root of the pair's subgraphs in the block, so a
    large graph does not outweigh a small one. Dividing by the known features instead would inflate
    those of new text, which has fewer.
    """

    present: sparse.csr_matrix
    keys: np.ndarray  # [columns], ascending
    subgraphs: np.ndarray  # [pairs], at least 1

    @classmethod
    def of(cls, found: Occurrences, pairs: int) -> Matrix:
        keys, columns = np.unique(found.keys, return_inverse=True)
        entries = (np.ones(len(columns), bool), (found.pairs, columns))
        subgraphs = np.bincount(found.subgraphs, minlength=pairs).clip(1)
        return cls(sparse.csr_matrix(entries, shape=(pairs, len(keys))), keys, subgraphs)

    def rows(self, which: np.ndarray) -> Matrix:
        return Matrix(self.present[which], self.keys, self.subgraphs[which])

    def common(self, least: int) -> tuple[np.ndarray, np.ndarray]:
        """The keys that at least so many pairs have, and their scales.

        A scale is the feature's rarity, √log(1 + N / n), in units that give the rows a mean square
        length of 1: no block outweighs another by its number of features.
        """
        counts = np.bincount(self.present.indices, minlength=len(self.keys))
        kept, pairs = counts >= least, len(self.subgraphs)
        squares = np.log1p(pairs / counts[kept])
        total = squares @ (self.present.T @ (1 / self.subgraphs))[kept]
        return self.keys[kept], np.sqrt(squares * pairs / (total or 1))

    def values(self, keys: np.ndarray, scales: np.ndarray) -> sparse.csr_matrix:
        """`[pairs, keys]`."""
        places = np.searchsorted(keys, self.keys)
        known = np.flatnonzero(places < np.searchsorted(keys, self.keys, side="right"))
        kept = self.present[:, known]
        columns = places[known].astype(kept.indices.dtype)[kept.indices]
        values = scales[columns] * np.repeat(self.subgraphs**-0.5, np.diff(kept.indptr))
        return sparse.csr_matrix((values, columns, kept.indptr), shape=(kept.shape[0], len(keys)))
