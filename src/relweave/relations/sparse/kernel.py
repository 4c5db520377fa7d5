"""An SVM on the constituency graph's tree kernel and the entity kernel (Zhang et al. 2006)."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np
import torch
from torch import Tensor

from relweave.errors import ConfigError
from relweave.example import Example
from relweave.graphs.builder import build
from relweave.graphs.forest import NONE
from relweave.graphs.pruning import prune
from relweave.relations.attributes import ENTITY_ATTRIBUTES, entity_values
from relweave.relations.base import FittedClassifier
from relweave.relations.instances import Instances
from relweave.relations.sparse.convolution import Index, Trees
from relweave.relations.sparse.one_against_rest import SVM_SLOPE, fit_each, to_probabilities
from relweave.store import Spec

MOST_PAIRS = 25_000
"""Training holds the kernel of every two pairs in memory: 5 GB for this many."""
_ENTITY_COLUMNS = 2 * (1 + len(ENTITY_ATTRIBUTES))


class TreeKernelClassifier(FittedClassifier):
    """K is `entity_share` x the entity kernel + the rest x the tree kernel, each normalised.

    A node's label is its tag and argument tag and, for a head word, the entity type; a word
    hangs below its node. The entity kernel counts the head words and attributes that agree.
    """

    chunk_words = 8192
    trees: Tensor  # the support vectors' `Trees`, stacked
    entities: Tensor  # [supports, columns]
    weights: Tensor  # [supports, classes]

    def __init__(
        self,
        *,
        decay: float,
        entity_share: float,
        cost: float,
        nil_bias: float,
        supports: int = 0,
        nodes: int = 0,
        **shared: Any,
    ) -> None:
        super().__init__(**shared)
        self.decay, self.entity_share, self.cost, self.nil_bias = (
            decay,
            entity_share,
            cost,
            nil_bias,
        )
        self.trees = torch.nn.Buffer(torch.zeros(len(Trees._fields), nodes, dtype=torch.long))
        self.entities = torch.nn.Buffer(torch.zeros(supports, _ENTITY_COLUMNS, dtype=torch.long))
        self.weights = torch.nn.Buffer(torch.zeros(supports, len(self.classes)))
        self.biases = torch.nn.Buffer(torch.zeros(len(self.classes)))

    def fit(self, examples: Sequence[Example], seed: int) -> Spec:
        from sklearn.svm import SVC

        instances, targets = self.training_pairs(examples)
        if len(instances) > MOST_PAIRS:
            raise ConfigError(
                f"The tree kernel trains on at most {MOST_PAIRS} pairs, and there are "
                f"{len(instances)}. Choose classifier=svm, maxent or gnn."
            )
        trees, entities = self._represent(instances)
        index, gram = Index(trees, self.decay), np.empty((len(instances),) * 2)
        for rows in np.array_split(np.arange(len(gram)), 1 + len(gram) // 512):
            gram[rows] = self._kernel(trees.select(rows), entities[rows], index, entities)

        def fit_one(members: np.ndarray) -> tuple[np.ndarray, float]:
            machine = SVC(kernel="precomputed", C=self.cost).fit(gram, members)
            return np.bincount(
                machine.support_, machine.dual_coef_[0], len(gram)
            ), machine.intercept_[0]

        weights, biases = fit_each(
            fit_one, targets, classes=len(self.classes), size=len(gram), backend="threading"
        )
        supports = np.flatnonzero(weights.any(1))
        self.trees = torch.from_numpy(np.stack(trees.select(supports)))
        self.entities = torch.from_numpy(entities[supports])
        self.weights, self.biases = torch.from_numpy(weights[supports]), torch.from_numpy(biases)
        return {"supports": len(supports), "nodes": self.trees.size(1)}

    def probabilities(self, instances: Instances) -> np.ndarray:
        entities, weights, biases = (
            t.cpu().numpy() for t in (self.entities, self.weights, self.biases)
        )
        kernel = self._kernel(*self._represent(instances), self._index, entities)
        return to_probabilities(kernel @ weights + biases, self.nil_bias, SVM_SLOPE)

    @cached_property
    def _index(self) -> Index:
        return Index(Trees(*self.trees.cpu().numpy()), self.decay)

    def _kernel(
        self, trees: Trees, entities: np.ndarray, index: Index, indexed: np.ndarray
    ) -> np.ndarray:
        norms = Index(trees, self.decay).norms
        kernel = index.kernel(trees) * ((1 - self.entity_share) / norms[:, None]) / index.norms
        if self.entity_share:
            agreeing = np.zeros(kernel.shape, np.int8)
            for ours, theirs in zip(entities.T, indexed.T, strict=True):
                agreeing += (ours[:, None] == theirs) & (theirs != 0)
            sizes = [np.sqrt((each != 0).sum(1).clip(1)) for each in (entities, indexed)]
            kernel += agreeing * (self.entity_share / sizes[0][:, None]) / sizes[1]
        return kernel

    def _represent(self, instances: Instances) -> tuple[Trees, np.ndarray]:
        """The pairs' trees, and their arguments' attributes as `[pairs, columns]` hashes."""
        forest = instances.forest
        words = self._hashes("word", (word.lower() for word in forest.words))
        pos, phrases = forest.tags[: len(words)], forest.tags[len(words) :]
        tags = np.concatenate([self._hashes("pos", pos), self._hashes("phrase", phrases)])
        columns = zip(ENTITY_ATTRIBUTES, *map(entity_values, instances.mentions), strict=True)
        entities = np.column_stack(
            [
                *(self._hashes(name, values) for name, *values in columns),
                words[forest.mention_heads],
            ]
        )

        graphs = prune(build(forest, instances.pairs, "syn"), "syn", self.pruning)
        families = graphs.children()
        types = np.where(graphs.mention == NONE, 0, entities[graphs.mention, 0])
        productions = families.hashes(tags[graphs.tag] + graphs.argument + types)
        productions += np.where(graphs.word == NONE, 0, words[graphs.word])
        parents, places = np.zeros((2, len(productions)), np.int64)
        above = np.repeat(np.arange(len(productions)), np.diff(families.starts))
        parents[families.members] = families.members - above
        places[families.members] = np.arange(len(above)) - families.starts[above]
        trees = Trees(graphs.pair, parents, places, productions)
        return trees, entities[instances.pairs].reshape(len(instances), -1)

    def _hashes(self, attribute: str, values: Iterable[str | None]) -> np.ndarray:
        """0 for what is missing or switched off. Unlike a numbering, it tells new words apart."""
        used = attribute in self.attributes.values
        return np.array([_hash(attribute, v) if used and v else 0 for v in values], dtype=np.int64)


@lru_cache(maxsize=2**16)
def _hash(attribute: str, value: str) -> int:
    digest = blake2b(f"{attribute}={value}".encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)
