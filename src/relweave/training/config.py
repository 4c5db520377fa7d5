"""Refusing a run's settings, before any work, where they make no sense."""

import math
from collections.abc import Callable, Collection
from functools import reduce
from typing import Any

from relweave import store
from relweave.errors import ConfigError, require_choice
from relweave.graphs.builder import SUBSPACES
from relweave.graphs.pruning import HEURISTICS
from relweave.nn.device import choose_device
from relweave.nn.gnn import LAYERS
from relweave.relations.classifiers import CLASSIFIERS
from relweave.relations.gnn import DEPTHS
from relweave.relations.layouts import LAYOUTS
from relweave.relations.sparse.features import ORDERS
from relweave.training.schedule import PRECISIONS

Config = dict[str, Any]
"""The composed settings of `conf/`, as plain values."""
Rule = tuple[str, Callable[[Any], bool]]

TASKS = ("joint", "entities", "relations", "syntax")
_PARTS = {
    "encoder": ("encoder", "context"),
    "tagger": ("tagger",),
    "classifier": (
        "classifier",
        "graphs",
        "features",
        "pruning",
        "attributes",
        "gnn",
        "pairs",
        "syntax",
    ),
}


def inherited(config: Config) -> list[str]:
    """The keys that the model given as `init` settles, but for `encoder.learning_rate`."""
    old = {} if config["init"] is None else store.read_spec(store.find(str(config["init"])))
    return [key for part, keys in _PARTS.items() if old.get(part) for key in keys]


def _whole(least: int) -> Rule:
    return f"a whole number from {least}", lambda value: type(value) is int and value >= least


def _or_null(rule: Rule) -> Rule:
    return f"{rule[0]}, or null", lambda value: value is None or rule[1](value)


_RATE: Rule = ("a number from 0", lambda v: type(v) in (int, float) and 0 <= v < math.inf)
_SHARE: Rule = ("a number from 0 to below 1", lambda v: type(v) in (int, float) and 0 <= v < 1)
_SWITCH: Rule = ("true or false", lambda value: type(value) is bool)
_NAME: Rule = ("a name or a path", lambda value: type(value) in (str, int) and value != "")
_NAMES: Rule = ("a list, as in [a,b]", lambda v: type(v) is list and {*map(type, v)} <= {str})
# A rule applies to a whole key or, failing that, to every key that ends in its name.
_RULES: dict[str, Rule] = {
    **dict.fromkeys(("width", "word_width", "character_width", "label_width"), _whole(4)),
    **dict.fromkeys(("head_width", "encoder.layers"), _whole(1)),
    **dict.fromkeys(("learning_rate", "weight_decay"), _RATE),
    **dict.fromkeys(("dropout", "word_dropout", "warmup", "dev_share", "entity_share"), _SHARE),
    **dict.fromkeys(("overwrite", "score_test", "train_on_dev", "subtypes", "attributes"), _SWITCH),
    **dict.fromkeys(("ontology", "init", "mapping", "vectors"), _or_null(_NAME)),
    **dict.fromkeys(("levels", "iterations"), _whole(1)),
    **dict.fromkeys(("l1", "l2", "adversarial", "consistency"), _RATE),
    **dict.fromkeys(("positions", "resume", "regularised"), _SWITCH),
    "threshold": _SHARE,
    "covers": _or_null(_NAMES),
    **dict.fromkeys(("pruning", "graphs", "symmetric", "without_genres", "classifiers"), _NAMES),
    **dict.fromkeys(("root", "train", "dev", "test", "format", "model"), _or_null(_NAME)),
    **dict.fromkeys(("out", "name", "language", "accelerator"), _NAME),
    "seed": ("a whole number from 0 to below 2**32", lambda v: type(v) is int and 0 <= v < 2**32),
    **dict.fromkeys(
        ("gradient_clip", "cost"), ("a number above 0", lambda v: _RATE[1](v) and v > 0)
    ),
    "gnn.width": ("a multiple of 4", lambda value: _whole(4)[1](value) and value % 4 == 0),
    "gnn.layers": _or_null(_whole(0)),
    **dict.fromkeys(("adapter_rank", "frozen_layers", "context"), _whole(0)),
    "folds": _or_null(_whole(2)),
    "least_count": _whole(1),
    "nil_bias": ("a number", lambda value: type(value) in (int, float) and math.isfinite(value)),
    **dict.fromkeys(
        ("decay", "layer_decay", "train_share"),
        ("a number above 0, up to 1", lambda v: _RATE[1](v) and 0 < v <= 1),
    ),
    "sources": _or_null(_NAMES),
    "study.name": ("feature_space, or null", lambda value: value in (None, "feature_space")),
    "window": _whole(16),
    **dict.fromkeys(("max_epochs", "batch_size", "batch_tokens"), _or_null(_whole(1))),
    **dict.fromkeys(("accumulate_grad_batches", "trials", "sweep.workers"), _whole(1)),
    "trainer.workers": _or_null(_whole(0)),
    "devices": ("a whole number from 1, or auto", lambda v: v == "auto" or _whole(1)[1](v)),
    "space": _NAMES,
    **dict.fromkeys(("prune", "offline"), _SWITCH),
    "project": _NAME,
}
_CHOICES: dict[str, Collection[str]] = {
    "pairs": LAYOUTS,
    "classifier.kind": CLASSIFIERS,
    "gnn.kind": LAYERS,
    "data.measure": ("f1", "macro_f1"),
    "trainer.precision": PRECISIONS,
    **{f"features.{subspace}": ORDERS for subspace in SUBSPACES},
}


