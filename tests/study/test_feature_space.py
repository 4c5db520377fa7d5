import csv
import shlex
import shutil
from collections import Counter

import pytest

from relweave.errors import ConfigError
from relweave.relations.sparse.features import Extraction
from relweave.study.cells import LinearCells
from relweave.study.feature_space import run_study
from relweave.study.search import Rates, best, search
from tests.support import SMALL, compose, run_command, run_training

TABLES = ("subspaces", "combinations", "pruning")


def study(out, *overrides):
    return run_study(compose("experiment=feature_space", f"out={out}", *overrides))


def rows(folder):
    return [
        row
        for name in TABLES
        for row in csv.DictReader((folder / f"{name}.csv").read_text().splitlines())
    ]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    out = tmp_path_factory.mktemp("study") / "out"
    result = run_command("train", "experiment=feature_space", f"out={out}", check=True)
    assert result.stdout == (out / "report.md").read_text()
    return out


def test_the_search_retraces_the_paper_given_its_findings():
    gains = {"entity": 0, "unigram": 3, "bigram": 8, "trigram": 8, "productions": 7}

    def score(setting):
        orders = dict(setting.features)
        total = max(gains[order] for order in orders.values()) + (orders.get("syn") == "trigram")
        total += ({"seq", "syn"} == orders.keys()) + sum(
            -1 if h == "h3" else 1 for h in setting.pruning
        )
        return Rates(0, 0, total)

    steps = search(score, productions=True)
    assert [step.column for step in steps if step.table == "pruning"] == [
        "none",
        "+h1",
        "+h2",
        "+h3",
        "+h4",
    ]
    assert best(steps).setting.overrides() == (
        "graphs=seq_syn features.seq=bigram features.syn=trigram 'pruning=[h1,h2,h4]'"
    )


def test_the_three_tables_in_every_form(finished):
    found = rows(finished)
    assert Counter(row["classifier"] for row in found) == {"maxent": 22, "svm": 22}
    texts = {
        s: "".join((finished / f"{name}.{s}").read_text() for name in TABLES) for s in ("md", "tex")
    }
    for row in found:
        cell = " / ".join(f"{float(row[rate]):.1f}" for rate in Rates._fields)
        assert all(cell in text for text in texts.values())
    assert texts["tex"].count(r"\begin{tabular}") == 3
    assert (finished / "feature_space.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("index", [8, -1])
def test_a_cell_is_what_a_run_with_its_overrides_scores(finished, tmp_path, index):
    row = rows(finished)[index]
    setting = (f"classifier={row['classifier']}", *shlex.split(row["overrides"]))
    run = run_training(tmp_path / "run", "task=relations", *setting)
    assert run.metrics["dev"]["relation"]["f1"] == float(row["f1"])


def test_it_resumes_and_computes_each_block_once(tmp_path, monkeypatch):
    cells, blocks, limit = [], Counter(), [7]
    predict, extract = LinearCells.predict, Extraction.__call__

    def interrupted(self, *cell):
        if len(cells) == limit[0]:
            raise KeyboardInterrupt
        cells.append(cell)
        return predict(self, *cell)

    monkeypatch.setattr(LinearCells, "predict", interrupted)
    monkeypatch.setattr(
        Extraction, "__call__", lambda self, b: blocks.update([b]) or extract(self, b)
    )
    with pytest.raises(KeyboardInterrupt):
        study(tmp_path / "out", "folds=2")
    limit[0] = None
    blocks.clear()
    study(tmp_path / "out", "folds=2")
    assert len(cells) == len(set(cells)) == 2 * 19
    assert set(blocks.values()) == {1}
    assert rows(tmp_path / "out") == rows(study(tmp_path / "unbroken", "folds=2"))


def test_the_gnn_joins_the_same_tables(finished, tmp_path):
    out = shutil.copytree(finished, tmp_path / "out")
    study(out, "classifier=gnn", "trainer.max_epochs=2", *SMALL)
    found = rows(out)
    assert [row for row in found if row["classifier"] != "gnn"] == rows(finished)
    scores = [float(row["f1"]) for row in found if row["classifier"] == "gnn"]
    assert len(scores) == 21
    assert len(set(scores)) > 3
    assert "kind: embedding" in (out / "config.yaml").read_text()


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("folds=3", "other documents, folds or measure"),
        ("classifier.cost=9", "other settings for classifier"),
        ("classifier=tree_kernel", "maxent, svm, gnn"),
        ("graphs=seq", "chooses graphs itself"),
        ("task=joint", "task=relations"),
        ("data.train_on_dev=true", "folds=5"),
    ],
)
def test_it_refuses_what_would_spoil_the_tables(finished, override, cause):
    before = (finished / "study.json").read_bytes()
    with pytest.raises(ConfigError, match=cause):
        study(finished, override)
    assert (finished / "study.json").read_bytes() == before
