"""The shipped model's corpus: model-labelled sentences, and two corpora that people labelled.

README.md beside this file has its sources, its format and the rules of its labels.
"""

import csv
import io
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from relweave.document import Covers, Document, Mention, Relation, Sentence
from relweave.files import read_text
from relweave.ontology import load_ontology
from relweave.ontology.coding import code

_LABELS = Path(__file__).parent / "labels.jsonl"
_CLASSES = {
    "a": "agent",
    "o": "organization",
    "l": "location",
    "r": "resource",
    "k": "knowledge",
    "e": "event",
    "t": "time",
    "x": "attribute",
}
REDOCRED_HELD_OUT = 50
"""The last documents of Re-DocRED's dev file are not trained on, so that choices can be made."""


def news_splits(
    *, wikinews: list[Path], gum: list[Document], redocred: list[Document], re3d: list[Document]
) -> dict[str, list[Document]]:
    """The documents by split, given the public files and training documents that have the texts."""
    texts = {each.id: each.text for each in (*gum, *redocred, *re3d)}
    for path in wikinews:
        table = io.StringIO(read_text(path), newline="")
        texts |= {row["url"]: row["text"] for row in csv.DictReader(table)}
    splits: dict[str, list[Document]] = {"train": [], "dev": [], "test": []}
    for record in map(json.loads, read_text(_LABELS).splitlines()):
        text = record["text"] if "text" in record else texts[record["id"]]
        splits[record["split"]].append(_labelled(record, text))

    train = splits["train"]
    relabelled = {document.id for document in train}
    names = [each for each in redocred[:-REDOCRED_HELD_OUT] if each.id not in relabelled]
    ontology = load_ontology("metamatrix")
    attributes = {
        document.quote(mention)
        for document in train
        for mention in document.mentions
        if mention.label == "attribute"
    }
    for document in code(names, ontology, ontology.mappings["redocred"]):
        # A nationality is often part of an unnamed mention here, as in "an American singer".
        document.mentions = [m for m in document.mentions if document.quote(m) not in attributes]
        train.append(document)
    for document in code(re3d, ontology, ontology.mappings["re3d"]):
        # Its mentions are long and nested, so they teach relations only.
        document.covers = Covers([], (document.covers or Covers()).relations)
        train.append(document)
    return splits


def invented_texts() -> list[str]:
    """The articles that come with the package, in order."""
    records = map(json.loads, read_text(_LABELS).splitlines())
    return [record["text"] for record in records if "text" in record]


def _labelled(record: dict[str, Any], source: str) -> Document:
    """The labelled sentences of a text, joined by spaces."""
    document = Document("", record["id"], {"source": record["source"]})
    for start, end, mentions, relations in record["sentences"]:
        shift, before = len(document.text), len(document.mentions)
        document.text += source[start:end] + " "
        document.sentences.append(Sentence(shift, shift + end - start))
        document.mentions += _mentions(mentions, shift)
        document.relations += (Relation(before + h, before + t, label) for h, t, label in relations)
    return document


def _mentions(rows: list[tuple[int, int, str]], shift: int) -> Iterable[Mention]:
    for start, end, letter in rows:
        label = _CLASSES[letter.lower()]
        yield Mention(
            shift + start, shift + end, label, None if label == "time" else letter.isupper()
        )
