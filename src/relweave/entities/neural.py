"""The taggers over word vectors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from relweave.entities.base import Found, Level, Tagger, teachable
from relweave.entities.tags import OUTSIDE, PARTS, split_tags
from relweave.example import Example
from relweave.nn.batching import length_mask
from relweave.nn.choices import choice_loss
from relweave.nn.device import Batch
from relweave.nn.dropout import Dropout
from relweave.nn.transfer import Axes

_INNER_WIDTH = 256


class CRFTagger(Tagger):
    """A tag's score is that of its label and part, plus that of being named or not.

    Where a corpus leaves a choice (alternatives, or labels that it does not cover), the loss is
    that of all the sequences that agree with it (Tsuboi et al. 2008).
    """

    factors: Tensor  # [outputs, tags]: which outputs add up to each tag's score

    def __init__(self, *, dropout: float, **shared: Any) -> None:
        super().__init__(**shared)
        self.dropout = Dropout(dropout)
        kinds = self.kinds if self.classifies_tags else [("", None)]
        self._tags = [("outside",), *((*kind, part) for kind in kinds for part in range(PARTS))]
        summands = [
            [tag] if len(tag) == 1 else [(tag[0], tag[2]), *[tag[1:]] * (tag[1] is not None)]
            for tag in self._tags
        ]
        self._outputs = list(dict.fromkeys(each for own in summands for each in own))
        factors = torch.tensor([[each in own for own in summands] for each in self._outputs])
        self.register_buffer("factors", factors.float(), persistent=False)
        self.emissions = nn.Linear(self.input_width, len(self._outputs))
        if self.levels > 1:
            self.inner = nn.Linear(self.input_width, _INNER_WIDTH)
            self.outer_tags = nn.Embedding(len(self._tags), _INNER_WIDTH)
            self.depths = nn.Embedding(self.levels, _INNER_WIDTH)
            self.inner_emissions = nn.Linear(_INNER_WIDTH, len(self._outputs))
            nn.init.normal_(self.outer_tags.weight, std=0.5)
            nn.init.zeros_(self.depths.weight)

    def axes(self) -> Axes:
        tags, outputs = self._tags, self._outputs
        return {
            "crf.transitions": (tags, tags),
            "depths": (range(self.levels),),
            **dict.fromkeys(
                ("crf.start_transitions", "crf.end_transitions", "outer_tags"), (tags,)
            ),
            **dict.fromkeys(("emissions", "inner_emissions"), (outputs,)),
        }

    def collate(self, examples: Sequence[Example]) -> Batch:
        """For each level: its rows, their outer tags, and the right tags, `[rows, words, tags]`."""
        longest = max(len(example.words) for example in examples)
        tag_kinds, tag_parts = split_tags(np.arange(len(self._tags)))
        levels: dict[str, list[tuple[int, np.ndarray, np.ndarray]]] = {}
        for row, example in enumerate(examples):
            for depth, (mentions, tags, outer) in enumerate(self.gold_levels(example)):
                right = np.zeros((longest, len(tag_kinds)), bool)
                right[: len(tags)] = self._chosen(self._uncovered(example))[tag_kinds]
                right[:, OUTSIDE] = True
                parts = split_tags(tags)[1]
                for start, end, mention, _ in mentions:
                    fitting = self._chosen(self.meanings(mention))[tag_kinds]
                    right[start:end] = fitting & (tag_parts == parts[start:end, None])
                outer = np.pad(outer, (0, longest - len(outer)))
                levels.setdefault(str(depth), []).append((row, outer, right))
        batch = {
            depth: {
                name: torch.from_numpy(np.stack(column))
                for name, column in zip(
                    ("rows", "outer", "right"), zip(*own, strict=True), strict=True
                )
            }
            for depth, own in levels.items()
        }
        return {"levels": batch, "lengths": torch.tensor([len(e.words) for e in examples])}

    def loss(self, words: Tensor, batch: Batch) -> Tensor:
        """The negative log likelihood of a sentence's tags; `words` is `[batch, words, width]`."""
        words, total = self.dropout(words), words.new_zeros(())
        for depth, own in enumerate(batch["levels"].values()):
            level = Level(depth, own["rows"].cpu().numpy(), own["outer"].cpu().numpy())
            scores = self._confined(self._emissions(words, (), level), depth, level.outer)
            mask = length_mask(batch["lengths"][own["rows"]], words.size(1))
            total = total + self._tag_loss(scores, own["right"], mask)
        return total / len(words)

    def _emissions(self, words: Tensor, examples: Sequence[Example], level: Level) -> Tensor:
        with torch.autocast(words.device.type, enabled=False):
            if not level.depth:
                return self.emissions(words) @ self.factors
            rows, outer = (torch.from_numpy(each).to(words.device) for each in level[1:])
            hidden = (
                self.inner(words[rows]) + self.outer_tags(outer) + self.depths.weight[level.depth]
            )
            return self.inner_emissions(nn.functional.gelu(hidden)) @ self.factors

    def _tag_loss(self, scores: Tensor, right: Tensor, mask: Tensor) -> Tensor:
        return -self.crf.agreeing(scores, right, mask).sum()

    def _uncovered(self, example: Example) -> list[int]:
        return [n for n, kind in enumerate(self.kinds) if not example.covers.mention(*kind)]

    def _chosen(self, kinds: list[int]) -> np.ndarray:
        """A mask over the tags' classes, and last, for outside's class of -1, False."""
        chosen = np.zeros(len(self.kinds) + 1, bool)
        chosen[[kind * self.classifies_tags for kind in kinds]] = True
        return chosen


