"""The feature-based CRF of Diesner & Carley (§4.2), trained by CRFsuite."""

import math
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from relweave.entities.base import Level, Tagger, teachable
from relweave.entities.tags import split_tags
from relweave.example import Example
from relweave.store import Spec

Features = dict[str, float]
Counts = Mapping[str, Mapping[str, int]]
"""For each class, and "" for outside, how often each word had it."""
_BLOCKS = 10


class CRFSuiteTagger(Tagger):
    """CRFsuite only fits the weights. They are kept as tensors, and decoded as any other CRF's.

    `l1` and `l2` weigh the size of the weights against the training errors. Of a mention's
    alternative labels it learns the first.
    """

    reads_vectors = False
    takes_partial_labels = False
    weights: Tensor  # [features, tags]

    def __init__(
        self,
        *,
        l1: float,
        l2: float,
        iterations: int,
        features: Sequence[str] = (),
        counts: Counts | None = None,
        **shared: Any,
    ) -> None:
        super().__init__(**shared)
        self._settings = {"c1": l1, "c2": l2, "max_iterations": iterations}
        self._numbers = {name: number for number, name in enumerate(features)}
        self._scores = _word_scores(counts or {})
        self.weights = torch.nn.Buffer(torch.zeros(len(features), self.crf.num_tags))
        for transitions in self.crf.parameters():
            transitions.requires_grad_(False).zero_()

    def fit(self, examples: Sequence[Example]) -> Spec:
        """Learn, and give the constructor's further arguments that make room for the weights."""
        import pycrfsuite

        trainer = pycrfsuite.Trainer(verbose=False)
        trainer.set_params(self._settings | {"feature.possible_transitions": True})
        numbers: dict[str, int] = {}
        for block in range(_BLOCKS):
            # A word's own occurrence must not count, or its scores would give its tag away.
            cut = slice(*(len(examples) * edge // _BLOCKS for edge in (block, block + 1)))
            scores = _word_scores(_count([*examples[: cut.start], *examples[cut.stop :]]))
            for example in examples[cut]:
                for depth, (_, tags, outer) in enumerate(self.gold_levels(example)):
                    rows = [
                        {str(numbers.setdefault(k, len(numbers))): v for k, v in own.items()}
                        for own in _features(example.words, scores, depth, outer)
                    ]
                    trainer.append(rows, [*map(str, tags)])
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(path := str(Path(folder, "model")))
            with pycrfsuite.Tagger().open(path) as tagger:
                learnt = tagger.info()

        names, counts = list(numbers), _count(examples)
        features = sorted({names[int(number)] for number, _ in learnt.state_features})
        self._numbers = {name: number for number, name in enumerate(features)}
        self._scores = _word_scores(counts)
        weights = np.zeros((len(features), self.crf.num_tags), np.float32)
        for (number, tag), weight in learnt.state_features.items():
            weights[self._numbers[names[int(number)]], int(tag)] = weight
        self.weights = torch.from_numpy(weights)
        self.crf.transitions.fill_(-100)  # CRFsuite knows only the tags that it has seen.
        for before in learnt.labels:
            for after in learnt.labels:
                weight = learnt.transitions.get((before, after), 0)
                self.crf.transitions[int(before), int(after)] = weight
        return {"features": features, "counts": counts}

    def _emissions(self, words: Tensor, examples: Sequence[Example], level: Level) -> Tensor:
        longest = level.outer.shape[1]
        entries = [
            (value, slot, self._numbers[name])
            for index, (row, outer) in enumerate(zip(level.rows, level.outer, strict=True))
            for slot, own in enumerate(
                _features(examples[row].words, self._scores, level.depth, outer), index * longest
            )
            for name, value in own.items()
            if name in self._numbers
        ]
        values, *places = np.array(entries).reshape(-1, 3).T
        shape = (level.outer.size, len(self._numbers))
        matrix = sparse.csr_matrix((values, np.array(places, dtype=np.int64)), shape, np.float32)
        return torch.from_numpy(matrix @ self.weights.cpu().numpy()).unflatten(0, level.outer.shape)


def _count(examples: Sequence[Example]) -> Counts:
    counts: dict[str, Counter[str]] = {}
    for example in examples:
        labels = [""] * len(example.words)
        for start, end, mention, _ in teachable(example):
            labels[start:end] = [mention.label] * (end - start)
        for word, label in zip(example.words, labels, strict=True):
            counts.setdefault(label, Counter())[word.lower()] += 1
    return {label: dict(own) for label, own in counts.items()}


def _word_scores(counts: Counts) -> dict[str, Features]:
    """The paper's word score for each class, log(word and class / class), brought to 0 to 1.

    A word that has only been seen with other classes is marked as such instead.
    """
    totals = {label: sum(own.values()) for label, own in counts.items()}
    return {
        word: dict(
            (
                f"score {label}",
                1 + math.log(own[word] / totals[label]) / math.log(totals[label] + 1),
            )
            if word in own
            else (f"elsewhere {label}", 1.0)
            for label, own in counts.items()
        )
        for word in {word for own in counts.values() for word in own}
    }


def _features(
    words: Sequence[str], scores: Mapping[str, Features], depth: int, outer: np.ndarray
) -> Iterator[Features]:
    lower = ["<s>", "<s>", *(word.lower() for word in words), "</s>", "</s>"]
    shapes = ["<s>", *map(_shape, words), "</s>"]
    parts = split_tags(outer)[1]
    for index, word in enumerate(lower[2:-2]):
        names = [f"word{step:+} {lower[index + 2 + step]}" for step in range(-2, 3)]
        names += [f"shape{step:+} {shapes[index + 1 + step]}" for step in range(-1, 2)]
        names += [f"suffix {word[-n:]}" for n in (2, 3, 4)] + [f"prefix {word[:3]}"]
        names += [f"words {lower[index + 1]} {word}", f"shapes {' '.join(shapes[index:][:3])}"]
        names += [f"level {depth} {outer[index]}"]
        if depth:
            names += [f"inner {parts[index]} {each}" for each in (word, shapes[index + 1])]
        own = dict.fromkeys(names, 1.0) | scores.get(word, {"unknown": 1.0})
        yield own if outer[index] or not depth else {"beyond": 1.0}


def _shape(word: str) -> str:
    classes = (
        "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word
    )
    return re.sub(r"(.)\1+", r"\1\1", "".join(classes))
