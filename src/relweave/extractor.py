"""The extractor: a tagger, a relation classifier, or both on one encoder."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from relweave import store
from relweave.document import Relation
from relweave.entities.taggers import TAGGERS
from relweave.example import Example
from relweave.nn.batching import by_length
from relweave.nn.device import Batch, to_device
from relweave.nn.model import Model
from relweave.relations.classes import NIL
from relweave.relations.gnn import CLASSIFIERS, GNNClassifier
from relweave.relations.instances import Instances
from relweave.store import Spec
from relweave.syntax import Syntax

Parse = Callable[[Sequence[Example]], list[Syntax]]
_UNREAD = torch.empty(0)
"""In place of a batch's word vectors, where no part of the model reads them."""


class Extractor(Model):
    """A sentence is encoded once, for its tags and, unless they are marked, for all its pairs."""

    kind = "extractor"

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        given = {"input_width": self.encoder.width}
        tagger, classifier = spec["tagger"], spec["classifier"]
        self.tagger = store.build(TAGGERS, tagger, **given) if tagger else None
        self.classifier = store.build(CLASSIFIERS, classifier, **given) if classifier else None

    @property
    def task(self) -> str:
        if self.tagger is None:
            return "relations"
        return "entities" if self.classifier is None else "joint"

    @property
    def symmetric(self) -> frozenset[str]:
        return self.classifier.classes.symmetric if self.classifier else frozenset()

    def collate(self, examples: Sequence[Example]) -> Batch:
        batch = {}
        if self.tagger or self._shares_words:
            batch["inputs"] = self.encoder.prepare([example.words for example in examples])
        if self.tagger:
            batch["tags"] = self.tagger.collate(examples)
        if self.classifier and len(instances := Instances.of(examples)):
            targets = instances.targets(self.classifier.classes)
            kept = _affordable(instances.lengths(), targets, self.classifier.layout.training_words)
            batch["pairs"] = self.classifier.prepare(instances.select(kept), self.encoder.prepare)
            batch["pairs"] |= {
                "targets": torch.from_numpy(targets[kept]),
                "sentences": torch.tensor(len(examples)),
            }
        return batch

    def loss(self, batch: Batch) -> Tensor:
        """The negative log likelihood of a sentence's tags and of its pairs' classes."""
        words = self.encoder(batch["inputs"]) if "inputs" in batch else _UNREAD
        total = torch.zeros((), device=self.device)
        if self.tagger:
            total = total + self.tagger.loss(words, batch["tags"])
        if self.classifier and (pairs := batch.get("pairs")):
            logits = self._logits(self.classifier, words, pairs)
            loss = nn.functional.cross_entropy(logits, pairs["targets"], reduction="sum")
            total = total + loss / pairs["sentences"]
        return total

    @torch.inference_mode()
    def predict(
        self, examples: Sequence[Example], parse: Parse, *, given_mentions: bool = False
    ) -> list[Example]:
        """The examples with predicted annotations. Only sentences with a pair are parsed."""
        tagger = None if given_mentions else self.tagger
        results = [replace(example, relations=[]) for example in examples]
        needed = [example for example in results if tagger or len(example.mentions) > 1]
        for indices in by_length([len(example.words) for example in needed]):
            batch, words = [needed[index] for index in indices], _UNREAD
            if tagger or self._shares_words:
                inputs = self.encoder.prepare([example.words for example in batch])
                words = self.encoder(to_device(inputs, self.device))
            if tagger:
                for example, mentions in zip(batch, tagger.find(words, batch), strict=True):
                    example.mentions = mentions
            rows = [row for row, example in enumerate(batch) if len(example.mentions) > 1]
            if self.classifier and rows:
                paired = [batch[row] for row in rows]
                parsed = [replace(e, syntax=s) for e, s in zip(paired, parse(paired), strict=True)]
                if self._shares_words:
                    words = words[rows, : max(len(example.words) for example in paired)]
                found = self._relate(self.classifier, words, parsed)
                for example, relations in zip(paired, found, strict=True):
                    example.relations = relations
        return results

    @property
    def _shares_words(self) -> bool:
        return self.classifier is not None and self.spec["classifier"]["pairs"] == "shared"

    def _relate(
        self, classifier: GNNClassifier, words: Tensor, examples: list[Example]
    ) -> list[list[Relation]]:
        instances = Instances.of(examples)
        batches = (
            to_device(classifier.prepare(chunk, self.encoder.prepare), self.device)
            for chunk in instances.chunks(classifier.layout.chunk_words)
        )
        logits = torch.cat([self._logits(classifier, words, batch) for batch in batches])
        return instances.relations(classifier.classes, logits.float().softmax(1).cpu().numpy())

    def _logits(self, classifier: GNNClassifier, words: Tensor, batch: Batch) -> Tensor:
        return classifier(self.encoder(batch["marked"]) if "marked" in batch else words, batch)


def _affordable(lengths: np.ndarray, targets: np.ndarray, words: int) -> np.ndarray:
    """The pairs of a training step: all, or past `words` a new draw, related pairs first."""
    if lengths.sum() <= words:
        return np.arange(len(lengths))
    order = np.argsort(torch.rand(len(lengths)).numpy() + (targets == NIL))
    return np.sort(order[: max(1, (lengths[order].cumsum() <= words).sum())])
