import csv

import pytest
from optuna.distributions import CategoricalDistribution, FloatDistribution

from relweave.errors import ConfigError, ModelError
from relweave.study.sweep import Sweep
from tests.support import compose

TINY = ("encoder=embedding", "task=entities", "trainer.max_epochs=4", "trainer.batch_size=32")
BRISK = ("trainer.learning_rate=0.03", "encoder.learning_rate=0.01")


def search(folder, space, *overrides):
    def settings(chosen):
        return compose(*TINY, *BRISK, *overrides, *chosen)

    sweep = Sweep(folder, settings([]), space, settings)
    sweep.begin()
    sweep.work()
    outcome = sweep.conclude(lambda best: None)
    with (folder / "trials.csv").open(encoding="utf-8") as stream:
        return outcome, list(csv.DictReader(stream))


def test_weak_trials_are_pruned_and_failed_ones_do_not_end_the_sweep(tmp_path):
    space = {
        "encoder.learning_rate": FloatDistribution(1e-4, 0.1, log=True),
        "trainer.warmup": CategoricalDistribution(["-1", "0", "0.1", "0.2"]),
    }
    (first, best), trials = search(tmp_path, space, "sweep.trials=12")
    complete, pruned, failed = (
        [trial for trial in trials if trial["state"] == state]
        for state in ("complete", "pruned", "failed")
    )
    assert len(complete + pruned + failed) == 12
    assert {trial["trainer.warmup"] for trial in failed} == {"'-1"}
    assert first == float(trials[0]["dev"])
    assert best.score == max(float(trial["dev"]) for trial in complete)
    assert pruned
    for trial in complete + pruned:
        with (tmp_path / f"trials/{trial['trial']}/logs/version_0/metrics.csv").open() as stream:
            epochs = sum(bool(row["epoch"]) for row in csv.DictReader(stream))
        assert (epochs < 4) == (trial in pruned)

    assert search(tmp_path, space, "sweep.trials=13")[1][:12] == trials
    with pytest.raises(ConfigError, match="differs in seed"):
        search(tmp_path, space, "seed=2")


def test_a_space_in_which_nothing_makes_sense_is_refused(tmp_path):
    with pytest.raises(ConfigError, match=r"does not fit.*whole number"):
        search(tmp_path, {"gnn.layers": FloatDistribution(1, 3)})


def test_a_trial_that_kills_its_process_is_tried_twice_and_no_more(tmp_path, monkeypatch):
    def score(config, folder, watch):
        if config["seed"] == 2:
            raise KeyboardInterrupt
        return config["seed"]

    monkeypatch.setattr("relweave.study.sweep.score_on_dev", score)
    arguments = (tmp_path, {"seed": CategoricalDistribution(["2"])}, "sweep.trials=2")
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            search(*arguments)
    with pytest.raises(ModelError, match="The trials failed"):
        search(*arguments)
    states = [line.split(",")[1] for line in (tmp_path / "trials.csv").read_text().splitlines()]
    assert states[1:] == ["complete", "interrupted", "failed"]


def test_a_spreadsheet_runs_nothing_in_the_table_of_trials(tmp_path, monkeypatch):
    monkeypatch.setattr("relweave.study.sweep.score_on_dev", lambda config, folder, watch: -1.5)
    space = {"+note": CategoricalDistribution(["@SUM"])}
    _, (_, searched) = search(tmp_path, space, "sweep.trials=2")
    assert searched["'+note"] == "'@SUM"
    assert searched["dev"] == "-1.5"


def test_a_folder_that_holds_something_else_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ConfigError, match="already exists"):
        search(tmp_path, {"seed": CategoricalDistribution(["1"])})


@pytest.mark.parametrize(
    ("name", "needed"),
    [
        ("gnn", []),
        ("transformer", []),
        ("bilstm", ["encoder=bilstm"]),
        ("sparse", ["classifier=svm"]),
    ],
)
def test_each_space_gives_settings_that_are_accepted(name, needed):
    from optuna import create_study
    from optuna.samplers import RandomSampler

    from relweave.cli.sweep import _space
    from relweave.training.config import check

    space = _space(compose(f"sweep={name}", *needed), [])
    chosen = create_study(sampler=RandomSampler(0)).ask(space).params
    assert len(chosen) > 3
    check(compose(*needed, *(f"{key}={value}" for key, value in chosen.items())))
