"""Cross-validation by document."""

import logging
import random
from statistics import fmean, stdev
from typing import Any, NamedTuple

from relweave.document import Document
from relweave.errors import ConfigError
from relweave.scoring.counts import Metrics
from relweave.training.task import Task

log = logging.getLogger(__name__)


class Split(NamedTuple):
    """Which documents to train on and which to hold out, each in ascending order."""

    train: list[int]
    held: list[int]


def make_folds(documents: int, folds: int) -> list[Split]:
    """The same folds for every seed and model, so that runs can be compared."""
    if folds > documents:
        raise ConfigError(f"folds={folds} needs as many documents, and there are {documents}.")
    fold_of = random.Random(0).sample([index % folds for index in range(documents)], documents)
    return [
        Split(*([i for i, own in enumerate(fold_of) if (own == fold) == held] for held in (0, 1)))
        for fold in range(folds)
    ]


def held_out(
    task: Task[Any], documents: list[Document], splits: list[Split]
) -> dict[int, Document]:
    """Each held-out document as predicted by a model that was trained without it."""
    predicted: dict[int, Document] = {}
    for number, split in enumerate(splits, 1):
        log.info("Fold %d of %d", number, len(splits))
        model, _ = task.train([documents[index] for index in split.train])
        found = task.predict(model, [documents[index] for index in split.held])
        predicted.update(zip(split.held, found, strict=True))
    return predicted


def cross_validate(
    task: Task[Any], documents: list[Document], splits: list[Split]
) -> tuple[Metrics, list[Document]]:
    """The scores of all held-out predictions together, under `test`, and those of each fold."""
    by_index = held_out(task, documents, splits)
    predicted = [by_index[index] for index in range(len(documents))]
    each = [
        task.score(*([side[index] for index in split.held] for side in (documents, predicted)))
        for split in splits
    ]
    headlines = [task.headline(metrics) for metrics in each]
    summary = {"mean": fmean(headlines), "deviation": stdev(headlines), "folds": each}
    return {"test": task.score(documents, predicted), "cross_validation": summary}, predicted
