"""Mentions as one tag a word: outside, or the beginning, inside, end or single word of a class."""

from collections.abc import Sequence

import numpy as np
import torch

from relweave.example import Placed
from relweave.nn.crf import Legal

OUTSIDE = 0
_BEGIN, _INSIDE, _END, _SINGLE = range(4)


def tag_count(classes: int) -> int:
    return 1 + 4 * classes


def legal_tags(classes: int) -> Legal:
    kind, part = (torch.from_numpy(each) for each in _parts(np.arange(tag_count(classes))))
    opens = (part == _BEGIN) | (part == _SINGLE)
    closes = (part == _END) | (part == _SINGLE)
    continues = ~closes[:, None] & ~opens & (kind[:, None] == kind)
    return Legal(opens, closes[:, None] & opens | continues, closes)


def flat(mentions: Sequence[Placed]) -> list[Placed]:
    """The mentions that one row of tags can hold: of those that overlap, the first and longest."""
    kept: list[Placed] = []
    for placed in mentions:
        if not kept or placed.start >= kept[-1].end:
            kept.append(placed)
    return kept


def to_tags(length: int, spans: Sequence[tuple[int, int, int]]) -> list[int]:
    """The tags of spans, given as start, end and class, that do not overlap."""
    tags = [OUTSIDE] * length
    for start, end, kind in spans:
        parts = [_BEGIN, *[_INSIDE] * (end - start - 2), _END] if end - start > 1 else [_SINGLE]
        tags[start:end] = [1 + 4 * kind + part for part in parts]
    return tags


def to_spans(paths: np.ndarray) -> tuple[np.ndarray, ...]:
    """Row, first word, last word and class of each span in legal `[batch, words]` tags."""
    kind, part = _parts(paths)
    rows, firsts = np.nonzero((kind >= 0) & ((part == _BEGIN) | (part == _SINGLE)))
    _, lasts = np.nonzero((kind >= 0) & (part >= _END))
    return rows, firsts, lasts, kind[rows, firsts]


def _parts(tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Outside comes out as a single word of class -1, which is how it behaves."""
    return np.divmod(tags - 1, 4)
