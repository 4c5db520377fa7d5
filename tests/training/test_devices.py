import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

import relweave
from relweave.extractor import Extractor
from relweave.training.extraction import Extraction
from tests.support import SAMPLE, SMALL, compose, run_training

TINY = ("encoder=embedding", "graphs=seq", "syntax=none", "trainer.max_epochs=2", *SMALL)
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


def test_batches_from_loader_workers_train_the_same_model(tmp_path):
    runs = [run_training(tmp_path / n, *TINY, "trainer=cpu", f"trainer.workers={n}") for n in "02"]
    first, second = ((run.folder / "model/weights.safetensors").read_bytes() for run in runs)
    assert first == second


def test_batches_keep_to_their_tokens_and_several_make_a_step(tmp_path, monkeypatch):
    sizes, steps = [], []
    loss, step = Extractor.loss, torch.optim.AdamW.step

    def measured(model, batch):
        sizes.append(batch["inputs"]["words"].shape)
        return loss(model, batch)

    monkeypatch.setattr(Extractor, "loss", measured)
    monkeypatch.setattr(torch.optim.AdamW, "step", lambda *a, **k: steps.append(step(*a, **k)))
    settings = ("trainer.batch_tokens=400", "trainer.accumulate_grad_batches=3")
    run_training(tmp_path, *TINY, *settings)
    assert max(sentences for sentences, _ in sizes) > 16
    assert max(size.numel() for size in sizes) <= 400
    assert len(steps) == 2 * -(-len(sizes) // 2 // 3)


class Waits(TorchDispatchMode):
    """Counts the operations for which a GPU would have to hand a value back."""

    count = 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        self.count += any(name in str(function) for name in ("local_scalar", "nonzero", "detach"))
        return function(*args, **(kwargs or {}))


def test_a_step_waits_for_the_device_no_more_often_with_more_sentences(sample_run):
    model = Extractor.restore(sample_run.folder / "model")
    task = Extraction(compose("encoder=bilstm", "task=joint"))
    grouped = task.examples(relweave.read(SAMPLE / "dev.jsonl"))
    examples = [each for own in grouped for each in own if each.relations][:4]
    counts = []
    for batch in map(model.collate, (examples, examples * 8)):
        with Waits() as waits:
            model.loss(batch)
        counts.append(waits.count)
    assert counts[0] == counts[1] > 0


@needs_cuda
@pytest.mark.parametrize("precision", ["auto", "fp16", "fp32"])
def test_a_model_learns_on_a_gpu_and_predicts_the_same_on_a_cpu(tmp_path, precision):
    settings = ("trainer=gpu", f"trainer.precision={precision}", "trainer.max_epochs=8")
    run = run_training(tmp_path, *settings, "trainer.batch_tokens=256")
    assert run.metrics["test"]["entity"]["f1"] > 50
    gold = relweave.read(SAMPLE / "test.jsonl")
    gpu, cpu = (
        relweave.load(tmp_path, device=device, precision="fp32").evaluate(gold)[0]
        for device in ("cuda", "cpu")
    )
    for name in ("entity", "relation"):
        assert gpu[name]["f1"] == pytest.approx(cpu[name]["f1"], abs=2)


@needs_cuda
def test_the_shipped_model_runs_on_a_gpu():
    found = relweave.load(device="cuda")("Ilka Voss leads Norvane.")
    assert found.triples() == [("Ilka Voss", "leads", "Norvane")]
