"""Maximum entropy and the linear SVM over unit features."""

import warnings
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from relweave.example import Example
from relweave.relations.base import FittedClassifier
from relweave.relations.instances import Instances
from relweave.relations.sparse.features import Extraction, blocks
from relweave.relations.sparse.matrix import Matrix
from relweave.relations.sparse.one_against_rest import SVM_SLOPE, fit_each, to_probabilities
from relweave.store import Spec

_SOLVER = {"dual": True, "tol": 0.1, "max_iter": 25, "fit_intercept": False}
"""LIBLINEAR's own tolerance. Passes beyond these take most of the time and barely move a score."""
_WORTH_PROCESSES = 500_000
"""Values in the matrix. Threads will not do: LIBLINEAR's share one random number generator."""


class LinearClassifier(FittedClassifier):
    """A weight for each class and each feature that `least_count` training pairs have.

    `cost` weighs the training errors against the size of the weights. `sizes` counts each block's
    features, and `productions` spells out those that are hashed.
    """

    lists_words = True
    slope = 1.0
    keys: Tensor  # [features], block by block
    scales: Tensor  # [features]
    weights: Tensor  # [features, classes]

    def __init__(
        self,
        *,
        cost: float,
        least_count: int,
        nil_bias: float,
        sizes: Sequence[int] = (),
        productions: dict[str, list[int]] | None = None,
        **shared: Any,
    ) -> None:
        super().__init__(**shared)
        self.cost, self.least_count, self.nil_bias = cost, least_count, nil_bias
        self.blocks = blocks(self.features, self.pruning)
        self.sizes, self.productions = list(sizes), productions or {}
        self.keys = torch.nn.Buffer(torch.zeros(sum(sizes), dtype=torch.long))
        self.scales = torch.nn.Buffer(torch.zeros(sum(sizes)))
        self.weights = torch.nn.Buffer(torch.zeros(sum(sizes), len(self.classes)))
        self.biases = torch.nn.Buffer(torch.zeros(len(self.classes)))

    def fit(self, examples: Sequence[Example], seed: int) -> Spec:
        instances, targets = self.training_pairs(examples)
        self.fit_matrices(self.matrices(instances), targets, seed)
        for block, keys in zip(self.blocks, self._by_block(self.keys), strict=True):
            if block.order == "productions":
                spelt = Extraction(instances, self.attributes).productions(block)
                self.productions = {str(key): spelt[key] for key in keys.tolist()}
        return {"sizes": self.sizes, "productions": self.productions}

    def probabilities(self, instances: Instances) -> np.ndarray:
        return self.classify(self.matrices(instances))

    def matrices(self, instances: Instances) -> list[Matrix]:
        """One for each of `blocks`."""
        extract = Extraction(instances, self.attributes)
        return [Matrix.of(extract(block), len(instances)) for block in self.blocks]

    def fit_matrices(self, matrices: Sequence[Matrix], targets: np.ndarray, seed: int) -> None:
        keys, scales = zip(*(each.common(self.least_count) for each in matrices), strict=True)
        self.scales = torch.from_numpy(np.concatenate(scales) / len(scales) ** 0.5).float()
        self.keys, self.sizes = torch.from_numpy(np.concatenate(keys)), [*map(len, keys)]
        # A constant column stands for the bias, so that there is always something to fit.
        values = self.values(matrices, sparse.csr_matrix(np.ones((len(targets), 1))))
        machine = self._machine(**_SOLVER, random_state=seed)

        def fit_one(members: np.ndarray) -> tuple[np.ndarray, float]:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Liblinear failed to converge")
                warnings.filterwarnings("ignore", ".*'(liblinear|dual)' was deprecated")
                (weights,) = machine.fit(values, members).coef_
            return weights[:-1], weights[-1]

        backend = "loky" if values.nnz > _WORTH_PROCESSES else "sequential"
        fitted = fit_each(
            fit_one, targets, classes=len(self.classes), size=len(self.keys), backend=backend
        )
        self.weights, self.biases = map(torch.from_numpy, fitted)

    def classify(self, matrices: Sequence[Matrix]) -> np.ndarray:
        margins = self.values(matrices).astype(np.float32) @ self.weights.cpu().numpy()
        return to_probabilities(margins + self.biases.cpu().numpy(), self.nil_bias, self.slope)

    def values(self, matrices: Sequence[Matrix], *more: sparse.csr_matrix) -> sparse.csr_matrix:
        """`[pairs, len(keys)]`, in rows whose length is about 1, followed by any `more` columns."""
        known = zip(matrices, self._by_block(self.keys), self._by_block(self.scales), strict=True)
        parts = [matrix.values(keys, scales) for matrix, keys, scales in known]
        return sparse.hstack([*parts, *more], format="csr")

    def _by_block(self, table: Tensor) -> list[np.ndarray]:
        return np.split(table.cpu().numpy(), np.cumsum(self.sizes)[:-1])

    @abstractmethod
    def _machine(self, **solver: Any) -> Any:
        """An unfitted scikit-learn classifier. That library is imported for training only."""


class SVMClassifier(LinearClassifier):
    slope = SVM_SLOPE

    def _machine(self, **solver: Any) -> Any:
        from sklearn.svm import LinearSVC

        return LinearSVC(C=self.cost, **solver)


class MaxEntClassifier(LinearClassifier):
    def _machine(self, **solver: Any) -> Any:
        from sklearn.linear_model import LogisticRegression

        # The logistic loss needs a far higher cost for the same fit; so one setting suits both.
        return LogisticRegression(alpha=1 / (30 * self.cost), solver="liblinear", **solver)


LINEAR_CLASSIFIERS: dict[str, type[LinearClassifier]] = {
    "maxent": MaxEntClassifier,
    "svm": SVMClassifier,
}
