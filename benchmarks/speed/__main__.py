"""Time relweave beside its peers, one process at a time, and print one table."""

import argparse
import json
import logging
import sys
import time
import traceback
from dataclasses import asdict

from benchmarks.speed.bench import ROOT, Bench, BenchError
from benchmarks.speed.parts import (
    commands,
    crf,
    graphs,
    memory,
    news,
    pairs,
    prediction,
    sentence,
    startup,
    training,
)
from benchmarks.speed.table import Result, Row, report

_MODULES = (training, prediction, pairs, news, crf, graphs, startup, sentence, memory, commands)
PARTS = {module.__name__.rpartition(".")[2]: module.measure for module in _MODULES}
USUAL = [name for name in PARTS if name != "commands"]


def options():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default all but the last")
    add("--quick", action="store_true", help="check the harness on tiny inputs; measures nothing")
    add("--reuse-peers", action="store_true", help="take flair's and spaCy's last saved results")
    add("--tagger-epochs", type=int, default=8, help="of flair's tagger (%(default)s)")
    add("--relation-epochs", type=int, default=6, help="of flair's extractor (%(default)s)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.parts if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]}; choose from: {', '.join(PARTS)}")
    if min(arguments.tagger_epochs, arguments.relation_epochs) < 1:
        parser.error("flair's models need at least one epoch each")
    return arguments


def attempt(name, bench):
    """A part's result. A failure is one too, so that the other parts still run."""
    print(f"{name}...", file=sys.stderr)
    started, bench.reused = time.perf_counter(), []
    try:
        result = PARTS[name](bench)
    except Exception as error:
        said = str(error) if isinstance(error, BenchError) else traceback.format_exc()
        print(said, file=sys.stderr)
        last = said.strip().splitlines()[-1]
        result = Result([Row(name, ours="failed", met=False)], f"Failed: {last}", {"error": said})
    result.reused, result.seconds = bench.reused, time.perf_counter() - started
    return result


def main():
    arguments = options()
    logging.getLogger("relweave").setLevel(logging.ERROR)  # Notices about the public corpora.
    folder = ROOT / "runs" / "bench" / ("quick" if arguments.quick else "")
    epochs = {"tagger": arguments.tagger_epochs, "relations": arguments.relation_epochs}
    bench = Bench(folder, arguments.quick, arguments.reuse_peers, epochs)
    machine = bench.work("system.describe") | {"date": time.strftime("%Y-%m-%d")}
    bench.bf16 = machine["bf16"]
    path, results = bench.path(time.strftime("%Y-%m-%d_%H-%M-%S.json")), {}
    for name in [name for name in PARTS if name in (arguments.parts or USUAL)]:
        results[name] = attempt(name, bench)
        parts = {name: asdict(result) for name, result in results.items()}
        saved = {"machine": machine, "options": vars(arguments), "parts": parts}
        path.write_text(json.dumps(saved, indent=2) + "\n")
        path.with_suffix(".md").write_text(report(results, machine, quick=bench.quick))
    print(report(results, machine, quick=bench.quick))
    print(f"Saved as {path.relative_to(ROOT)} and .md", file=sys.stderr)
    return any(row.ours == "failed" for result in results.values() for row in result.rows)


if __name__ == "__main__":
    sys.exit(main())
