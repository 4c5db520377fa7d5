"""The split and the score on which runs are compared."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from relweave.errors import ConfigError, InputError, require_choice
from relweave.scoring.extraction import LABELLED
from relweave.study.comparison.runs import Run, named

log = logging.getLogger(__name__)

SPLITS = ("test", "dev")
RATES = ("f1", "precision", "recall", "macro_f1", "macro_precision", "macro_recall")


class Measure(NamedTuple):
    """Its two keys in `metrics.json`, as in `relation` and `macro_f1`."""

    score: str
    rate: str

    def __str__(self) -> str:
        return f"{self.score} {self.rate}".replace("_", " ").replace("f1", "F1")

    def of(self, run: Run, split: str) -> float | None:
        return run.metrics[split].get(self.score, {}).get(self.rate)


def choose_split(runs: Sequence[Run], wanted: str | None) -> str:
    """Test unless another is wanted; but dev where only that is what all runs have."""
    lacking = {split: [run for run in runs if not run.metrics.get(split)] for split in SPLITS}
    if wanted is None and lacking["test"] and not lacking["dev"]:
        log.warning("Comparing on dev, as there are no test scores in %s.", named(lacking["test"]))
        return "dev"
    split = "test" if wanted is None else wanted
    require_choice("--split", split, SPLITS)
    if lacking[split]:
        remedy = next((f"Give --split {s}" for s in SPLITS if not lacking[s]), "Leave them out")
        raise InputError(f"There are no {split} scores in {named(lacking[split])}. {remedy}.")
    return split


def choose_measure(runs: Sequence[Run], split: str, wanted: str | None) -> Measure:
    """`wanted` is a score, a rate, or `score.rate`. What it leaves open follows the runs."""
    score, rate = wanted if wanted in LABELLED else "", ""
    if wanted is not None and not score:
        score, _, rate = wanted.rpartition(".")
        if rate not in RATES or score not in ("", *LABELLED):
            raise ConfigError(
                f"--measure {wanted} is not known. Give a rate ({', '.join(RATES)}), a score "
                f"({', '.join(LABELLED)}), or both, as in entity.f1."
            )
    lacking = {name: [run for run in runs if name not in run.metrics[split]] for name in LABELLED}
    score = score or ("entity" if lacking["relation"] and not lacking["entity"] else "relation")
    if lacking[score]:
        raise InputError(
            f"There is no {score} score in {named(lacking[score])}. Leave them out, or choose "
            "another --measure."
        )
    own = sorted({run.config["data"].get("measure", "f1") for run in runs})
    if not rate and len(own) > 1:
        raise ConfigError(f"The runs have data.measure={' and '.join(own)}. Choose a --measure.")
    return Measure(score, rate or own[0])
