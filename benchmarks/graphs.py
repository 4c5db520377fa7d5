"""Which graph, which layer and what depth help: the grid of docs/which-graph.md, and its tables.

    python benchmarks/graphs.py train [--corpora ...] [--encoders ...] [--varied ...]
    python benchmarks/graphs.py tables

Training resumes, and any part can run alone. The tables have the cells that are finished.
"""

import argparse
import subprocess
import sys
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from relweave.cli.train import job_name
from relweave.study.comparison.rescoring import DISTANCES
from relweave.study.comparison.results import compare_runs, spread
from relweave.training.folder import METRICS

BATCH_SIZES = {"conll04": 8, "semeval": 32}
ENCODERS = ["embedding", "bilstm", "minilm"]
SEEDS = ["1", "2", "3"]
UNVARIED = {"graphs": "all", "gnn": "rgcn", "gnn.layers": "2"}
# The first value of each is the baseline.
VARIED = {
    "graphs": ["none", "seq", "syn", "dep", "all"],
    "gnn": ["rgcn", "gcn", "gat", "gin", "sage", "transformer"],
    "gnn.layers": ["2", "1", "3"],
}
ALL, TENTH = "1.0", "0.1"
WITHOUT_SYN, ENDS = ["none", "seq", "dep", "all"], ["none", "all"]
# The cells. To save hours, the dearer encoders have fewer graphs, and layers and depths are
# compared where the GNN does all of the work.
GRID = {
    ("graphs", "conll04", "embedding", ALL): VARIED["graphs"],
    ("graphs", "conll04", "embedding", TENTH): VARIED["graphs"],
    ("graphs", "conll04", "bilstm", TENTH): ENDS,
    ("graphs", "conll04", "minilm", ALL): ENDS,
    ("graphs", "conll04", "minilm", TENTH): WITHOUT_SYN,
    ("graphs", "semeval", "embedding", ALL): VARIED["graphs"],
    ("graphs", "semeval", "embedding", TENTH): VARIED["graphs"],
    ("graphs", "semeval", "bilstm", ALL): WITHOUT_SYN,
    ("graphs", "semeval", "bilstm", TENTH): VARIED["graphs"],
    ("graphs", "semeval", "minilm", TENTH): ENDS,
    ("gnn", "conll04", "embedding", ALL): VARIED["gnn"],
    ("gnn", "semeval", "embedding", ALL): VARIED["gnn"],
    ("gnn.layers", "semeval", "embedding", ALL): VARIED["gnn.layers"],
}


class Row(NamedTuple):
    """The runs that differ only in one key and in their seed."""

    key: str
    corpus: str
    encoder: str
    share: str

    def values(self):
        return GRID[self]

    def overrides(self, value, seed):
        settings = {
            "task": "relations",
            "data": self.corpus,
            "trainer.batch_size": BATCH_SIZES[self.corpus],
            "encoder": self.encoder,
            **UNVARIED,
            "data.train_share": self.share,
            self.key: value,
            "seed": seed,
        }
        return [f"{key}={each}" for key, each in settings.items()]

    def train(self, out):
        grid = self.overrides(",".join(self.values()), ",".join(SEEDS))
        command = [sys.executable, "-m", "relweave", "train", "-m", *grid]
        subprocess.run([*command, f"out={out / self.corpus}"], check=True)

    def compare(self, out):
        """Of the values whose seeds have all finished, if the baseline and another have."""
        finished = {}
        for value in self.values():
            folders = [out / self.corpus / job_name(self.overrides(value, seed)) for seed in SEEDS]
            if all((folder / METRICS).is_file() for folder in folders):
                finished[value] = folders
        if self.values()[0] not in finished or len(finished) < 2:
            return None
        split = "test" if self.key == "graphs" else "dev"  # The others choose a default.
        return compare_runs([*chain(*finished.values())], split=split)


def rows(key, corpora, encoders):
    for row in map(Row._make, GRID):
        if row.key == key and row.corpus in corpora and row.encoder in encoders:
            yield row


def scores(row, comparison):
    cells = dict.fromkeys(VARIED[row.key], "")
    for group in comparison.groups:
        mean, deviation = spread(comparison.scores(group))
        difference = comparison.differences.get(group)
        mark = "**" if difference and difference.significant else ""
        cells[group.value(row.key)] = f"{mark}{mean:.1f}{mark} ± {deviation:.1f}"
    return cells.values()


def gains_by_distance(_, comparison):
    """Of the union over no graph."""
    f1 = comparison.breakdowns["distance"].f1
    by_graphs = {group.value("graphs"): f1[group] for group in comparison.groups}
    without, union = by_graphs["none"], by_graphs.get("all", {})
    for band in DISTANCES:
        yield f"{union[band].mean - without[band].mean:+.1f}" if band in union else ""


def print_table(title, columns, comparisons, cells):
    print(f"\n{title}\n\n| Corpus | Encoder | Share | {' | '.join(columns)} |")
    print("|---|---|--:|" + "--:|" * len(columns))
    for row, comparison in comparisons.items():
        print(f"| {' | '.join([row.corpus, row.encoder, row.share, *cells(row, comparison)])} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("action", choices=["train", "tables"])
    parser.add_argument("--out", type=Path, default=Path("runs/graphs"))
    for name, choices in (("corpora", BATCH_SIZES), ("encoders", ENCODERS), ("varied", VARIED)):
        parser.add_argument(f"--{name}", nargs="+", choices=choices, default=list(choices))
    options = parser.parse_args()
    for key in options.varied:
        wanted = list(rows(key, options.corpora, options.encoders))
        if options.action == "train":
            for row in wanted:
                row.train(options.out)
            continue
        finished = {row: found for row in wanted if (found := row.compare(options.out))}
        print_table(key, VARIED[key], finished, scores)
        if key == "graphs":
            print_table("all less none, by distance", DISTANCES, finished, gains_by_distance)


if __name__ == "__main__":
    main()
