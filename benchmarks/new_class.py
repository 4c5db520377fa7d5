"""Teach the shipped model a new class from 100 sentences, and see what it learns and forgets.

    python benchmarks/new_class.py [--split dev] [KEY=VALUE...]

The class is CrossNER's political party. Only the parties are marked in the training sentences.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import relweave
from relweave.corpora.jsonl import write_documents
from relweave.corpora.named import fetch, load_corpus
from relweave.document import Covers, Document, Mention

SENTENCES = 100


def party_sentences(split):
    for document in relweave.read(fetch(f"crossner/politics/{split}.txt")):
        for sentence in document.sentences:
            start, end = sentence.start, sentence.end
            parties = [
                Mention(mention.start - start, mention.end - start, "party")
                for mention in document.mentions
                if mention.label == "politicalparty" and start <= mention.start < end
            ]
            yield Document(document.quote(sentence), mentions=parties)


def main(split, overrides, folder):
    with (folder / "parties.jsonl").open("w", encoding="utf-8") as stream:
        write_documents([*party_sentences("train")][:SENTENCES], stream)
    settings = ["init=default", "data=files", "data.train=parties.jsonl", "out=run", *overrides]
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "relweave", "train", *settings], cwd=folder, check=True)
    print(f"seconds: {time.perf_counter() - started:.0f}")

    old, new = relweave.load(), relweave.load(folder / "run")
    parties = [replace(each, covers=Covers(["party"], [])) for each in party_sentences(split)]
    print(f"party F1: {new.evaluate(parties)[0]['entity']['f1']:.1f}")
    news = getattr(load_corpus("news"), split)
    for name, model in (("before", old), ("after", new)):
        scores = model.evaluate(news)[0]
        labels = {label: round(own["f1"], 1) for label, own in scores["entity"]["labels"].items()}
        related = scores["relation_boundaries"]["f1"]  # A party's own label has changed.
        print(f"news {name}: {json.dumps(labels)}, relations {related:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("overrides", nargs="*")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.split, arguments.overrides, Path(scratch))
