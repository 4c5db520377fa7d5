"""The peak memory of `relweave extract`, on a corpus and on ten times as much."""

from benchmarks.speed import texts
from benchmarks.speed.bench import RELWEAVE
from benchmarks.speed.table import Result, Row, times

MOST_GIGABYTES = 1.5
FLAT = 1.1


def measure(bench):
    articles = texts.mixed_articles()[: bench.size(None, quick=10)]
    peaks, words = [], []
    for name, corpus in (("small", articles[::10]), ("large", articles)):
        path = texts.save(corpus, bench.path("inputs", f"{name}.jsonl"))
        command = [*RELWEAVE, "extract", path, "--out", bench.path("outputs", path.name)]
        peaks.append(bench.work("system.peak_memory", command=command) / 1e9)
        words.append(texts.count_words(corpus))
    small, large = peaks
    row = Row(
        f"Peak memory of `extract`, {words[1]:,} words",
        f"Itself on {words[0]:,} words",
        ours=f"{large:.2f} GB, from {small:.2f} GB",
        ratio=times(large / small),
        target=f"under {MOST_GIGABYTES} GB, and flat",
        met=max(peaks) < MOST_GIGABYTES and large / small <= FLAT,
    )
    note = (
        "The largest resident size of the command, with the shipped model, on distinct Wikinews "
        f"and Wikipedia articles and on every tenth of them. Flat is at most {FLAT}x."
    )
    return Result([row], note, {"gigabytes": peaks, "words": words})
