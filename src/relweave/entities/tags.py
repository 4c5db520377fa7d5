"""Mentions as one tag a word: outside, or the beginning, inside, end or single word of a class."""

from collections.abc import Sequence

import numpy as np
import torch

from relweave.example import Placed
from relweave.nn.crf import Legal

OUTSIDE = 0
PARTS = 4
_BEGIN, _INSIDE, _END, _SINGLE = range(PARTS)


def tag_count(classes: int) -> int:
    return 1 + PARTS * classes


def legal_tags(classes: int) -> Legal:
    kind, part = (torch.from_numpy(each) for each in split_tags(np.arange(tag_count(classes))))
    opens = (part == _BEGIN) | (part == _SINGLE)
    closes = (part == _END) | (part == _SINGLE)
    continues = ~closes[:, None] & ~opens & (kind[:, None] == kind)
    return Legal(opens, closes[:, None] & opens | continues, closes)


def nest(mentions: Sequence[Placed], most: int) -> list[list[Placed]]:
    """Up to `most` levels: the outermost mentions, those right inside them, and so on.

    Of mentions that cross, or that have the same words, the first is kept.
    """
    levels: list[list[Placed]] = []
    around: list[Placed] = []
    for placed in mentions:
        around = [outer for outer in around if outer.end > placed.start]
        if len(around) < most and all(
            placed.end <= outer.end and placed[:2] != outer[:2] for outer in around
        ):
            levels += [[]] * (len(around) == len(levels))
            levels[len(around)].append(placed)
            around.append(placed)
    return levels


def inner_tags(classes: int) -> np.ndarray:
    """Whether a word may have a tag, given its tag on the level around it: `[outer, inner]`."""
    kind, part = split_tags(np.arange(tag_count(classes)))
    roomy = (kind >= 0) & (part != _SINGLE)
    opens, closes = (part == _BEGIN) | (part == _SINGLE), part >= _END
    fits = (opens | (part != _BEGIN)[:, None]) & (closes | (part != _END)[:, None])
    return (kind < 0) | roomy[:, None] & fits


def to_tags(length: int, spans: Sequence[tuple[int, int, int]]) -> list[int]:
    """The tags of spans, given as start, end and class, that do not overlap."""
    tags = [OUTSIDE] * length
    for start, end, kind in spans:
        parts = [_BEGIN, *[_INSIDE] * (end - start - 2), _END] if end - start > 1 else [_SINGLE]
        tags[start:end] = [1 + PARTS * kind + part for part in parts]
    return tags


def to_spans(paths: np.ndarray) -> tuple[np.ndarray, ...]:
    """Row, first word, last word and class of each span in legal `[batch, words]` tags."""
    kind, part = split_tags(paths)
    rows, firsts = np.nonzero((kind >= 0) & ((part == _BEGIN) | (part == _SINGLE)))
    _, lasts = np.nonzero((kind >= 0) & (part >= _END))
    return rows, firsts, lasts, kind[rows, firsts]


def opens_room(paths: np.ndarray) -> np.ndarray:
    """Whether each row of tags has a mention of several words, which could hold another."""
    return (split_tags(paths)[1] == _BEGIN).any(-1)


def split_tags(tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Class and part. Outside comes out as a single word of class -1, which is how it behaves."""
    return np.divmod(tags - 1, PARTS)
