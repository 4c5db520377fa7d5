"""A run's predictions scored again, document by document."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from math import isclose
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from relweave.corpora.jsonl import read_documents
from relweave.document import Document
from relweave.errors import InputError, located
from relweave.files import file_bytes, read_text
from relweave.scoring.counts import Item, Metrics, rates
from relweave.scoring.extraction import argument_spans, scored_items
from relweave.study.comparison.measures import Measure
from relweave.study.comparison.runs import Run, named
from relweave.training.folder import split_file

DISTANCES = {"0": 0, "1-2": 2, "3-5": 5, "6-10": 10, "11-20": 20, "21+": float("inf")}
"""Each band's name, and the most words that it has between the arguments."""
_WORD = re.compile(r"\w\S*")


@dataclass(frozen=True)
class Counts:
    """A run's correct, predicted and gold items, as `[3 * labels, documents]`."""

    matrix: csr_array

    @property
    def documents(self) -> int:
        return self.matrix.shape[1]

    def score(self, rate: str, weights: np.ndarray) -> np.ndarray:
        """The rate in each sample, where `[documents, samples]` says how often each is drawn."""
        totals = (self.matrix @ weights).astype(float).reshape(3, -1, weights.shape[1])
        if not rate.startswith("macro_"):
            return rates(*totals.sum(axis=1))[rate]
        present = np.count_nonzero(totals.sum(axis=0), axis=0)
        return rates(*totals)[rate.removeprefix("macro_")].sum(axis=0) / np.maximum(present, 1)


@dataclass(frozen=True)
class Rescored:
    """`distances` has the micro rates in each band; for entities there are none."""

    counts: Counts
    distances: dict[str, Metrics]


def shared_gold(runs: Sequence[Run], split: str) -> list[Document]:
    """The documents on which all the runs were scored. Runs on different ones are refused."""
    read: dict[bytes, tuple[str, list[Document]]] = {}
    sharing: dict[tuple[str, frozenset[str]], list[Run]] = {}
    related = all("relation" in run.metrics[split] for run in runs)
    for run in runs:
        path = _file(run, split, "gold")
        if (digest := sha256(file_bytes(path)).digest()) not in read:
            gold = _documents(path)
            read[digest] = (_annotations(gold), gold)
        # Without relations from every run, it is the entities that are compared.
        symmetric = run.symmetric if related else frozenset()
        sharing.setdefault((read[digest][0], symmetric), []).append(run)
    if len(sharing) > 1:
        differing = len({annotations for annotations, _ in sharing}) > 1
        what = f"{split} data" if differing else "symmetric labels"
        sides = "".join(f"\n  {number}: {named(s)}" for number, s in enumerate(sharing.values(), 1))
        raise InputError(
            f"Runs with different {what} cannot be pooled. Compare each of these sets alone:{sides}"
        )
    return gold


def rescore(run: Run, gold: Sequence[Document], split: str, measure: Measure) -> Rescored:
    path, symmetric = _file(run, split, "predictions"), run.symmetric
    predicted = _documents(path)
    if [document.text for document in predicted] != [document.text for document in gold]:
        raise InputError(f"{path} does not have the gold's {len(gold)} documents, in order.")
    labels: dict[str, int] = {}
    entries = []
    bands: Counter[tuple[int, str]] = Counter()
    for index, (document, prediction) in enumerate(zip(gold, predicted, strict=True)):
        wanted, found = scored_items(document, prediction, measure.score, symmetric)
        for side, items in enumerate((wanted & found, found, wanted)):
            for item in items:
                entries.append((side, labels.setdefault(item[0], len(labels)), index))
                if measure.score != "entity":
                    bands[side, _band(document.text, item)] += 1
    sides, rows, columns = np.array(entries, dtype=int).reshape(-1, 3).T
    ones, height = np.ones(len(entries), dtype=np.float32), max(len(labels), 1)
    counts = Counts(csr_array((ones, (sides * height + rows, columns)), (3 * height, len(gold))))
    again, stated = counts.score(measure.rate, np.ones((len(gold), 1)))[0], measure.of(run, split)
    if stated is None or not isclose(again, stated, abs_tol=1e-6):
        raise InputError(
            f"{path} has a {measure} of {again}, but metrics.json says {stated}. One of the "
            "run's files has changed since; train it again, or leave it out."
        )
    used = (band for band in DISTANCES if bands[1, band] or bands[2, band])
    return Rescored(counts, {b: rates(bands[0, b], bands[1, b], bands[2, b]) for b in used})


@lru_cache(maxsize=1 << 16)  # The gold's relations come again in every run.
def _band(text: str, relation: Item) -> str:
    (_, start), (end, _) = argument_spans(relation)
    words = len(_WORD.findall(text[start:end]))
    return next(band for band, most in DISTANCES.items() if words <= most)


def _file(run: Run, split: str, name: str) -> Path:
    path = split_file(run.folder, split, name)
    if not path.is_file():
        raise InputError(f"{path} is missing. Train the run again, or leave it out.")
    return path


def _documents(path: Path) -> list[Document]:
    text = read_text(path)
    with located(path):
        if documents := list(read_documents(text)):
            return documents
        raise InputError("it has no documents.")


def _annotations(gold: Sequence[Document]) -> str:
    """All that a score depends on, so that ids, trees and other notes may differ."""
    return repr(
        [
            (
                each.text,
                each.covers,
                [(m.start, m.end, m.label, m.named, m.alternatives) for m in each.mentions],
                [(r.head, r.tail, r.label) for r in each.relations],
            )
            for each in gold
        ]
    )
