"""A run's corpus: its splits, and the task that it is annotated for."""

import logging
import random
from dataclasses import replace
from pathlib import Path

from relweave import store
from relweave.corpora.ace import read_ace
from relweave.corpora.named import Corpus, from_files, load_bbn, load_corpus
from relweave.corpora.semeval import NOMINAL
from relweave.document import Document
from relweave.errors import InputError
from relweave.graphs.builder import SUBSPACES
from relweave.ontology import Ontology, load_ontology
from relweave.summary import summarize
from relweave.syntax import Syntax
from relweave.training.config import Config, check, inherited
from relweave.training.labels import labelled

log = logging.getLogger(__name__)


def load(
    config: Config, *, tested: bool = True, summarized: bool = True
) -> tuple[Config, Corpus, Ontology | None]:
    """The settings with their task filled in, and the splits and the ontology that they ask for.

    Dev is never taken from test. With `folds`, train and dev are pooled and test is left alone.
    """
    data = config["data"] | ({"train_on_dev": True} if config["folds"] else {})
    corpus = _splits(data if tested else data | {"test": None})
    corpus = replace(corpus, train=_drawn(corpus.train, data["train_share"]))
    if config["folds"] or not tested:
        corpus = Corpus(corpus.train, corpus.dev)
    ontology = None if config["ontology"] is None else load_ontology(str(config["ontology"]))
    old = None if config["init"] is None else store.read_spec(store.find(str(config["init"])))
    corpus = labelled(corpus, config["data"], ontology, old)
    task = _choose_task(corpus.train, config["task"], relates=bool(old and old.get("classifier")))
    if ontology or (old and old.get("ontology")):  # A mapping may have renamed the corpus's own.
        left = {relation.label for document in corpus.train for relation in document.relations}
        symmetric = config["data"]["symmetric"]
        if config["data"]["name"] != "files":
            config = config | {"data": config["data"] | {"symmetric": sorted(left & {*symmetric})}}
    if summarized:
        log.info("%s\n", summarize(corpus, str(config["data"]["language"]).lower()))
        sizes = (len(corpus.train), len(corpus.dev), len(corpus.test))
        log.info("Task %s, on %d train, %d dev and %d test documents", task, *sizes)
    return _with_possible_graphs(config | {"task": task}), corpus, ontology


def _with_possible_graphs(config: Config) -> Config:
    """For a language without a parser, all the graphs that there are is the sequence."""
    unparsed = config["syntax"] == {"kind": "builtin", "model": None}
    if (
        unparsed
        and "graphs" not in inherited(config)
        and str(config["data"]["language"]).lower() != "en"
        and config["task"] in ("joint", "relations")
        and config["graphs"] == list(SUBSPACES)
        and not config["study"]["name"]
    ):
        log.warning(
            "The built-in parser is for English, so this run has graphs=seq. For the two trees, "
            "choose syntax=given, syntax=spacy with syntax.model=PIPELINE, or a parser of your own."
        )
        check(config := config | {"graphs": ["seq"]})
    return config


def _splits(data: Config) -> Corpus:
    if data["name"] == "files":
        dev, test = (None if data[s] is None else _path(data[s]) for s in ("dev", "test"))
        corpus = from_files(_path(data["train"]), dev, test, data["format"])
    elif data["name"] == "bbn":
        corpus = load_bbn(_path(data["root"]))
    elif "root" in data:
        options = {key: data[key] for key in ("spans", "subtypes", "sources")}
        corpus = Corpus(read_ace(_path(data["root"]), **options))
    else:
        corpus = load_corpus(data["name"])
    corpus = corpus.without_genres(data["without_genres"])
    if not corpus.train:
        raise InputError(f"{data.get('train') or data['name']} has no documents to train on.")
    if data["train_on_dev"]:
        return Corpus(corpus.train + corpus.dev, test=corpus.test)
    if corpus.dev or not data["dev_share"]:
        return corpus
    if len(corpus.train) == 1:
        log.warning("One document cannot be split into train and dev; the last epoch is kept.")
        return corpus
    return corpus.with_dev(data["dev_share"])


def _drawn(documents: list[Document], share: float) -> list[Document]:
    """The same ones for every seed, in their order. A larger share has those of a smaller one."""
    order = random.Random(1).sample(range(len(documents)), len(documents))
    return [documents[index] for index in sorted(order[: max(1, round(share * len(order)))])]


def _choose_task(documents: list[Document], task: str | None, *, relates: bool) -> str:
    """The task that is asked for, or else the fullest one that the annotations allow.

    `relates` says that a model to start from has relations, which new documents then need not.
    """
    labels = {mention.label for document in documents for mention in document.mentions}
    related = any(document.relations for document in documents)
    parsed = any(s.syntax != Syntax() for document in documents for s in document.sentences)
    allowed = {
        "joint": related or (relates and labels),
        "relations": related,
        "entities": labels,
        "syntax": parsed,
    }
    possible = [name for name, is_allowed in allowed.items() if is_allowed]
    if not possible:
        raise InputError(
            "The training documents have no mentions, relations or trees. If the file has them, "
            "name its format with data.format."
        )
    if task is None:
        # SemEval marks two nominals a sentence and leaves the others, so no tagger can learn it.
        nominals = labels == {NOMINAL} and all(len(each.mentions) == 2 for each in documents)
        unmarked = all(each.covers and each.covers.mentions == [] for each in documents)
        return "relations" if related and (nominals or unmarked) else possible[0]
    if task not in possible:
        raise InputError(
            f"task={task} needs annotations that the training documents do not have. "
            f"Choose from: {', '.join(possible)}."
        )
    return task


def _path(value: object) -> Path:
    return Path(str(value)).expanduser()
