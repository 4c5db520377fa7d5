"""A run's corpus: its splits, and the task that it is annotated for."""

import logging
from pathlib import Path

from relweave.corpora.ace import read_ace
from relweave.corpora.named import Corpus, from_files, load_bbn, load_corpus
from relweave.corpora.semeval import NOMINAL
from relweave.document import Document
from relweave.errors import InputError
from relweave.syntax import Syntax
from relweave.training.config import Config

log = logging.getLogger(__name__)


def load(config: Config) -> tuple[Config, Corpus]:
    """The settings with their task filled in, and the splits that they ask for.

    Dev is never taken from test. With `folds`, train and dev are pooled and test is left alone.
    """
    corpus = _splits(config["data"] | ({"train_on_dev": True} if config["folds"] else {}))
    if config["folds"]:
        corpus = Corpus(corpus.train)
    task = _choose_task(corpus.train, config["task"])
    sizes = (len(corpus.train), len(corpus.dev), len(corpus.test))
    log.info("Task %s, on %d train, %d dev and %d test documents", task, *sizes)
    return config | {"task": task}, corpus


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


def _choose_task(documents: list[Document], task: str | None) -> str:
    """The task that is asked for, or else the fullest one that the annotations allow."""
    labels = {mention.label for document in documents for mention in document.mentions}
    related = any(document.relations for document in documents)
    parsed = any(s.syntax != Syntax() for document in documents for s in document.sentences)
    allowed = {"joint": related, "relations": related, "entities": labels, "syntax": parsed}
    possible = [name for name, is_allowed in allowed.items() if is_allowed]
    if not possible:
        raise InputError(
            "The training documents have no mentions, relations or trees. If the file has them, "
            "name its format with data.format."
        )
    if task is None:
        # SemEval marks two nominals a sentence and leaves the others, so no tagger can learn it.
        nominals = labels == {NOMINAL} and all(len(each.mentions) == 2 for each in documents)
        return "relations" if related and nominals else possible[0]
    if task not in possible:
        raise InputError(
            f"task={task} needs annotations that the training documents do not have. "
            f"Choose from: {', '.join(possible)}."
        )
    return task


def _path(value: object) -> Path:
    return Path(str(value)).expanduser()
