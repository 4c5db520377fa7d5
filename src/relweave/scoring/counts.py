"""Precision, recall and F1 from counts."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

Metrics = dict[str, Any]
Item = tuple[str, Hashable]
"""A label, and whatever else must be equal for a match."""


@dataclass
class Tally:
    """Gold, predicted and correct items for each label."""

    gold: Counter[str] = field(default_factory=Counter)
    predicted: Counter[str] = field(default_factory=Counter)
    correct: Counter[str] = field(default_factory=Counter)

    def add(self, gold: Iterable[Item], predicted: Iterable[Item]) -> None:
        """Count one document's items; each gold item matches at most one prediction."""
        wanted, found = Counter(gold), Counter(predicted)
        for total, items in zip(
            (self.gold, self.predicted, self.correct), (wanted, found, wanted & found), strict=True
        ):
            total.update(label for label, _ in items.elements())

    def micro(self) -> Metrics:
        return rates(self.correct.total(), self.predicted.total(), self.gold.total())

    def report(self) -> Metrics:
        """The micro scores, their means over the gold and predicted labels, and each label's."""
        labels = {
            label: rates(self.correct[label], self.predicted[label], self.gold[label])
            for label in sorted(self.gold.keys() | self.predicted.keys())
        }
        macro = {
            f"macro_{rate}": fmean([scores[rate] for scores in labels.values()] or [0])
            for rate in ("precision", "recall", "f1")
        }
        return self.micro() | macro | {"labels": labels}


def rates(correct: Any, predicted: Any, gold: Any) -> Metrics:
    """Of three counts, or of three arrays of counts. A rate of nothing is 0."""
    return {
        "precision": 100 * correct / (predicted + (predicted == 0)),
        "recall": 100 * correct / (gold + (gold == 0)),
        "f1": 200 * correct / (predicted + gold + (predicted + gold == 0)),
        "gold": gold,
        "predicted": predicted,
    }
