"""Whether cost grows with a document and no faster, where it has one line or no full stop.

python benchmarks/long_lines.py [--repeats 500]
"""

import argparse
import tempfile
import time
from pathlib import Path

import relweave
from relweave import Document, Mention
from relweave.corpora.jsonl import write_documents

UNITS = {
    "sentences": "Ilka joined Norvane Ltd. The board met in Oslo. ",
    "no full stop": "Ilka joined Norvane and then the board met there ",
}


def seconds(model, unit, repeats):
    """To read the document, to split it with its mentions, and to predict from its text."""
    starts = range(0, repeats * len(unit), len(unit))
    document = Document(unit * repeats, mentions=[Mention(at, at + 4, "agent") for at in starts])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "line.jsonl")
        with path.open("w", encoding="utf-8") as stream:
            write_documents([document], stream)
        steps = (
            lambda: relweave.read(path),
            lambda: model.segmenter(document, annotated=True),
            lambda: model(document.text),
        )
        for step in steps:
            started = time.perf_counter()
            step()
            yield time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=500, help="in the shorter document")
    repeats = parser.parse_args().repeats
    model = relweave.load()
    model(UNITS["sentences"])  # Kernels load at the first call.
    print("| Text | Words | Read | Split | Predict |\n|---|--:|--:|--:|--:|")
    for name, unit in UNITS.items():
        for count in (repeats, 10 * repeats):
            times = " | ".join(f"{each:.2f} s" for each in seconds(model, unit, count))
            print(f"| {name} | {count * len(unit.split()):,} | {times} |", flush=True)


if __name__ == "__main__":
    main()
