"""The contract of an encoder."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from relweave.nn.device import Batch
from relweave.store import Spec

Sentences = Sequence[Sequence[str]]
CASINGS = 6


def casing(word: str) -> int:
    """From 1 to 5; 0 stands for padding."""
    if word.islower():
        return 1
    if word.istitle():
        return 2
    if word.isupper():
        return 3
    return 4 if word.lower() != word else 5


class Encoder(nn.Module, ABC):
    """`encoder(encoder.prepare(sentences))` is `[sentences, most words, width]`, in fp32."""

    width: int

    @abstractmethod
    def prepare(self, sentences: Sentences) -> Batch: ...

    def entrance(self) -> nn.Module:
        """The part that gives its input vectors, `[sentences, tokens, width]`."""
        return self

    def lengths(self, sentences: Sentences) -> list[int]:
        """The tokens that each sentence takes up in a batch."""
        return [len(sentence) for sentence in sentences]

    @classmethod
    def survey(cls, sentences: Sentences) -> Spec:
        """The constructor's arguments that come from the training text."""
        return {}

    @classmethod
    def locate(cls, spec: Spec, folder: Path) -> Spec:
        """The constructor's arguments for an encoder that was exported to a model's `folder`."""
        return spec

    @classmethod
    def for_prediction(cls, spec: Spec) -> Spec:
        """The constructor's arguments without the parts that only training needs."""
        return spec

    def export(self, spec: Spec, folder: Path) -> tuple[Spec, Collection[str]]:
        """Write any files of its own; give the spec to save and the weights that are elsewhere."""
        return spec, ()

    def restore(self, weights: dict[str, Tensor]) -> None:
        """Take the weights that a saved model holds of it."""
        self.load_state_dict(weights)

    def freeze(self, dtype: torch.dtype) -> None:
        """Give up training for faster prediction."""


class NoEncoder(Encoder):
    """For a model in which nothing reads word vectors."""

    width = 0

    def prepare(self, sentences: Sentences) -> Batch:
        return {}
