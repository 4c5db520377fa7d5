"""Grouping sentences of like length, so that little of a batch is padding."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

PREDICTION_WORDS = 1024
"""Padded words in a batch at prediction."""
_JITTER = 1.05


def by_length(
    lengths: Sequence[int], *, words: int = PREDICTION_WORDS, sentences: int | None = None
) -> list[list[int]]:
    """Indices in batches of at most `words` padded words; a longer sentence is a batch alone."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        size = len(batches[-1]) if batches else None
        if size is None or size == sentences or (size + 1) * lengths[index] > words:
            batches.append([])
        batches[-1].append(index)
    return batches


class ShuffledBuckets:
    """A batch sampler: other batches of like length for each `epoch`, and always as many.

    Each of `shards` processes gets its share of them; a few repeat to make the shares equal.
    """

    def __init__(
        self,
        lengths: Sequence[int],
        *,
        words: int,
        sentences: int,
        seed: int,
        shard: int = 0,
        shards: int = 1,
    ) -> None:
        self.epoch = 0
        self._lengths, self._seed = np.asarray(lengths), seed
        self._shard, self._shards = shard, shards
        # Sized for the longest sentence that the jitter could bring in.
        reach = np.minimum(self._lengths * _JITTER**2, self._lengths.max()).astype(int).tolist()
        sizes = [len(batch) for batch in by_length(reach, words=words, sentences=sentences)]
        self._cuts = np.cumsum(sizes)[:-1]

    def __len__(self) -> int:
        return len(self._cuts) // self._shards + 1

    def __iter__(self) -> Iterator[list[int]]:
        random = np.random.default_rng([self._seed, self.epoch])
        jitter = random.uniform(1 / _JITTER, _JITTER, len(self._lengths))
        batches = np.split(np.argsort(self._lengths * jitter), self._cuts)
        order = np.resize(random.permutation(len(batches)), (len(self), self._shards))
        return (batches[index].tolist() for index in order[:, self._shard])


def padded(rows: Sequence[Sequence[int]], fill: int = 0) -> Tensor:
    """Rows of integers as one tensor, `[rows, longest]`."""
    table = np.full((len(rows), max(map(len, rows))), fill, dtype=np.int64)
    for index, row in enumerate(rows):
        table[index, : len(row)] = row
    return torch.from_numpy(table)


def length_mask(lengths: Tensor, longest: int) -> Tensor:
    """True at the words and False at the padding, `[batch, longest]`."""
    return torch.arange(longest, device=lengths.device) < lengths[:, None]
