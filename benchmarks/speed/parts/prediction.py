"""From raw text to relations with the CoNLL04 models, against flair's tagger and extractor."""

from statistics import mean, median

from benchmarks.speed import texts
from benchmarks.speed.bench import PRECISIONS, RELWEAVE
from benchmarks.speed.parts.training import AGAINST, splits, trained
from benchmarks.speed.table import Result, as_speed, f1_text, faster, in_seconds

WORKS = {
    "test": "Prediction from raw text, parsing included: CoNLL04's test text",
    "short": "The same, short sentences",
    "crowded": "The same, sentences crowded with mentions",
}
_timed = {}  # The part `pairs` compares with the same timings of relweave.


def workloads(bench):
    short, crowded = texts.short_and_crowded()
    return {
        "test": [document.text for document in splits(bench)[1]],
        "short": short[: bench.size(None, quick=8)],
        "crowded": crowded[: bench.size(None, quick=4)],
    }


def warm_up(bench):
    return [document.text for document in splits(bench)[0][: bench.size(64, quick=8)]]


def relweave_timings(bench, precision):
    if precision not in _timed:
        model = trained(bench, "relweave")
        _timed[precision] = _rounds(
            bench, "relweave_prediction.pipe", model=model, precision=precision
        )
    return _timed[precision]


def measure(bench):
    ours, plain = (relweave_timings(bench, precision) for precision in PRECISIONS)
    theirs, rows, loads = bench.peer("prediction", lambda: _flair(bench)), [], workloads(bench)
    best = min(PRECISIONS, key=lambda precision: theirs[precision]["test"]["seconds"])
    for name, work in WORKS.items():
        row = faster(
            *(work, AGAINST, ours[name]["seconds"]),
            min(theirs[precision][name]["seconds"] for precision in PRECISIONS),
            show=as_speed(texts.count_words(loads[name])),
            target=3,
            fp32=theirs["fp32"][name]["seconds"] / plain[name]["seconds"],
        )
        rows.append(row)
    rows[0].accuracy = (
        f"{f1_text(ours['f1'])} (fp32: {f1_text(plain['f1'])}); {f1_text(theirs[best]['f1'])}. "
        f"Less final full stops: {f1_text(ours['bare_f1'])}; {f1_text(theirs[best]['bare_f1'])}"
    )

    path = texts.save(_everything(bench), bench.path("inputs", "sentences.jsonl"))
    extract = (*RELWEAVE, "extract", path, "--model", trained(bench, "relweave"))
    command = median(bench.run(*extract).end for _ in range(bench.size(3, quick=1)))
    work = "All three through `relweave extract`, start-up included"
    rows.append(faster(work, "A script with that pair", command, theirs["script"], show=in_seconds))
    sizes = "; ".join(
        f"{name}, {len(load)} sentences of {texts.count_words(load) / len(load):.0f} words, with "
        f"{ours[name]['mentions']:.1f} mentions found (flair {theirs[best][name]['mentions']:.1f})"
        for name, load in loads.items()
    )
    note = (
        "Medians of five fresh processes, each warmed up on other text. flair has batches of 32 "
        "sorted by length, tokens split at spaces only, `entity_pair_filters`, and the faster of "
        "fp32 and bf16 autocast. Short and crowded sentences are Re-DocRED's. "
        f"Sizes: {sizes}."
    )
    measured = {"relweave": ours, "fp32": plain, "command": command, "flair": theirs}
    return Result(rows, note, measured)


def _everything(bench):
    return [text for load in workloads(bench).values() for text in load]


def _rounds(bench, job, **request):
    """A process a round, as a second pass in the same one would find its caches filled."""
    request |= {"warm_up": warm_up(bench), "workloads": workloads(bench)}
    rounds = [bench.work(job, **request) for _ in range(bench.size(5, quick=1))]
    scored = splits(bench)[1], rounds[0]["test"]["predictions"]
    return {"f1": texts.score(*scored), "bare_f1": texts.score(*scored, stops=False)} | {
        name: {
            "seconds": median(each[name]["seconds"] for each in rounds),
            "mentions": mean(len(each["mentions"]) for each in rounds[0][name]["predictions"]),
        }
        for name in WORKS
    }


def _flair(bench):
    job, given = "flair_prediction.pipe", {"peer": True, "folder": trained(bench, "flair")}
    plain = _rounds(bench, job, bf16=False, **given)
    auto = _rounds(bench, job, bf16=True, **given) if bench.bf16 else plain
    script, _ = bench.timed_work(
        job,
        bf16=auto["test"]["seconds"] < plain["test"]["seconds"],
        warm_up=[],
        workloads={"all": _everything(bench)},
        **given,
    )
    return {"auto": auto, "fp32": plain, "script": script.end}
