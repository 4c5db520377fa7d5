import json
import signal
import subprocess
import sys

import pytest

from relweave.errors import ConfigError
from relweave.training.schedule import Schedule
from tests.support import SMALL, compose, run_training

SETTINGS = ("encoder=bilstm", "graphs=none", "trainer=cpu", "trainer.max_epochs=5", *SMALL)


def test_a_killed_run_resumes_to_the_model_of_an_unbroken_one(tmp_path, caplog):
    out = tmp_path / "killed"
    command = [sys.executable, "-m", "relweave", "train", f"out={out}", *SETTINGS]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("Epoch 2"))
        process.send_signal(signal.SIGKILL)
    with pytest.raises(ConfigError, match="resume=true"):
        run_training(out, *SETTINGS)
    with pytest.raises(ConfigError, match="other settings"):
        run_training(out, *SETTINGS, "resume=true", "seed=2")

    caplog.set_level("INFO", "relweave")
    resumed = run_training(out, *SETTINGS, "resume=true")
    assert "Resuming after epoch" in caplog.text
    assert "Epoch 1 of" not in caplog.text
    unbroken = run_training(tmp_path / "unbroken", *SETTINGS)
    for file in ("model/weights.safetensors", "predictions.jsonl"):
        assert (out / file).read_bytes() == (unbroken.folder / file).read_bytes()
    assert len(json.loads((out / "metrics.json").read_text())["training"]["epochs"]) == 5
    assert not (out / "checkpoints").exists()
    assert run_training(out, *SETTINGS, "resume=true").predictions == resumed.predictions


@pytest.mark.parametrize(("sentences", "least", "most"), [(100, 400, 600), (100_000, 5000, 10_000)])
def test_the_schedule_follows_the_size_of_the_corpus(sentences, least, most):
    settings = {key: value for key, value in compose()["trainer"].items() if key != "devices"}
    schedule = Schedule(**settings, encoder_learning_rate=1, seed=1, from_scratch=True)
    steps = -(-sentences // schedule.sentences(sentences))
    assert least < steps * schedule.epochs(steps) < most
