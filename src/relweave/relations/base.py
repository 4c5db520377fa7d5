"""What every relation classifier has."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from torch import Tensor, nn

from relweave.example import Example
from relweave.ontology import Ontology
from relweave.relations.attributes import Attributes
from relweave.relations.classes import Classes
from relweave.relations.instances import Instances
from relweave.store import Spec


class Classifier(nn.Module):
    """`features` gives the order of each selected subspace, and `pruning` the heuristics."""

    lists_words: ClassVar[bool] = False
    """Whether `attributes` must hold the training words."""
    chunk_words = 32768
    """The `Instances.lengths` to classify at once."""
    threshold = 0.0
    """The least probability of a reported relation together with its two mentions."""

    def __init__(
        self,
        *,
        labels: list[str],
        symmetric: list[str],
        attributes: dict[str, list[str]],
        features: dict[str, str],
        pruning: list[str],
        input_width: int = 0,
        ontology: Ontology | None = None,
    ) -> None:
        super().__init__()
        self.labels, self.features, self.pruning = labels, features, pruning
        self.input_width = input_width
        self.classes = Classes(labels, symmetric, ontology)
        self.attributes = Attributes(attributes)


class FittedClassifier(Classifier, ABC):
    """One that reads no word vectors, and is fitted in one go. Its weights are buffers."""

    biases: Tensor  # [classes]

    def training_pairs(self, examples: Sequence[Example]) -> tuple[Instances, np.ndarray]:
        """The pairs whose class the corpus settles, and that class."""
        instances = Instances.of(examples)
        targets, settled = instances.settled(self.classes)
        return instances.select(settled), targets[settled]

    @abstractmethod
    def fit(self, examples: Sequence[Example], seed: int) -> Spec:
        """Learn, and give the constructor's further arguments that make room for the weights."""

    @abstractmethod
    def probabilities(self, instances: Instances) -> np.ndarray:
        """`[pairs, classes]`."""
