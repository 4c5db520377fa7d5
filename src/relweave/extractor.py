"""The extractor: a tagger, a relation classifier, or both on one encoder."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from relweave import store
from relweave.document import Relation
from relweave.entities.base import Tagger
from relweave.entities.neural import CRFTagger
from relweave.entities.taggers import TAGGERS
from relweave.example import Example, passages
from relweave.nn.batching import by_length, padded
from relweave.nn.choices import choice_loss
from relweave.nn.device import Batch, to_device
from relweave.nn.model import Model
from relweave.nn.streams import in_streams
from relweave.ontology.reading import from_values
from relweave.relations.base import Classifier, FittedClassifier
from relweave.relations.classes import NIL, Classes
from relweave.relations.classifiers import CLASSIFIERS
from relweave.relations.gnn import GNNClassifier
from relweave.relations.instances import Instances, candidate_pairs
from relweave.relations.layouts import Shared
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
        given: Spec = {"input_width": self.encoder.width}
        tagger, classifier = spec["tagger"], spec["classifier"]
        self.tagger = store.build(TAGGERS, tagger, **given) if tagger else None
        self.ontology = from_values(spec["ontology"]) if spec["ontology"] else None
        given["ontology"] = self.ontology
        self.context: int = spec.get("context", 0)
        self.classifier = store.build(CLASSIFIERS, classifier, **given) if classifier else None

    @property
    def task(self) -> str:
        if self.tagger is None:
            return "relations"
        return "entities" if self.classifier is None else "joint"

    def freeze(self, dtype: torch.dtype) -> None:
        super().freeze(dtype)
        if isinstance(self.classifier, GNNClassifier):
            self.classifier.precision = dtype

    def collate(self, examples: Sequence[Example]) -> Batch:
        batch: Batch = {"sentences": torch.tensor(len(examples))}
        if isinstance(self.tagger, CRFTagger) or self._shares_words:
            batch["inputs"] = self._inputs(examples)
        if isinstance(self.tagger, CRFTagger):
            batch["tags"] = self.tagger.collate(examples)
        if isinstance(network := self.classifier, GNNClassifier) and any(
            e.has_pair for e in examples
        ):
            instances = Instances.of(examples)
            right, telling = instances.right(network.classes)
            instances, right = instances.select(telling), right[telling]
            if len(instances):
                kept = _affordable(
                    instances.lengths(), ~right[:, NIL], network.layout.training_words
                )
                batch["pairs"] = network.prepare(instances.select(kept), self.encoder.prepare)
                batch["pairs"]["right"] = torch.from_numpy(right[kept])
        return batch

    def loss(self, batch: Batch) -> Tensor:
        """The negative log likelihood of a sentence's tags and of its pairs' classes."""
        words = self._encode(batch["inputs"]) if "inputs" in batch else _UNREAD
        total = torch.zeros((), device=self.device, requires_grad=True)
        if isinstance(self.tagger, CRFTagger):
            total = total + self.tagger.loss(words, batch["tags"])
        if isinstance(self.classifier, GNNClassifier) and (pairs := batch.get("pairs")):
            logits = self._logits(self.classifier, words, pairs)
            total = total + choice_loss(logits, pairs["right"]) / batch["sentences"]
        return total

    def scorers(self) -> list[nn.Module]:
        tags = [self.tagger.emissions] if isinstance(self.tagger, CRFTagger) else []
        return [*tags, *([self.classifier] if isinstance(self.classifier, GNNClassifier) else [])]

    def predict(
        self, examples: Sequence[Example], parse: Parse, *, given_mentions: bool = False
    ) -> list[Example]:
        """The examples with predicted annotations. Only sentences with a pair are parsed."""
        tagger = None if given_mentions else self.tagger
        results = [replace(example, relations=[]) for example in examples]
        needed = passages([example for example in results if tagger or example.has_pair])
        lengths = self.encoder.lengths([group[0].passage for group in needed])
        batches = [[e for row in rows for e in needed[row]] for rows in by_length(lengths)]
        # The longest sentences go first, so that the streams end at about the same time.
        in_streams(partial(self._annotate, tagger, parse), batches[::-1], wanted=self.is_int8)
        return results

    @property
    def _shares_words(self) -> bool:
        return isinstance(self.classifier, GNNClassifier) and self.classifier.layout is Shared

    def _inputs(self, examples: Sequence[Example]) -> Batch:
        """With context, `own` has each sentence's places among the padded passages' words."""
        groups = passages(examples)
        inputs = self.encoder.prepare([group[0].passage for group in groups])
        if self.context:
            longest = max(len(group[0].passage) for group in groups)
            starts = [row * longest + e.start for row, group in enumerate(groups) for e in group]
            inputs["own"] = padded(
                [range(n, n + len(e.words)) for n, e in zip(starts, examples, strict=True)]
            )
        return inputs

    def _encode(self, inputs: Batch) -> Tensor:
        words = self.encoder(inputs)
        if self.context:
            return nn.functional.embedding(inputs["own"], words.flatten(0, 1))
        return words

    def _annotate(self, tagger: Tagger | None, parse: Parse, batch: list[Example]) -> None:
        words = _UNREAD
        if (tagger and tagger.reads_vectors) or self._shares_words:
            words = self._encode(to_device(self._inputs(batch), self.device))
        if tagger:
            for example, mentions in zip(batch, tagger.find(words, batch), strict=True):
                example.mentions = mentions
        if self.classifier and (rows := _relatable(batch, self.classifier.classes)):
            paired = [batch[row] for row in rows]
            parsed = [replace(e, syntax=s) for e, s in zip(paired, parse(paired), strict=True)]
            if self._shares_words:
                words = words[rows, : max(len(example.words) for example in paired)]
            found = self._relate(self.classifier, words, parsed)
            for example, relations in zip(paired, found, strict=True):
                example.relations = relations

    def _relate(
        self, classifier: Classifier, words: Tensor, examples: list[Example]
    ) -> list[list[Relation]]:
        instances = Instances.of(examples).possible(classifier.classes)
        # Small results that outlived their chunks would keep glibc from reusing the room between.
        shares, done = np.empty((len(instances), len(classifier.classes))), 0
        for chunk in instances.chunks(classifier.chunk_words):
            shares[done : done + len(chunk)] = self._classify(words, chunk)
            done += len(chunk)
        return instances.relations(classifier.classes, shares, classifier.threshold)

    def _classify(self, words: Tensor, instances: Instances) -> np.ndarray:
        if not isinstance(network := self.classifier, GNNClassifier):
            return cast(FittedClassifier, self.classifier).probabilities(instances)
        batch = to_device(network.prepare(instances, self.encoder.prepare), self.device)
        return self._logits(network, words, batch).float().softmax(1).cpu().numpy()

    def _logits(self, classifier: GNNClassifier, words: Tensor, batch: Batch) -> Tensor:
        return classifier(self.encoder(batch["marked"]) if "marked" in batch else words, batch)


def _relatable(examples: list[Example], classes: Classes) -> list[int]:
    """The examples with a pair that the ontology allows a relation. No other needs a parse."""

    def has_one(example: Example) -> bool:
        mentions = [placed.mention for placed in example.mentions]
        allowed = classes.allowed(mentions, candidate_pairs(len(mentions)))
        return allowed.sum() > len(allowed)  # Nil is always allowed.

    return [row for row, example in enumerate(examples) if example.has_pair and has_one(example)]


def _affordable(lengths: np.ndarray, related: np.ndarray, words: int) -> np.ndarray:
    """The pairs of a training step: all, or past `words` a new draw, related pairs first."""
    if lengths.sum() <= words:
        return np.arange(len(lengths))
    order = np.argsort(torch.rand(len(lengths)).numpy() + (related == 0))
    return np.sort(order[: max(1, (lengths[order].cumsum() <= words).sum())])
