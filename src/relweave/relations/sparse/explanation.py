"""A linear classifier's features as readable subgraphs."""

import json
from typing import NamedTuple

import numpy as np

from relweave.example import Example
from relweave.relations.classes import NIL
from relweave.relations.instances import Instances
from relweave.relations.sparse.features import unpack
from relweave.relations.sparse.linear import LinearClassifier

_SHAPES = {
    "entity": "{} & {}",
    "node": "{}",
    "edge": "{} -> {}",
    "chain": "{} -> {} -> {}",
    "fork": "{1} <- {0} -> {2}",
}


class Reason(NamedTuple):
    weight: float
    subspace: str
    subgraph: str


class Explanation(NamedTuple):
    """A pair's class, and what speaks most for it against the next best class."""

    pair: tuple[int, int]
    best: int
    probability: float
    rival: int
    reasons: list[Reason]


def strongest(classifier: LinearClassifier, number: int, top: int) -> list[Reason]:
    """The features with the highest weights for one class."""
    weights = classifier.weights[:, number].cpu().numpy()
    return _reasons(classifier, np.arange(len(weights)), weights, top)


def explain(classifier: LinearClassifier, example: Example, top: int) -> list[Explanation]:
    """One for each pair of a parsed example. A reason's weight is what it adds to the lead."""
    instances = Instances.of([example])
    matrices = classifier.matrices(instances)
    weights, values = classifier.weights.cpu().numpy(), classifier.values(matrices)
    explanations = []
    for (first, second), row, shares in zip(
        instances.local.tolist(), values, classifier.classify(matrices), strict=True
    ):
        best, rival = np.argsort(-shares, kind="stable")[:2].tolist()
        leads = row.data * (weights[row.indices, best] - weights[row.indices, rival])
        reasons = _reasons(classifier, row.indices, leads, top)
        explanations.append(Explanation((first, second), best, shares[best], rival, reasons))
    return explanations


def class_name(classifier: LinearClassifier, number: int) -> str:
    """As in `leads(arg2, arg1)`: the head comes first."""
    label, backwards = classifier.classes.meanings[number]
    if number == NIL:
        return "no relation"
    return f"{label}(arg2, arg1)" if backwards else f"{label}(arg1, arg2)"


def describe(classifier: LinearClassifier, key: int) -> tuple[str, str]:
    """A feature's subspace, and its nodes with `/` and their argument tags, unless those are 0."""
    subspace, shape, atoms = unpack(key)
    if shape == "production":
        parent, *children = (_node(classifier, atom) for atom in classifier.productions[str(key)])
        return subspace, f"{parent} => {' '.join(children)}"
    pattern = "{1} -> {0} <- {2}" if (subspace, shape) == ("dep", "fork") else _SHAPES[shape]
    return subspace or "entity", pattern.format(*(_node(classifier, atom) for atom in atoms))


def _reasons(
    classifier: LinearClassifier, columns: np.ndarray, weights: np.ndarray, top: int
) -> list[Reason]:
    return [
        Reason(float(weights[index]), *describe(classifier, int(classifier.keys[columns[index]])))
        for index in np.argsort(-weights, kind="stable")[:top]
        if weights[index] > 0
    ]


def _node(classifier: LinearClassifier, atom: int) -> str:
    number, argument = divmod(atom, 4)
    attribute, value = classifier.attributes.meanings[number]
    if attribute == "word":
        value = json.dumps(value, ensure_ascii=False)
    elif attribute not in ("", "pos", "phrase"):
        value = f"{attribute}={value}"
    return (value or "?") + (f"/{argument}" if argument else "")
