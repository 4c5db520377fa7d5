"""`experiment=feature_space`: the search on a corpus, from its settings to its tables."""

import hashlib
import logging
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from relweave.corpora.jsonl import encoded
from relweave.document import Document
from relweave.errors import ConfigError, require_choice
from relweave.relations.sparse.linear import LINEAR_CLASSIFIERS
from relweave.study.cells import LinearCells, NetworkCells
from relweave.study.journal import Journal
from relweave.study.report import write_report
from relweave.study.search import Rates, Setting, search
from relweave.training import corpus as corpora
from relweave.training.config import Config, check
from relweave.training.extraction import Extraction
from relweave.training.folds import Split, make_folds
from relweave.training.record import write_config

log = logging.getLogger(__name__)

_SPARSE_KEYS = ("seed", "ontology", "attributes", "syntax", "classifier")
_NETWORK_KEYS = (*_SPARSE_KEYS, "encoder", "gnn", "pairs", "trainer")


def run_study(config: Config) -> Path:
    """Search with each classifier, choosing on dev or by `folds`. The test split is never read."""
    kinds = _classifiers(config)
    is_linear = kinds != ["gnn"]
    folder = Path(str(config["out"])).expanduser()
    journal = Journal(folder, overwrite=config["overwrite"])
    config, corpus, ontology = corpora.load(config)
    documents = corpus.train + corpus.dev
    if config["folds"]:
        splits = make_folds(len(documents), config["folds"])
    elif corpus.dev:
        splits = [Split([*range(len(corpus.train))], [*range(len(corpus.train), len(documents))])]
    else:
        raise ConfigError("The search needs held-out documents. Give a dev split, or set folds=5.")
    settings = {key: config[key] for key in (_SPARSE_KEYS if is_linear else _NETWORK_KEYS)}
    settings["classifier"] = {k: v for k, v in config["classifier"].items() if k != "kind"}
    journal.begin(_digest(documents, splits, config["data"]), kinds, settings)

    task = Extraction(config, ontology)
    prefix = config["data"]["measure"].removesuffix("f1")

    @cache
    def cells() -> LinearCells | NetworkCells:
        task.prepare(documents, documents, [])
        return (LinearCells if is_linear else NetworkCells)(task, documents, splits)

    def score(kind: str, setting: Setting) -> Rates:
        with suppress(KeyError):
            return journal.recall(kind, setting)
        predicted = cells().predict(kind, setting)
        gold = [documents[index] for index in predicted]
        scores = task.score(gold, list(predicted.values()))["relation"]
        rates = Rates(*(scores[prefix + name] for name in Rates._fields))
        journal.record(kind, setting, rates)
        log.info("%s %s: F1 %.1f", kind, setting.overrides(), rates.f1)
        return rates

    searches = {}
    for kind in journal.kinds():
        productions = kind in LINEAR_CLASSIFIERS
        if kind in kinds:
            searches[kind] = search(partial(score, kind), productions=productions)
            continue
        try:
            searches[kind] = search(partial(journal.recall, kind), productions=productions)
        except KeyError:
            log.warning("The search with %s is unfinished, and left out of the tables.", kind)
    held = f"{config['folds']}-fold cross-validation" if config["folds"] else "dev"
    write_report(folder, searches, f"{prefix.replace('_', ' ')}precision / recall / F1 on {held}")
    write_config(config, folder / "config.yaml")
    return folder


def _classifiers(config: Config) -> list[str]:
    check(config)
    kind, sparse = config["classifier"]["kind"], config["study"]["classifiers"]
    if kind == "tree_kernel":
        raise ConfigError("The tree kernel has no orders to search. Choose from: maxent, svm, gnn.")
    if config["task"] != "relations":
        raise ConfigError("The search is over given mentions. Choose task=relations.")
    searched = {"graphs": ["seq", "syn", "dep"], "pruning": []}
    fixed = [key for key, default in searched.items() if config[key] != default]
    fixed += ["features"] * ({*config["features"].values()} != {"trigram"})
    fixed += ["gnn.layers"] * (config["gnn"]["layers"] is not None)
    if fixed:
        raise ConfigError(f"The search chooses {' and '.join(fixed)} itself; leave that out.")
    for name in sparse or [None]:
        require_choice("study.classifiers", name, LINEAR_CLASSIFIERS)
    return [kind] if kind == "gnn" else sparse


def _digest(documents: list[Document], splits: list[Split], data: Config) -> str:
    settings = repr((splits, data["language"], data["measure"], data["symmetric"]))
    return hashlib.sha256(encoded(documents) + settings.encode()).hexdigest()
