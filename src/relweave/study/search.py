"""Jiang & Zhai's bottom-up search of the feature space (§4.4, §5.2 and §5.3)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

from relweave.graphs.builder import SUBSPACES

HEURISTICS = ("h1", "h2", "h3", "h4")


@dataclass(frozen=True)
class Setting:
    """Each selected subspace with its highest order, and the heuristics."""

    features: tuple[tuple[str, str], ...]
    pruning: tuple[str, ...] = ()

    def overrides(self) -> str:
        """The setting as train.py takes it."""
        names = [name for name, _ in self.features]
        words = [f"graphs={'all' if len(names) == len(SUBSPACES) else '_'.join(names)}"]
        words += [f"features.{name}={order}" for name, order in self.features]
        return " ".join([*words, f"'pruning=[{','.join(self.pruning)}]'"])


class Rates(NamedTuple):
    precision: float
    recall: float
    f1: float


class Step(NamedTuple):
    """A scored setting, and its place in one of the three tables."""

    table: str
    row: str
    column: str
    setting: Setting
    rates: Rates


def search(score: Callable[[Setting], Rates], *, productions: bool) -> list[Step]:
    """All the steps, in order. Of settings that tie, the simpler one is taken."""
    steps: list[Step] = []

    def step(table: str, row: str, column: str, setting: Setting) -> Step:
        steps.append(Step(table, row, column, setting, score(setting)))
        return steps[-1]

    chosen: list[tuple[str, str]] = []
    for name in SUBSPACES:
        orders = [
            "unigram",
            "bigram",
            "trigram",
            *["productions"] * (productions and name == "syn"),
        ]
        # Conjunctive entity features belong to no subspace, so every row starts from one cell.
        step("subspaces", name, "entity", Setting((("seq", "entity"),)))
        tried = [step("subspaces", name, order, Setting(((name, order),))) for order in orders]
        chosen += best(tried).setting.features

    combined = [
        step("combinations", "", "+".join(name for name, _ in features), Setting(features))
        for size in (2, 3)
        for features in combinations(chosen, size)
    ]

    # The heuristics cut the sequence and the constituency tree, so they start from both.
    start = best(
        [each for each in combined if {"seq", "syn"} <= dict(each.setting.features).keys()]
    )
    current = step("pruning", "", "none", start.setting)
    for name in HEURISTICS:
        pruned = replace(current.setting, pruning=(*current.setting.pruning, name))
        current = best([current, step("pruning", "", f"+{name}", pruned)])
    return steps


def best(steps: Sequence[Step]) -> Step:
    return max(steps, key=lambda step: step.rates.f1)
