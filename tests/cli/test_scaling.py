"""Grids, sweeps and several processes, through the real command and the real engines."""

import csv
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
import yaml

import relweave
from relweave.cli.train import job_name
from tests.support import SAMPLE, compose, run_command, save_documents

TINY = ("encoder=embedding", "graphs=seq", "syntax=none", "gnn.width=16", "trainer.max_epochs=2")


def runs_in(folder):
    return sorted(path.parent.name for path in folder.glob("*/metrics.json"))


def trials_in(folder):
    with (folder / "trials.csv").open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def test_a_grid_goes_on_past_a_failed_job_and_skips_finished_ones(tmp_path):
    first = run_command("train", "-m", *TINY, "seed=-1,1", "out=grid", cwd=tmp_path)
    assert first.returncode == 1
    assert "seed=-1 cannot be used" in first.stderr[-400:]
    assert "Traceback" not in first.stderr
    (name,) = runs_in(tmp_path / "grid")
    written = (tmp_path / "grid" / name / "metrics.json").stat().st_mtime_ns

    launcher = ("hydra/launcher=submitit_local", "hydra.launcher.timeout_min=5")
    run_command("train", "-m", "seed=2,1", *TINY, "out=grid", *launcher, cwd=tmp_path, check=True)
    assert runs_in(tmp_path / "grid") == [name, name.replace("seed-1", "seed-2")]
    assert (tmp_path / "grid" / name / "metrics.json").stat().st_mtime_ns == written


def test_a_signal_stops_the_whole_grid_and_the_exit_status_says_so(tmp_path):
    settings = ("-m", *TINY, "trainer.max_epochs=50", "seed=1,2", "out=grid")
    command = [sys.executable, "-m", "relweave", "train", *settings]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("Epoch 1"))
        process.terminate()
        assert "Epoch 1 of" not in process.stderr.read()
    assert process.returncode == 128 + signal.SIGTERM


def test_jobs_with_other_settings_have_other_names_that_are_safe():
    settings = [
        ["a=x/y"],
        ["a=x_y"],
        ["a=[x,y]"],
        ["a=../.."],
        ["a=" + "x" * 300],
        ["a=" + "x" * 301],
    ]
    names = [job_name(each) for each in [*settings, []]]
    assert len(set(names)) == len(names)
    assert all(0 < len(name) < 140 and not {*name} & {*"/=,[ "} for name in names)
    assert job_name(["seed=1", "gnn=gat", "out=x", "logger=wandb"]) == "gnn-gat+seed-1"


def test_two_learning_rates_on_two_processes_are_two_runs_with_exact_scores(tmp_path):
    whole = relweave.read(SAMPLE / "test.jsonl") + relweave.read(SAMPLE / "dev.jsonl")
    test = save_documents(tmp_path / "seven.jsonl", whole[:7])
    data = ("data=files", f"data.train={SAMPLE / 'train.jsonl'}", f"data.test={test}")
    rates = "trainer.learning_rate=3e-3,1e-2"
    settings = (*TINY, *data, rates, "trainer=ddp", "trainer.accelerator=cpu", f"out={tmp_path}/g")
    launcher = ("hydra/launcher=joblib", "hydra.launcher.n_jobs=2")
    result = run_command("train", "-m", *settings, *launcher, check=True)
    assert result.stderr.count("Epoch 2 of 2") == len(runs_in(tmp_path / "g")) == 2
    for name in runs_in(tmp_path / "g"):
        folder = tmp_path / "g" / name
        scores, predictions = relweave.load(folder, device="cpu").evaluate(whole[:7])
        assert relweave.read(folder / "predictions.jsonl") == predictions
        assert len(predictions) == 7
        metrics = json.loads((folder / "metrics.json").read_text())
        assert metrics["test"] == scores
        assert scores["entity"]["f1"] > 0
        assert json.loads((folder / "run.json").read_text())["processes"] == 2
        assert len(list((folder / "logs").iterdir())) == 1


def test_a_mistake_that_each_process_meets_is_told_once(tmp_path):
    data = ("data=files", "data.train=absent.jsonl")
    result = run_command("train", *data, "trainer=cpu", "trainer.devices=2", cwd=tmp_path)
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == result.stderr.count("absent.jsonl") == 1


def test_a_sweep_on_several_devices_is_refused(tmp_path):
    result = run_command("train", "-m", "sweep=gnn", "trainer=ddp", cwd=tmp_path)
    assert result.returncode == 1
    assert "set sweep.workers" in result.stderr


def test_a_killed_sweep_of_two_workers_resumes_and_its_best_recipe_trains(tmp_path):
    (tmp_path / "test.jsonl").write_text("{ a trial that read this would fail")
    data = ("data=files", f"data.train={SAMPLE / 'train.jsonl'}", "data.test=test.jsonl")
    space = "sweep.space=['gnn=choice(gcn,sage)','encoder.learning_rate=interval(1e-3,5e-2)']"
    settings = ("-m", "sweep=gnn", space, *TINY, *data, "sweep.trials=6", "out=search")
    command = [sys.executable, "-m", "relweave", "train", *settings, "sweep.workers=2"]
    options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(command, cwd=tmp_path, **options) as process:
        try:
            killed = next(line for line in process.stderr if line.startswith("Trial 3:"))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

    jobs = ("sweep.job=range(2)", "hydra/launcher=joblib")
    result = run_command("train", *settings, *jobs, cwd=tmp_path, check=True)
    trials = trials_in(tmp_path / "search")
    assert trials[3]["state"] == "interrupted"
    assert killed.partition(":")[2] in result.stderr
    ended = [each for each in trials if each["state"] in ("complete", "pruned")]
    assert len({each["encoder.learning_rate"] for each in ended}) == len(ended) == 6

    best = max((t for t in trials if t["state"] == "complete"), key=lambda t: float(t["dev"]))
    again = ("--config-dir", "search", "experiment=best", "data.test=null", "out=best")
    run_command("train", *again, cwd=tmp_path, check=True)
    config = yaml.safe_load((tmp_path / "best/config.yaml").read_text())
    usual = compose(*TINY)
    assert config["gnn"]["kind"] == (best["gnn"] or usual["gnn"]["kind"])
    rate = best["encoder.learning_rate"] or usual["encoder"]["learning_rate"]
    assert config["encoder"]["learning_rate"] == float(rate)
    dev = json.loads((tmp_path / "best/metrics.json").read_text())["dev"]
    score = (dev["entity"]["f1"] + dev["relation"]["f1"]) / 2
    assert score == pytest.approx(float(best["dev"]), abs=2)
