"""How long the command takes to say anything."""

import sys
from statistics import median

from benchmarks.speed import texts
from benchmarks.speed.bench import RELWEAVE
from benchmarks.speed.table import Result, Row, in_seconds

IMPORTS = "import torch, transformers, torch_geometric; print(flush=True)"
HELP_SECONDS = 0.3
EXTRA_SECONDS = 1.5


def measure(bench):
    def extract(sentence):
        path = bench.path("inputs", "sentence.txt")
        path.write_text(sentence, encoding="utf-8")
        return bench.run(*RELWEAVE, "extract", path).first_line

    first, *sentences = texts.SENTENCES[: bench.size(None, quick=2)]
    extract(first)  # It leaves the hub's files and numba's compiled code on disk.
    seconds = {"help": [], "extract": [], "imports": []}
    for sentence in sentences:
        seconds["help"] += [bench.run(*RELWEAVE, "--help").end for _ in range(2)]
        seconds["extract"].append(extract(sentence))
        seconds["imports"].append(bench.run(sys.executable, "-c", IMPORTS).first_line)
    helping, ours, imports = map(median, seconds.values())
    rows = [
        Row(
            "`relweave --help`",
            ours=in_seconds(helping),
            target=f"{HELP_SECONDS} s",
            met=helping <= HELP_SECONDS,
        ),
        Row(
            "The first result of `extract`, from a cold start",
            "Importing torch, transformers and PyG",
            *(in_seconds(ours), in_seconds(imports), f"{ours - imports:+.2f} s"),
            target=f"at most +{EXTRA_SECONDS} s",
            met=ours - imports <= EXTRA_SECONDS,
        ),
    ]
    note = (
        f"Medians of {len(sentences)} new processes, up to their first line of output, with the "
        "hub's files and numba's caches on disk. `--help` is timed until it exits."
    )
    return Result(rows, note, seconds)
