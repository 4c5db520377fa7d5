import csv
import json

import pytest

from relweave.errors import ConfigError
from tests.support import SAMPLE, run_training

TINY = ("encoder=embedding", "task=entities", "trainer.max_epochs=2", "trainer.batch_size=32")


def test_a_run_logs_its_epochs_and_scores_and_records_what_it_was_made_of(tmp_path):
    run = run_training(tmp_path / "a", *TINY, "seed=7")
    with (run.folder / "logs/version_0/metrics.csv").open() as stream:
        rows = list(csv.DictReader(stream))
    losses = [epoch["loss"] for epoch in run.metrics["training"]["epochs"]]
    assert [float(row["loss"]) for row in rows if row["epoch"]] == losses
    assert float(rows[-1]["test/entity/f1"]) == run.metrics["test"]["entity"]["f1"]

    data = (f"data.{a}={SAMPLE / b}.jsonl" for a, b in [("train", "train"), ("test", "dev")])
    other = run_training(tmp_path / "b", *TINY, "data=files", *data, "data.dev_share=0")
    first, second = (json.loads((r.folder / "run.json").read_text()) for r in (run, other))
    assert first["seed"] == 7
    assert first["versions"]["torch"].startswith("2.")
    assert first["data"]["train"] == second["data"]["train"]
    assert first["data"]["test"] != second["data"]["test"] == first["data"]["dev"]


def test_a_finished_run_stands_only_for_its_own_settings_and_documents(tmp_path):
    (train := tmp_path / "train.jsonl").write_bytes((SAMPLE / "train.jsonl").read_bytes())
    data = ("data=files", f"data.train={train}", f"data.test={SAMPLE / 'test.jsonl'}")
    settings = (tmp_path / "run", *TINY, *data, "resume=true")
    unscored = run_training(*settings, "score_test=false")
    assert "test" not in unscored.metrics
    scored = run_training(*settings)
    assert scored.metrics["training"] == unscored.metrics["training"]
    assert len(scored.predictions) == 5
    with pytest.raises(ConfigError, match=r"differs in trainer\.warmup"):
        run_training(*settings, "trainer.warmup=0.3")
    train.write_text("".join(train.read_text().splitlines(keepends=True)[1:]))
    with pytest.raises(ConfigError, match="differs in the content of train"):
        run_training(*settings)


def test_tensorboard_reads_the_curve_of_each_fold(tmp_path):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    run_training(tmp_path, *TINY, "logger=tensorboard", "folds=2")
    events = EventAccumulator(str(tmp_path / "logs/tensorboard/version_0")).Reload()
    steps = [event.step for event in events.Scalars("loss")]
    assert steps == sorted(set(steps))
    assert len(steps) == 6


def test_mlflow_holds_the_settings_and_the_scores(tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
    monkeypatch.chdir(tmp_path)
    from mlflow import MlflowClient

    uri = f"sqlite:///{tmp_path}/runs.db"
    run = run_training(tmp_path / "run", *TINY, "logger=mlflow", f"logger.uri='{uri}'")
    client = MlflowClient(uri)
    (logged,) = client.search_runs([client.get_experiment_by_name("relweave").experiment_id])
    assert logged.info.status == "FINISHED"
    assert logged.data.params["encoder/kind"] == "embedding"
    assert logged.data.metrics["test/entity/f1"] == run.metrics["test"]["entity"]["f1"]


def test_each_run_is_a_run_of_its_own_in_weights_and_biases(tmp_path, monkeypatch):
    monkeypatch.setenv("WANDB_ERROR_REPORTING", "false")
    monkeypatch.setenv("WANDB_MODE", "offline")
    for name in "ab":
        run_training(tmp_path / name, *TINY, "logger=wandb", "logger.offline=true")
        (history,) = (tmp_path / name).glob("logs/wandb/offline-run-*/*.wandb")
        assert b"test/entity/f1" in history.read_bytes()


def test_a_finished_run_does_not_stand_for_a_start_that_was_trained_again(tmp_path):
    run_training(tmp_path / "base", *TINY)
    settings = (tmp_path / "run", f"init={tmp_path}/base", "trainer.max_epochs=1", "resume=true")
    run_training(*settings, "task=entities")
    run_training(tmp_path / "base", *TINY, "seed=2", "overwrite=true")
    with pytest.raises(ConfigError, match="differs in the content of init"):
        run_training(*settings, "task=entities")
