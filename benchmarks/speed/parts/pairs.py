"""The same prediction, against flair's tagger and its classifier of one encoder pass a pair."""

from benchmarks.speed import texts
from benchmarks.speed.bench import ENCODER, PRECISIONS
from benchmarks.speed.parts.prediction import WORKS, relweave_timings, warm_up, workloads
from benchmarks.speed.parts.training import trained
from benchmarks.speed.table import Result, as_speed, f1_text, faster

AGAINST = {
    "filtered": "flair's tagger + `RelationClassifier`, with its filters",
    "unfiltered": "The same on every pair, in the whole sentence",
}
EVERY = 6


def measure(bench):
    test = workloads(bench)["test"]
    loads = {"filtered": test, "unfiltered": test[::EVERY]}
    ours, plain = (relweave_timings(bench, precision) for precision in PRECISIONS)
    theirs, words, rows = bench.peer("pairs", lambda: _flair(bench, loads)), _words(loads), []
    for name, against in AGAINST.items():
        scale = words["filtered"] / words[name]
        peer = {precision: scale * theirs[precision][name]["seconds"] for precision in PRECISIONS}
        row = faster(
            *(WORKS["test"], against, ours["test"]["seconds"], min(peer.values())),
            show=as_speed(words["filtered"]),
            target=20,
            fp32=peer["fp32"] / plain["test"]["seconds"],
            accuracy=f"{f1_text(ours['f1'])}; not trained",
        )
        rows.append(row)
    note = (
        "The classifier is timed untrained, on the trained tagger's mentions, so it has no F1. Its "
        "filters are the entity labels that have a relation in training, and its defaults of 20 "
        "tokens between the mentions and 10 of context. Without them it is timed on one sentence "
        f"in {EVERY}. relweave skips the pairs that its ontology forbids."
    )
    return Result(rows, note, {"relweave": ours, "fp32": plain, "flair": theirs, "words": words})


def _words(loads):
    return {name: texts.count_words(load) for name, load in loads.items()}


def _flair(bench, loads):
    request = {"folder": trained(bench, "flair"), "encoder": ENCODER, "warm_up": warm_up(bench)[:8]}

    def run(*, bf16):
        return bench.work("flair_prediction.pipe_pairs", peer=True, bf16=bf16, **request, **loads)

    plain = run(bf16=False)
    return {"auto": run(bf16=True) if bench.bf16 else plain, "fp32": plain}
