"""What a large network costs, on invented news whose names follow Zipf's law.

python benchmarks/network.py scale [--mentions 1000000] [--suffix .graphml]
python benchmarks/network.py page [--nodes 5000]
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import relweave
from relweave import Document, Mention, Relation, Sentence
from relweave.corpora.jsonl import write_documents

MENTIONS_IN_DOCUMENT = 100
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
CONCEPTS = [("the rebels", "agent"), ("the company", "organization"), ("two trucks", "resource")]


def word(number):
    return "".join(SYLLABLES[number // len(SYLLABLES) ** at % len(SYLLABLES)] for at in range(3))


def articles(mentions):
    """Each sentence has twenty words, five mentions and two relations, as in the news."""
    chance = random.Random(0)

    def pick():  # The vocabulary grows with the corpus.
        return int(mentions ** (0.9 * chance.random()))

    for number in range(mentions // MENTIONS_IN_DOCUMENT):
        document = Document("", f"article-{number}", {"date": f"2020-{number % 12 + 1:02}-15"})
        people = [pick() for _ in range(8)]
        for sentence in range(MENTIONS_IN_DOCUMENT // 5):
            person = people[sentence % len(people)]
            name = word(person).title()
            parts = [
                (f"{word(person % 997).title()}n {name}" if sentence < 8 else name, "agent"),
                (f"{word(pick()).title()} Group", "organization"),
                chance.choice(CONCEPTS),
                (f"{word(pick()).title()}sk", "location"),
                (f"{chance.randint(1, 28)} May", "time"),
            ]
            links = (" of ", " said that there was no word from ", " in ", " since ", ". ")
            first, start = len(document.mentions), len(document.text)
            for (quote, label), link in zip(parts, links, strict=True):
                span = (len(document.text), len(document.text) + len(quote))
                document.mentions.append(Mention(*span, label, not quote.islower(), 0.9))
                document.text += quote + link
            document.sentences.append(Sentence(start, len(document.text) - 1))
            document.relations.append(Relation(first, first + 1, "member_of", 0.9))
            document.relations.append(Relation(first + 2, first + 3, "located_in", 0.8))
        yield document


def scale(arguments, folder):
    """The whole command: reading, merging, the export and the summary."""
    seconds = []
    for mentions in (1000, arguments.mentions // 10, arguments.mentions):
        path = folder / "documents.jsonl"
        with path.open("w", encoding="utf-8") as stream:
            write_documents(articles(mentions), stream)
        command = ["-m", "relweave", "network", path, "--out", folder / f"net{arguments.suffix}"]
        started = time.perf_counter()
        with (folder / "summary").open("w+") as output:
            process = subprocess.Popen([sys.executable, *command], stdout=output, stderr=output)
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - started
            output.seek(0)
            lines = output.readlines()
        if status:
            sys.exit("".join(lines))
        seconds.append(usage.ru_utime + usage.ru_stime)
        sizes = next(line for line in lines if " nodes, " in line).strip()
        memory = usage.ru_maxrss / 2**20
        print(f"{mentions:>9,} mentions: {wall:5.1f} s, {seconds[-1]:5.1f} s of CPU, ", end="")
        print(f"{memory:.2f} GiB; {sizes}")
    print(f"Ten times the mentions cost {seconds[2] / seconds[1]:.1f} times the CPU time.")


def page(arguments, folder):
    """From opening the file until a search has been answered with evidence."""
    from playwright.sync_api import sync_playwright

    count = 1
    while True:
        network = relweave.weave(islice(articles(10**6), count))
        if len(network.nodes) >= arguments.nodes:
            break
        count += 1 + count // 10
    (path,) = network.save(folder / "net.html")
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        started = time.perf_counter()
        tab.goto(path.as_uri())
        tab.get_by_text("Showing").wait_for()
        drawn = time.perf_counter() - started
        tab.fill("#search", network.nodes[0].label)
        tab.press("#search", "Enter")
        tab.locator(".evidence mark").first.wait_for()
        answered = time.perf_counter() - started
    print(f"{network}, {path.stat().st_size / 1e6:.1f} MB: ", end="")
    print(f"drawn after {drawn:.2f} s, a search answered after {answered:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["scale", "page"])
    parser.add_argument("--mentions", type=int, default=1_000_000)
    parser.add_argument("--suffix", default=".graphml")
    parser.add_argument("--nodes", type=int, default=5000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        {"scale": scale, "page": page}[arguments.measure](arguments, Path(folder))
