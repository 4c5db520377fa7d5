import shutil
from copy import deepcopy

import pytest

from relweave.errors import RelweaveError
from relweave.study.comparison.results import compare_runs
from tests.study.comparison.folders import CONFIG, corpus, document, write_run


def labels(folder):
    return [group.label for group in compare_runs([folder]).groups]


@pytest.fixture
def grid(tmp_path):
    jobs = [(kind, graphs) for kind in ("gcn", "gat") for graphs in ([], ["seq", "dep"])]
    for job, (kind, graphs) in enumerate(jobs, 8):
        write_run(tmp_path / str(job), gnn={"kind": kind}, graphs=graphs)
    return tmp_path


def test_labels_read_as_overrides_without_a_record_of_them(grid):
    assert labels(grid) == [
        f"gnn={kind} graphs={graphs}" for kind in ("gcn", "gat") for graphs in ("none", "seq_dep")
    ]


def test_labels_keep_what_was_typed_and_leave_out_what_follows_from_it(tmp_path):
    def write(name, encoder, rate, *overrides):
        record = {"choices": {"encoder": name, "logger": name}, "overrides": [*overrides, "seed=1"]}
        trainer = {"learning_rate": rate, "workers": len(overrides)}
        write_run(tmp_path / f"{name}{rate}", encoder=encoder, trainer=trainer, record=record)

    bert, lstm = {"kind": "transformer", "name": "hub/bert", "rate": 1}, {"kind": "rnn", "rate": 2}
    write("bert", bert, 0.0002, "encoder=bert", "trainer.learning_rate=2e-4")
    write("bilstm", lstm, 0.001, "encoder=bilstm")
    assert labels(tmp_path) == [
        "encoder=bert trainer.learning_rate=2e-4",
        "encoder=bilstm trainer.learning_rate=0.001",
    ]
    (baseline,) = compare_runs([tmp_path], baseline="trainer.learning_rate=1e-3").against.values()
    assert "bilstm" in baseline.label


def test_labels_spell_a_grids_constants_as_yaml_does(tmp_path):
    for index, value in enumerate([True, False, None]):
        record = {"overrides": [f"gnn.positions={value}"]}
        write_run(tmp_path / str(index), gnn={"positions": value}, record=record)
    assert labels(tmp_path) == [f"gnn.positions={each}" for each in ("true", "false", "null")]


def test_a_changed_recipe_or_training_file_makes_another_group(tmp_path):
    for name, (width, train) in {"a": (1, "aaa"), "b": (2, "aaa"), "c": (2, "bbb")}.items():
        record = {"choices": {"experiment": "mine"}, "data": {"train": train}}
        write_run(tmp_path / name, gnn={"width": width}, record=record)
    assert labels(tmp_path) == [
        "gnn.width=1",
        "gnn.width=2 training_data=aaa",
        "gnn.width=2 training_data=bbb",
    ]


def test_copies_are_one_seed_and_what_is_left_out_is_named(tmp_path, caplog):
    write_run(tmp_path / "deep/a")
    write_run(tmp_path / "deep/b", seed=2, resume=True, logger={"kind": "wandb"})
    shutil.copytree(tmp_path / "deep/a", tmp_path / "twin")
    write_run(tmp_path / "parser", task="syntax")
    for folder in ("killed/checkpoints", "begun/logs/version_0", "notes"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "config.yaml").write_text("space: []")
    (tmp_path / "deep/loop").symlink_to(tmp_path)
    (group,) = compare_runs([tmp_path, tmp_path / "deep/a"]).groups
    assert [run.seed for run in group.runs] == [1, 2]
    assert all(
        str(tmp_path / name) in caplog.text for name in ("twin", "killed", "begun", "parser")
    )
    assert "notes" not in caplog.text


def test_baselines(grid):
    def pairs(baseline):
        against = compare_runs([grid], baseline=baseline).against
        return {int(g.runs[0].folder.name): int(b.runs[0].folder.name) for g, b in against.items()}

    assert pairs(None) == {9: 8, 10: 8, 11: 8}
    assert pairs("graphs=none") == pairs("graphs=[]") == {9: 8, 11: 10}
    assert pairs("graphs=none gnn=gat") == pairs(str(grid / "10")) == {8: 10, 9: 10, 11: 10}
    for baseline, message in (("gnn=gin", "no group.*gnn=gat"), ("task=joint", "several")):
        with pytest.raises(RelweaveError, match=message):
            pairs(baseline)


def test_breakdowns_count_a_wrong_relation_at_its_own_distance(tmp_path):
    gold = [document(gap, label) for gap, label in [(0, "a"), (2, "a"), (3, "b"), (21, "b")]]
    predicted = deepcopy(gold)
    predicted[1].relations[0].label = "b"
    predicted[3].mentions[1].start -= 3 * 19  # Two words from the other argument.
    predicted[1].relations += gold[1].relations
    write_run(tmp_path / "a", gold=gold, predicted=predicted)
    found = compare_runs([tmp_path]).breakdowns
    f1 = {p: f.mean for each in found.values() for own in each.f1.values() for p, f in own.items()}
    assert f1 == {"a": 100, "b": 40, "0": 100, "1-2": 50, "3-5": 100, "21+": 0}
    assert found["distance"].gold == {"0": 1, "1-2": 1, "3-5": 1, "21+": 1}


def test_the_measure_follows_the_runs(tmp_path):
    write_run(tmp_path / "macro", data=CONFIG["data"] | {"measure": "macro_f1"})
    write_run(tmp_path / "tagger", task="entities")
    assert compare_runs([tmp_path / "macro"]).measure == ("relation", "macro_f1")
    assert compare_runs([tmp_path / "macro"], measure="entity").measure == ("entity", "macro_f1")
    both = compare_runs([tmp_path], measure="f1")
    assert (both.measure, list(both.breakdowns)) == (("entity", "f1"), ["label"])
    for measure, message in ((None, "Choose a --measure"), ("relation.f1", "tagger"), ("x", "f1")):
        with pytest.raises(RelweaveError, match=message):
            compare_runs([tmp_path], measure=measure)


def test_without_test_scores_dev_is_used_and_said(tmp_path, caplog):
    write_run(tmp_path / "a")
    write_run(tmp_path / "trial", seed=2, splits=["dev"])
    assert compare_runs([tmp_path]).split == "dev"
    assert "Comparing on dev" in caplog.text
    with pytest.raises(RelweaveError, match=r"no test scores in .*trial"):
        compare_runs([tmp_path], split="test")


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"gold": corpus(39)}, "test data"),
        ({"gold": corpus(labels=["leads", "knows"])}, "test data"),
        ({"record": {"symmetric": ["knows"]}}, "symmetric labels"),
    ],
)
def test_runs_on_different_data_are_refused(tmp_path, other, message):
    write_run(tmp_path / "first")
    write_run(tmp_path / "second", seed=2, **other)
    with pytest.raises(RelweaveError, match=f"(?s)different {message}.*first.*second"):
        compare_runs([tmp_path])


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("predictions.jsonl", lambda text: text.replace("knows", "other")),
        ("predictions.jsonl", lambda text: text.partition("\n")[2]),
        ("gold.jsonl", lambda text: ""),
        ("metrics.json", lambda text: text[:50]),
        ("config.yaml", lambda text: "[" + text),
    ],
)
def test_a_spoilt_file_is_named(tmp_path, name, spoil):
    write_run(tmp_path / "a")
    path = tmp_path / "a" / name
    path.write_text(spoil(path.read_text()))
    with pytest.raises(RelweaveError, match=name):
        compare_runs([tmp_path])
