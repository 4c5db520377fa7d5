"""The CRF against pytorch-crf."""

from benchmarks.speed.table import Result, faster, in_milliseconds

WORKS = {"learn": ("CRF loss and gradient", 4), "decode": ("CRF decoding", 20)}


def measure(bench):
    repeats = bench.size(100, quick=2)
    seconds = bench.work("crf.compare", classes=10, batch=32, words=50, repeats=repeats)
    rows = [
        faster(
            *(work, "pytorch-crf", seconds[name]["ours"], seconds[name]["theirs"]),
            show=in_milliseconds,
            target=target,
            accuracy="The same results",
        )
        for name, (work, target) in WORKS.items()
    ]
    note = f"41 tags, a batch of 32 x 50, fp32 scores, one thread; medians of {repeats}."
    return Result(rows, note, seconds)