class SoftmaxTagger(CRFTagger):
    """The baseline: each word is trained alone. Decoding still keeps to legal sequences."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        for transitions in self.crf.parameters():
            transitions.requires_grad_(False).zero_()

    def _tag_loss(self, scores: Tensor, right: Tensor, mask: Tensor) -> Tensor:
        return choice_loss(scores[mask], right[mask])


class TwoStepTagger(CRFTagger):
    """Diesner & Carley's two steps: the CRF finds boundaries, then each concept is classified.

    A concept is the mean of its words' vectors, with its first and its last.
    """

    classifies_tags = False
    takes_partial_labels = False  # Any word might be of a class that is not covered.

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.classes = nn.Linear(3 * self.input_width, len(self.kinds))

    def axes(self) -> Axes:
        return {**super().axes(), "classes": (self.kinds,)}

    def collate(self, examples: Sequence[Example]) -> Batch:
        mentions = [(row, p) for row, example in enumerate(examples) for p in teachable(example)]
        right = torch.zeros(len(mentions), len(self.kinds), dtype=torch.bool)
        for number, (_, placed) in enumerate(mentions):
            right[number, self.meanings(placed.mention)] = True
        spans = torch.tensor([(row, p.start, p.end - 1) for row, p in mentions], dtype=torch.long)
        return super().collate(examples) | {"spans": spans.view(-1, 3), "classes": right}

    def loss(self, words: Tensor, batch: Batch) -> Tensor:
        scores = self._classify(self.dropout(words), batch["spans"])
        return super().loss(words, batch) + choice_loss(scores, batch["classes"]) / len(words)

    def _spans(self, words: Tensor, examples: Sequence[Example]) -> list[Found]:
        found = super()._spans(words, examples)
        spans = torch.tensor([each[:3] for each in found], dtype=torch.long, device=words.device)
        shares, kinds = self._classify(words, spans.view(-1, 3)).softmax(1).max(1)
        return [
            each._replace(kind=kind, score=each.score * share)
            for each, kind, share in zip(found, kinds.tolist(), shares.tolist(), strict=True)
        ]

    def _classify(self, words: Tensor, spans: Tensor) -> Tensor:
        """`[spans, classes]`, for rows of sentence, first word and last word."""
        row, first, last = spans.T
        sums = nn.functional.pad(words.cumsum(1), (0, 0, 1, 0))
        mean = (sums[row, last + 1] - sums[row, first]) / (last + 1 - first)[:, None]
        return self.classes(torch.cat([mean, words[row, first], words[row, last]], 1)).float()