def check(config: Config) -> None:
    for section, values in config.items():
        inner = values.items() if isinstance(values, dict) else [(section, values)]
        for name, value in inner:
            key = f"{section}.{name}" if isinstance(values, dict) else name
            rule = _RULES.get(key) or _RULES.get(name) or _RULES.get(section)
            if rule and not rule[1](value):
                raise ConfigError(f"{key}={value} cannot be used. It must be {rule[0]}.")
    for key, choices in _CHOICES.items():
        require_choice(key, str(reduce(dict.__getitem__, key.split("."), config)), choices)
    if config["task"] is not None:
        require_choice("task", config["task"], TASKS)
    choose_device(config["trainer"]["accelerator"])
    _check_graphs(config)
    if config["init"] and (config["task"] == "syntax" or config["study"]["name"]):
        raise ConfigError("init is for one extraction model, not for a parser or a study.")
    if config["encoder"].get("adapter_rank") and config["encoder"]["frozen_layers"]:
        raise ConfigError("An adapter is on every layer. Set encoder.frozen_layers=0.")
    if config["task"] == "syntax" and (config["context"] or config["trainer"]["consistency"]):
        raise ConfigError("A parser takes no context and no trainer.consistency. Set both to 0.")
    if config["data"]["mapping"] and not (config["ontology"] or config["init"]):
        raise ConfigError("data.mapping names one of an ontology's mappings. Give ontology=NAME.")
    if config["data"]["name"] == "files" and config["data"]["train"] is None:
        raise ConfigError("data=files needs data.train=PATH, a file or a folder.")
    if config["data"].get("root", "") is None:
        raise ConfigError(f"data={config['data']['name']} needs data.root=PATH, your copy of it.")
    if config["syntax"]["kind"] == "spacy" and config["syntax"]["model"] is None:
        raise ConfigError("syntax=spacy needs syntax.model=PIPELINE, a spaCy package or folder.")


def _check_graphs(config: Config) -> None:
    graphs, kind = config["graphs"], config["classifier"]["kind"]
    if config["syntax"]["kind"] == "none" and not {*graphs} <= {"seq"}:
        raise ConfigError("syntax=none gives no trees. Choose graphs=seq or graphs=none.")
    if kind == "tree_kernel":
        if "syn" not in graphs:
            raise ConfigError("The tree kernel reads the constituency tree. Choose graphs=syn.")
        graphs = ["syn"]
    usable = [name for name, heuristic in HEURISTICS.items() if heuristic.subspace in graphs]
    for name in config["pruning"]:
        require_choice("pruning", name, HEURISTICS)
        if name not in usable:
            raise ConfigError(
                f"pruning={name} cuts the {HEURISTICS[name].subspace} graph, which this model "
                "does not read. Change `graphs` or `classifier`, or choose from: "
                f"{', '.join(usable) or '[]'}."
            )
    for subspace, order in config["features"].items():
        if order == "productions" and (kind == "gnn" or subspace != "syn" or "syn" not in graphs):
            raise ConfigError(
                "Productions are features of the constituency tree, for maxent and svm with the "
                f"syn graph. For features.{subspace} here, choose from: {', '.join(DEPTHS)}."
            )
    if config["pairs"] == "markers" and kind != "gnn":
        raise ConfigError(f"classifier={kind} reads no word vectors. Choose pairs=shared.")
    if config["pairs"] == "markers" and config["encoder"]["kind"] == "embedding":
        raise ConfigError(
            "pairs=markers needs an encoder that sees context, and encoder=embedding sees none. "
            "Choose pairs=shared, or another encoder."
        )
