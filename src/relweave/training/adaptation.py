"""`init=MODEL`: training that starts from a saved model, whose labels may change."""

import logging
import random
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace

from relweave import store
from relweave.corpora.news import invented_texts
from relweave.document import Covers, Document, Mention, Relation
from relweave.entities.base import Tagger
from relweave.entities.neural import CRFTagger
from relweave.errors import ConfigError
from relweave.example import Example
from relweave.extractor import Extractor
from relweave.nn.transfer import transfer
from relweave.ontology import Ontology
from relweave.ontology.model import RelationType
from relweave.parser.sources import Source
from relweave.pipeline import Pipeline
from relweave.relations.base import Classifier
from relweave.relations.gnn import GNNClassifier
from relweave.store import Spec
from relweave.training.config import Config
from relweave.training.extraction import Extraction

log = logging.getLogger(__name__)

_REHEARSED_ARTICLES = 24


class Adaptation(Extraction):
    """The new model has the old one's parts, and its labels less those that the ontology drops.

    What the new documents do not cover, the old model labels for them, so that it is not forgotten.
    """

    def __init__(self, config: Config, ontology: Ontology | None) -> None:
        self._folder = store.find(str(config["init"]))
        self._old = Extractor.restore(self._folder)
        parts = (self._old.tagger, self._old.classifier)
        if not all(isinstance(part, CRFTagger | GNNClassifier | None) for part in parts):
            raise ConfigError("init needs a neural model. The sparse ones are always fitted anew.")
        if (language := self._old.spec["language"]) != str(config["data"]["language"]).lower():
            raise ConfigError(f"init={config['init']} needs data.language={language}.")
        super().__init__(config, ontology or self._old.ontology)
        self.context = self._old.context
        self._is_stated = ontology is not None
        self._renamed = ontology.renamed if ontology else {}
        self._like: dict[str, str] = {}
        self._labels = [label for part in parts if part for label in part.labels]
        if dropped := [label for label in self._labels if not self._kept(label)]:
            log.warning("The ontology lacks %s, which the new model drops.", ", ".join(dropped))
        self._teacher = Pipeline.load(self._folder, **self.running)
        if self._old.classifier:
            kept = filter(None, map(self._kept, self._old.classifier.classes.symmetric))
            self.symmetric = sorted({*self.symmetric, *kept})

    def prepare(
        self, learnt: list[Document], scored: list[Document], unseen: list[Document]
    ) -> None:
        self._like = self._likenesses(learnt)
        for label, like in self._like.items():
            log.info("The new class %s starts from %s.", label, like)
            joins = [k.joins for k in self.ontology.relations.values()] if self.ontology else []
            if self._is_stated and joins and not any(label in pair for j in joins for pair in j):
                log.warning(
                    "It joins no relation. To change that, add 'like: {%s: %s}'.", label, like
                )
        if self.ontology and not self._is_stated:
            self.ontology = _widened(self.ontology, learnt, self._like, self.symmetric)
        super().prepare(learnt, scored, unseen)

    def _source(self) -> tuple[str, Source]:
        if not self._old.classifier:
            return super()._source()
        return self._old.spec["syntax"], Pipeline.source(
            self._folder, self._old.spec, **self.running
        )

    def _start(self, documents: list[Document]) -> tuple[Extractor, list[Example]]:
        model, examples = super()._start(self._completed(documents) + self._rehearsal())
        for name in ("encoder", "tagger", "classifier"):
            if (old := getattr(self._old, name)) and (new := getattr(model, name)):
                transfer(old, new, self._origins)
        return model, examples

    def _has_compounds(self, learnt: list[Document]) -> bool:
        return self._teacher.segmenter.compounds

    def _encoder_spec(self, examples: Sequence[Example]) -> Spec:
        return self._old.spec["encoder"]

    def _tagger_spec(self, examples: Sequence[Example]) -> Spec:
        new, old = super()._tagger_spec(examples), self._old.spec["tagger"]
        if not old:
            return new
        kinds = {(label, named) for was, named in old["kinds"] if (label := self._kept(was))}
        kinds |= {(a, b) for a, b in new["kinds"] if b is not None or a not in dict(kinds)}
        return old | {"kinds": sorted(kinds, key=str), "levels": max(old["levels"], new["levels"])}

    def classifier_spec(self, paired: Sequence[Example]) -> Spec:
        if not (old := self._old.spec["classifier"]):
            return super().classifier_spec(paired)
        labels = {relation.label for example in paired for relation in example.relations}
        entities = {placed.mention.label for example in paired for placed in example.mentions}
        attributes = {
            name: sorted({*entities, *filter(None, map(self._kept, values))})
            if name in ("entity_type", "entity_tag")
            else values
            for name, values in old["attributes"].items()
        }
        labels.update(filter(None, map(self._kept, old["labels"])))
        return old | {
            "labels": sorted(labels),
            "symmetric": self.symmetric,
            "attributes": attributes,
        }

    def _kept(self, label: str) -> str | None:
        """An old label's name now, if it stays."""
        label, ontology = self._renamed.get(label, label), self.ontology
        return label if not ontology or label in (*ontology.classes, *ontology.relations) else None

    def _origin(self, label: str) -> str:
        """The old label that a label starts from."""
        label = self._like.get(label, label)
        if label in self._labels and label not in self._renamed:
            return label
        return next((old for old, new in self._renamed.items() if new == label), label)

    def _origins(self, meaning: Hashable) -> list[Hashable]:
        if not isinstance(meaning, tuple):
            return [meaning]
        was = [self._origin(each) if isinstance(each, str) else each for each in meaning]
        return [tuple(was), meaning, tuple(True if each is None else each for each in was)]

    def _tagged(self, documents: list[Document]) -> list[list[Mention]]:
        """The old model's mentions, under their new names."""
        if not self._old.tagger or not self.tags:
            return [[] for _ in documents]
        return [
            [replace(m, label=name) for m in found.mentions if (name := self._kept(m.label))]
            for found in self._teacher.pipe(documents)
        ]

    def _likenesses(self, documents: list[Document]) -> dict[str, str]:
        """For each new class, the one that the old model takes most of its mentions for."""
        known = self._staying(self._old.tagger)
        new = [each for each in documents if any(m.label not in known for m in each.mentions)]
        totals = Counter(mention.label for document in new for mention in document.mentions)
        taken = Counter(
            (gold.label, label)
            for document, found in zip(new, self._tagged(new), strict=True)
            for gold in document.mentions
            for label in {mention.label for mention in found if _overlap(gold, mention)}
            if gold.label not in known
        )
        return {a: b for (a, b), count in taken.most_common()[::-1] if 2 * count > totals[a]}

    def _completed(self, documents: list[Document]) -> list[Document]:
        """The documents with the old model's labels for what they do not cover."""
        completed = [*map(self._with_mentions, documents, self._tagged(documents), strict=True)]
        if not self._old.classifier or not self.relates:
            return completed
        as_before = (
            replace(each, mentions=[replace(m, label=self._origin(m.label)) for m in each.mentions])
            for each in completed
        )
        related = self._teacher.pipe(as_before, given_mentions=True)
        return [*map(self._with_relations, documents, completed, related, strict=True)]

    def _rehearsal(self) -> list[Document]:
        """For the shipped model, news as it reads it now. Any mention might be of a new class."""
        if self._folder != store.SHIPPED or not self.tags:
            return []
        texts = random.Random(0).sample(invented_texts(), _REHEARSED_ARTICLES)
        documents = self._completed([Document(text, covers=Covers([], [])) for text in texts])
        for mention in (mention for document in documents for mention in document.mentions):
            mention.alternatives = [
                new for new, like in self._like.items() if like == mention.label
            ]
        return documents

    def _with_mentions(self, document: Document, found: list[Mention]) -> Document:
        covers, gold = document.covers or Covers(), [_named(m, found) for m in document.mentions]
        # Mentions that are there for their relations alone would be taught, once they are covered.
        if covers.mentions is None or not all(covers.mention(m.label, m.named) for m in gold):
            return replace(document, mentions=gold)
        added = [
            mention
            for mention in found
            if not covers.mention(mention.label, mention.named)
            and not any(_overlap(mention, own) for own in gold)
        ]
        wider = covers._replace(mentions=covers.mentions + self._staying(self._old.tagger))
        return replace(document, mentions=gold + added, covers=wider)

    def _with_relations(self, gold: Document, document: Document, found: Document) -> Document:
        covers = document.covers or Covers()
        taken = {frozenset((each.head, each.tail)) for each in gold.relations}
        added = [
            Relation(each.head, each.tail, label)
            for each in found.relations
            if (label := self._kept(each.label))
            and (not covers.relation(label) or max(each.head, each.tail) >= len(gold.mentions))
            and frozenset((each.head, each.tail)) not in taken
        ]
        if covers.relations is not None:
            covers = covers._replace(
                relations=covers.relations + self._staying(self._old.classifier)
            )
        return replace(document, relations=gold.relations + added, covers=covers)

    def _staying(self, part: Tagger | Classifier | None) -> list[str]:
        return [*filter(None, map(self._kept, part.labels if part else ()))]


def _overlap(first: Mention, second: Mention) -> bool:
    return first.start < second.end and second.start < first.end


def _named(mention: Mention, found: list[Mention]) -> Mention:
    """Where the corpus does not say whether a mention is named, the old model does."""
    said = [each.named for each in found if _overlap(each, mention) and each.named is not None]
    return replace(mention, named=any(said)) if mention.named is None and said else mention


def _widened(
    ontology: Ontology, documents: list[Document], like: dict[str, str], symmetric: list[str]
) -> Ontology:
    """The old model's ontology with room for all that the documents have."""
    for label in sorted({mention.label for each in documents for mention in each.mentions}):
        if label not in ontology.classes:
            ontology = ontology.with_class(label, like.get(label))
    relations = dict(ontology.relations)
    for document in documents:
        for head, tail, label in ((r.head, r.tail, r.label) for r in document.relations):
            kind = relations.get(label, RelationType(frozenset(), label in symmetric))
            ends = document.mentions[head].label, document.mentions[tail].label
            joins = {ends, ends[::-1]} if kind.symmetric else {ends}
            relations[label] = kind._replace(joins=kind.joins | joins)
    return replace(ontology, relations=relations)
