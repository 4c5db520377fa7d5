"""Run folders to the figures of a comparison."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from relweave.scoring.counts import Metrics
from relweave.study.comparison.baselines import choose_baselines
from relweave.study.comparison.groups import Group, group_runs
from relweave.study.comparison.measures import Measure, choose_measure, choose_split
from relweave.study.comparison.rescoring import DISTANCES, rescore, shared_gold
from relweave.study.comparison.runs import Run, find_runs
from relweave.study.comparison.significance import Difference, bootstrap, corrected, difference


class Spread(NamedTuple):
    """The mean over seeds, and the sample deviation where there are several."""

    mean: float
    deviation: float | None


def spread(values: Iterable[float | None]) -> Spread | None:
    known = [value for value in values if value is not None]
    return Spread(fmean(known), stdev(known) if known[1:] else None) if known else None


@dataclass(frozen=True)
class Breakdown:
    """Each part's gold items, and each group's F1 on it."""

    gold: dict[str, int]
    f1: dict[Group, dict[str, Spread]]


@dataclass(frozen=True)
class Comparison:
    """`against` and `differences` have the groups that are no baseline."""

    split: str
    measure: Measure
    documents: int
    groups: list[Group]
    against: dict[Group, Group]
    differences: dict[Group, Difference]
    breakdowns: dict[str, Breakdown]

    def scores(self, group: Group, measure: Measure | None = None) -> list[float]:
        found = ((measure or self.measure).of(run, self.split) for run in group.runs)
        return [score for score in found if score is not None]


def compare_runs(
    paths: Iterable[Path],
    *,
    baseline: str | None = None,
    split: str | None = None,
    measure: str | None = None,
) -> Comparison:
    found = find_runs(paths)
    split = choose_split(found, split)
    # The wrong data is a likelier mistake than the measures that come with it, so it shows first.
    gold = shared_gold(found, split)
    chosen = choose_measure(found, split, measure)
    groups = group_runs(found)
    against = choose_baselines(groups, baseline)
    rescored = {run: rescore(run, gold, split, chosen) for group in groups for run in group.runs}

    differences = []
    if against:
        scores = bootstrap([each.counts for each in rescored.values()], chosen.rate)
        rows = {run: row for row, run in enumerate(rescored)}
        own = {group: scores[[rows[run] for run in group.runs]] for group in groups}
        differences = [difference(own[g], own[base], len(gold)) for g, base in against.items()]

    labels = {run: run.metrics[split][chosen.score]["labels"] for run in rescored}
    names = sorted({label for parts in labels.values() for label in parts})
    distances = {run: each.distances for run, each in rescored.items()}
    breakdowns = {
        "label": _breakdown(groups, labels, names),
        "distance": _breakdown(groups, distances, list(DISTANCES)),
    }
    return Comparison(
        split,
        chosen,
        len(gold),
        groups,
        against,
        dict(zip(against, corrected(differences), strict=True)),
        {name: each for name, each in breakdowns.items() if each.gold},
    )


def _breakdown(
    groups: Sequence[Group], parts: Mapping[Run, Mapping[str, Metrics]], order: Sequence[str]
) -> Breakdown:
    """A part without gold has an F1 of 0 whatever is predicted, and is left out."""
    counts = {p: max(own.get(p, {}).get("gold", 0) for own in parts.values()) for p in order}
    gold = {part: count for part, count in counts.items() if count}
    f1: dict[Group, dict[str, Spread]] = {group: {} for group in groups}
    for group in groups:
        for part in gold:
            if each := spread(parts[run].get(part, {}).get("f1", 0) for run in group.runs):
                f1[group][part] = each
    return Breakdown(gold, f1)
