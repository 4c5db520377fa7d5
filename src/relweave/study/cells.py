"""Scoring one setting of the feature space on the held-out documents."""

from copy import copy
from dataclasses import replace
from itertools import islice

import numpy as np

from relweave import store
from relweave.document import Document
from relweave.example import assemble
from relweave.relations.attributes import Attributes
from relweave.relations.instances import Instances
from relweave.relations.sparse import features
from relweave.relations.sparse.linear import LINEAR_CLASSIFIERS
from relweave.relations.sparse.matrix import Matrix
from relweave.study.search import Setting
from relweave.training.extraction import Extraction
from relweave.training.folds import Split, held_out


class NetworkCells:
    """A GNN is trained anew for each setting and split."""

    def __init__(self, task: Extraction, documents: list[Document], splits: list[Split]) -> None:
        self._task, self._documents, self._splits = task, documents, splits

    def predict(self, kind: str, setting: Setting) -> dict[int, Document]:
        task, orders = copy(self._task), dict(setting.features)
        changes = {"graphs": list(orders), "features": orders, "pruning": list(setting.pruning)}
        task.config = task.config | changes
        return held_out(task, self._documents, self._splits)


class LinearCells:
    """Each block of features is computed once, for all settings, classifiers and splits.

    The columns come from all documents, but a classifier keeps only those that its own training
    rows have, so it is the one that a run with that setting would train.
    """

    def __init__(self, task: Extraction, documents: list[Document], splits: list[Split]) -> None:
        self._documents, self._splits, self._seed = documents, splits, task.config["seed"]
        self._paired = [
            [e for e in examples if e.has_pair] for examples in task.examples(documents)
        ]
        self._ontology = task.ontology
        paired = [example for examples in self._paired for example in examples]
        self._spec = task.classifier_spec(paired)
        self._instances = Instances.of(paired)
        owners = np.repeat(np.arange(len(documents)), [len(each) for each in self._paired])
        self._owners = owners[self._instances.rows]
        self._extract = features.Extraction(self._instances, Attributes(self._spec["attributes"]))
        self._matrices: dict[features.Block, Matrix] = {}

    def predict(self, kind: str, setting: Setting) -> dict[int, Document]:
        changes = {"kind": kind, "features": dict(setting.features), "pruning": setting.pruning}
        classifier = store.build(LINEAR_CLASSIFIERS, self._spec | changes, ontology=self._ontology)
        matrices = [self._matrix(block) for block in classifier.blocks]
        targets, settled = self._instances.settled(classifier.classes)
        probabilities = np.zeros((len(targets), len(classifier.classes)))
        for split in self._splits:
            train, held = (np.flatnonzero(np.isin(self._owners, side)) for side in split)
            train = train[settled[train]]
            classifier.fit_matrices([m.rows(train) for m in matrices], targets[train], self._seed)
            probabilities[held] = classifier.classify([matrix.rows(held) for matrix in matrices])

        found = iter(self._instances.relations(classifier.classes, probabilities))
        examples = [
            [replace(e, relations=r) for e, r in zip(own, islice(found, len(own)), strict=True)]
            for own in self._paired
        ]
        return {
            index: assemble(self._documents[index], examples[index], given_mentions=True)
            for split in self._splits
            for index in split.held
        }

    def _matrix(self, block: features.Block) -> Matrix:
        if block not in self._matrices:
            self._matrices[block] = Matrix.of(self._extract(block), len(self._instances))
        return self._matrices[block]
