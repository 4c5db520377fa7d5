"""Pairs by features, as sparse matrices."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from relweave.relations.sparse.features import Occurrences


class Matrix(NamedTuple):
    """Whether each pair has each feature of one block. `keys` has each column's, ascending."""

    present: sparse.csr_matrix
    keys: np.ndarray

    @classmethod
    def of(cls, found: Occurrences, pairs: int) -> "Matrix":
        keys, columns = np.unique(found.keys, return_inverse=True)
        entries = (np.ones(len(columns), bool), (found.pairs, columns))
        return cls(sparse.csr_matrix(entries, shape=(pairs, len(keys))), keys)

    def rows(self, which: np.ndarray) -> "Matrix":
        return Matrix(self.present[which], self.keys)

    def common(self, least: int) -> tuple[np.ndarray, np.ndarray]:
        """The keys that at least so many pairs have, and the rarity of each: √log(1 + N / n)."""
        counts = np.bincount(self.present.indices, minlength=len(self.keys))
        kept = counts >= least
        return self.keys[kept], np.log1p(self.present.shape[0] / counts[kept]) ** 0.5

    def values(self, keys: np.ndarray, rarities: np.ndarray) -> sparse.csr_matrix:
        """`[pairs, keys]`, in rows of length 1, so that no block outweighs another by its size."""
        places = np.searchsorted(keys, self.keys)
        known = np.flatnonzero(places < np.searchsorted(keys, self.keys, side="right"))
        kept = self.present[:, known]
        columns = places[known][kept.indices]
        rows = np.repeat(np.arange(kept.shape[0]), np.diff(kept.indptr))
        values = rarities[columns] / np.sqrt(np.bincount(rows, rarities[columns] ** 2))[rows]
        return sparse.csr_matrix((values, columns, kept.indptr), shape=(kept.shape[0], len(keys)))
