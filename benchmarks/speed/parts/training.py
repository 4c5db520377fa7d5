"""An epoch of joint training on CoNLL04, against an epoch of each of flair's two models."""

import json
import shutil
from statistics import median

from benchmarks.speed import texts
from benchmarks.speed.bench import ENCODER, RELWEAVE, BenchError
from benchmarks.speed.table import Result, f1_text, faster, in_seconds

WORK = "A joint training epoch, CoNLL04, MiniLM, three graphs"
AGAINST = "flair's tagger + `RelationExtractor`"


def splits(bench):
    """The sentences to train on, and those to test on."""
    corpus = texts.corpus("conll04")
    train = corpus.train + corpus.dev
    return train[: bench.size(None, quick=48)], corpus.test[: bench.size(None, quick=16)]


def trained(bench, system):
    """Where this part has left relweave's or flair's models."""
    folder = bench.path("models", system)
    last = {"relweave": "metrics.json", "flair": "relations/final-model.pt"}[system]
    if not (folder / last).exists():
        raise BenchError(f"There is no trained model in {folder}. Run the part `training` first.")
    return folder


def measure(bench):
    ours = _relweave(bench, "relweave", *bench.size([], quick=["trainer.max_epochs=1"]))
    briefly = (f"trainer.max_epochs={bench.size(2, quick=1)}", "score_test=false")
    plain = _relweave(bench, "relweave-fp32", "trainer.precision=fp32", *briefly)
    theirs = bench.peer("training", lambda: _flair(bench))
    epoch, plain_epoch = _typical(ours["epochs"]), _typical(plain["epochs"])
    peer, plain_peer = (sum(map(_typical, theirs[key].values())) for key in ("auto", "fp32"))

    row = faster(
        *(WORK, AGAINST, epoch, min(peer, plain_peer)),
        show=in_seconds,
        target=5,
        fp32=plain_peer / plain_epoch,
        accuracy=f"{f1_text(ours['f1'])}; {f1_text(theirs['f1'])}",
    )
    row.target += ", no lower F1"
    row.met = row.met and all(a >= b for a, b in zip(ours["f1"], theirs["f1"], strict=True))
    unmixed = faster("The same", "The same at fp32", epoch, plain_peer, show=in_seconds)
    counts = [len(each) for each in theirs["auto"].values()]
    note = (
        f"The median epoch after the first, of {len(ours['epochs'])} for relweave and {counts[0]} "
        f"and {counts[1]} for flair's models. flair has batches of 16, fused AdamW, a reduced "
        "vocabulary and, where bf16 is native, `use_amp`. F1 is on the "
        "test split's own tokens. relweave's whole command, with parsing and scoring, took "
        f"{ours['command']:.0f} s; flair's epochs took "
        f"{sum(map(sum, theirs['auto'].values())):.0f} s in all."
    )
    return Result([row, unmixed], note, {"relweave": ours, "fp32": plain, "flair": theirs})


def _typical(epochs):
    return median(epochs[1:] or epochs)


def _relweave(bench, name, *overrides):
    out, (train, test) = bench.path("models", name), splits(bench)
    shutil.rmtree(out, ignore_errors=True)
    if bench.quick:
        paths = [
            texts.save(documents, bench.path("inputs", f"{split}.jsonl"))
            for split, documents in (("train", train), ("test", test))
        ]
        overrides += ("data=files", f"data.train='{paths[0]}'", f"data.test='{paths[1]}'")
    timing = bench.run(*RELWEAVE, "train", "experiment=conll04_fast", f"out='{out}'", *overrides)
    metrics = json.loads((out / "metrics.json").read_text())
    return {
        "epochs": [epoch["seconds"] for epoch in metrics["training"]["epochs"]],
        "f1": texts.f1s(metrics["test"]) if "test" in metrics else None,
        "command": timing.end,
    }


def _flair(bench):
    train, test = splits(bench)

    def fit(name, epochs, *, bf16):
        return {
            kind: bench.work(
                "flair_training.train",
                peer=True,
                kind=kind,
                records=[texts.tokenised(document) for document in train],
                encoder=ENCODER,
                epochs=bench.size(count, quick=1),
                bf16=bf16,
                folder=bench.path("models", name, kind),
            )
            for kind, count in epochs.items()
        }

    auto = fit("flair", bench.flair_epochs, bf16=bench.bf16)
    plain = fit("flair-fp32", dict.fromkeys(auto, 1), bf16=False) if bench.bf16 else auto
    found = bench.work(
        "flair_prediction.pipe",
        peer=True,
        folder=trained(bench, "flair"),
        bf16=False,
        warm_up=[],
        workloads={"test": [texts.tokenised(document)["words"] for document in test]},
    )
    return {"auto": auto, "fp32": plain, "f1": texts.score(test, found["test"]["predictions"])}
