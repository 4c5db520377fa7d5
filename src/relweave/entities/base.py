"""What every tagger has: its classes, and a CRF that it decodes level by level, outermost first."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from relweave.document import Mention
from relweave.entities.tags import inner_tags, legal_tags, nest, opens_room, to_spans, to_tags
from relweave.example import Example, Placed
from relweave.nn.batching import length_mask
from relweave.nn.crf import RULED_OUT, ConstrainedCRF
from relweave.store import Spec

Kind = tuple[str, bool | None]
"""A tagger's class: a label, and whether its mentions are named."""


class Level(NamedTuple):
    """One nesting level of some of a batch's sentences."""

    depth: int
    rows: np.ndarray  # [rows]: the sentence
    outer: np.ndarray  # [rows, words]: the tags of the level around it


class Found(NamedTuple):
    row: int
    first: int
    last: int
    kind: int
    score: float


class Tagger(nn.Module, ABC):
    """An inner level sees the tags of the one around it, and may only tag inside its mentions."""

    reads_vectors: ClassVar[bool] = True
    classifies_tags: ClassVar[bool] = True
    """Whether a tag tells the class, or only a mention's boundaries."""
    takes_partial_labels: ClassVar[bool] = True

    def __init__(self, *, kinds: Sequence[Kind], levels: int, input_width: int = 0) -> None:
        super().__init__()
        self.kinds = [(label, named) for label, named in kinds]
        self.labels = sorted({label for label, _ in kinds})
        self.levels, self.input_width = levels, input_width
        tagged = len(kinds) if self.classifies_tags else 1
        self.crf = ConstrainedCRF(legal_tags(tagged))
        self.fits_inside = inner_tags(tagged)

    @staticmethod
    def survey(examples: Sequence[Example], most_levels: int) -> Spec:
        """The constructor's arguments that come from the training data."""
        taught = [teachable(example) for example in examples]
        mentions = [placed.mention for each in taught for placed in each]
        kinds = {(label, m.named) for m in mentions for label in (m.label, *(m.alternatives or ()))}
        said = {label for label, named in kinds if named is not None}
        return {
            "kinds": sorted(kind for kind in kinds if kind[1] is not None or kind[0] not in said),
            "levels": max(len(nest(each, most_levels)) for each in taught),
        }

    def find(self, words: Tensor, examples: Sequence[Example]) -> list[list[Placed]]:
        """Each example's mentions, in text order; `words` is `[batch, words, width]`."""
        mentions: list[dict[tuple[int, int], Placed]] = [{} for _ in examples]
        for row, first, last, kind, score in self._spans(words, examples):
            offsets = examples[row].offsets
            mention = Mention(offsets[first][0], offsets[last][1], *self.kinds[kind])
            mention.score = round(score, 4)
            mentions[row].setdefault((first, -last), Placed(first, last + 1, mention))
        return [[placed for _, placed in sorted(found.items())] for found in mentions]

    def meanings(self, mention: Mention) -> list[int]:
        """The classes that are right for a gold mention."""
        labels = (mention.label, *(mention.alternatives or ()))
        return [
            number
            for label in labels
            for number, (own, named) in enumerate(self.kinds)
            if own == label and (named == mention.named or None in (named, mention.named))
        ]

    def gold_levels(
        self, example: Example
    ) -> Iterator[tuple[list[Placed], np.ndarray, np.ndarray]]:
        """For each level that decoding would reach: its mentions, its tags and the outer ones."""
        tags = np.zeros(len(example.words), np.int64)
        for level in [*nest(teachable(example), self.levels), []][: self.levels]:
            spans = [(*p[:2], self.meanings(p.mention)[0] * self.classifies_tags) for p in level]
            outer, tags = tags, np.array(to_tags(len(tags), spans))
            yield level, tags, outer
            if not opens_room(tags):
                return

    def _spans(self, words: Tensor, examples: Sequence[Example]) -> list[Found]:
        """A score is the probability of that very span and class, given the mentions around it."""
        lengths = np.array([len(example.words) for example in examples])
        rows, outer = np.arange(len(lengths)), np.zeros((len(lengths), lengths.max()), np.int64)
        found: list[Found] = []
        for depth in range(self.levels):
            scores = self._confined(
                self._emissions(words, examples, Level(depth, rows, outer)), depth, outer
            )
            mask = length_mask(torch.from_numpy(lengths[rows]), outer.shape[1])
            decoded = self.crf.decode_segments(scores, mask)
            row, *rest = spans = to_spans(decoded.paths)
            columns = (rows[row], *rest, decoded.probability(*spans[:3]))
            found += map(Found, *(column.tolist() for column in columns), strict=True)
            roomy = opens_room(decoded.paths)
            rows, outer = rows[roomy], decoded.paths[roomy]
            if not len(rows):
                break
        return found

    def _confined(self, scores: Tensor, depth: int, outer: np.ndarray) -> Tensor:
        if not depth:
            return scores
        return scores.masked_fill(
            ~torch.from_numpy(self.fits_inside[outer]).to(scores.device), RULED_OUT
        )

    @abstractmethod
    def _emissions(self, words: Tensor, examples: Sequence[Example], level: Level) -> Tensor:
        """The scores of a level's tags, `[rows, words, tags]`."""


def teachable(example: Example) -> list[Placed]:
    """The mentions with a label that their corpus covers; the others are there for relations."""
    return [p for p in example.mentions if example.covers.mention(p.mention.label, p.mention.named)]
