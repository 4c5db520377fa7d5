"""Training a tagger, a relation classifier, or both."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from relweave.coverage import Abilities, describe, unrepresentable
from relweave.document import Document
from relweave.entities.taggers import TAGGERS
from relweave.errors import InputError, located, require_choice
from relweave.example import Example, Placed
from relweave.extractor import Extractor
from relweave.parser.cache import Cached
from relweave.parser.sources import SOURCES
from relweave.pipeline import SYNTAX_FOLDER, Pipeline
from relweave.relations.attributes import Attributes
from relweave.relations.base import FittedClassifier
from relweave.relations.classifiers import CLASSIFIERS
from relweave.scoring.counts import Metrics
from relweave.scoring.extraction import score_extraction
from relweave.store import Spec
from relweave.training.config import Config
from relweave.training.task import Task

log = logging.getLogger(__name__)


class Extraction(Task[Extractor]):
    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.tags, self.relates = config["task"] != "relations", config["task"] != "entities"
        self.syntax_kind = self._syntax_kind()
        source, path = SOURCES[self.syntax_kind], config["syntax"].get("model")
        self.syntax = Cached(source(path, language=self.language, **self.running))

    def prepare(
        self, learnt: list[Document], scored: list[Document], unseen: list[Document]
    ) -> None:
        for document in learnt + scored + unseen:
            with located(f"document {document.id}"):
                self.syntax.admit(document)
                if self.syntax_kind == "given":
                    self._require_trees(document)
        entities = {mention.label for document in learnt for mention in document.mentions}
        relations = {relation.label for document in learnt for relation in document.relations}
        symmetric = self.config["data"]["symmetric"]
        for label in symmetric if self.relates else ():
            require_choice("data.symmetric", label, sorted(relations))
        able = Abilities(
            entities if self.tags else None, relations if self.relates else None, symmetric
        )
        if lost := unrepresentable(able, self.segmenter, learnt):
            log.warning("In the training data, out of the model's reach: %s", describe(lost))
        self.examples(learnt)
        self.syntax([e for each in scored for e in self.segmenter(each, annotated=not self.tags)])

    def examples(self, documents: Sequence[Document]) -> list[list[Example]]:
        """Each document's annotated sentences; those with a pair are parsed."""
        grouped = [self.segmenter(document, annotated=True) for document in documents]
        paired = [example for examples in grouped for example in examples if example.has_pair]
        for example, syntax in zip(paired, self.syntax(paired), strict=True):
            example.syntax = syntax
            if self.tags:
                example.mentions = [_as_tagged(placed) for placed in example.mentions]
        return grouped

    def classifier_spec(self, paired: Sequence[Example]) -> Spec:
        config, gnn = self.config, self.config["gnn"]
        labels = sorted({relation.label for example in paired for relation in example.relations})
        if not labels:
            raise InputError("No training relation lies within a sentence. Choose task=entities.")
        kind = CLASSIFIERS[config["classifier"]["kind"]]
        used = [name for name, is_used in config["attributes"].items() if is_used]
        spec = config["classifier"] | {
            "labels": labels,
            "symmetric": config["data"]["symmetric"],
            "attributes": Attributes.survey(paired, used, words=kind.lists_words),
            "features": {name: config["features"][name] for name in config["graphs"]},
            "pruning": config["pruning"],
        }
        if issubclass(kind, FittedClassifier):
            return spec
        network = {"layer": gnn["kind"], "layers": gnn["layers"], "width": gnn["width"]}
        return spec | network | {"pairs": config["pairs"]}

    def predict(self, model: Extractor, documents: Sequence[Document]) -> list[Document]:
        return list(Pipeline(model, self.syntax, self.segmenter).pipe(documents))

    def score(self, gold: Sequence[Document], predicted: Sequence[Document]) -> Metrics:
        symmetric = self.config["data"]["symmetric"]
        return score_extraction(gold, predicted, task=self.config["task"], symmetric=symmetric)

    def headline(self, metrics: Metrics) -> float:
        measure = self.config["data"]["measure"]
        return fmean(metrics[name][measure] for name in ("entity", "relation") if name in metrics)

    def save(self, model: Extractor, folder: Path) -> None:
        super().save(model, folder)
        self.syntax.save(folder / SYNTAX_FOLDER)

    def evaluate(self, folder: Path, gold: list[Document]) -> tuple[Metrics, list[Document]]:
        return Pipeline.load(folder, **self.running).evaluate(gold)

    def _start(self, documents: list[Document]) -> tuple[Extractor, list[Example]]:
        everything = [example for examples in self.examples(documents) for example in examples]
        paired = [example for example in everything if example.has_pair]
        examples, tagger = everything if self.tags else paired, self.config["tagger"]
        fitted = issubclass(CLASSIFIERS[self.config["classifier"]["kind"]], FittedClassifier)
        encodes = self.tags or not fitted
        model = Extractor(
            {
                "language": self.language,
                "syntax": self.syntax_kind,
                "classifier": self.classifier_spec(paired) if self.relates else None,
                "tagger": tagger | TAGGERS[tagger["kind"]].survey(examples) if self.tags else None,
                "encoder": self._encoder_spec(examples) if encodes else {"kind": "none"},
            }
        )
        if isinstance(model.classifier, FittedClassifier):
            model.spec["classifier"] |= model.classifier.fit(paired, self.config["seed"])
        return model, examples

    def _syntax_kind(self) -> str:
        syntax, graphs = self.config["syntax"], self.config["graphs"]
        if not self.relates or not graphs:
            return "none"
        shipped = syntax["kind"] == "builtin" and syntax["model"] is None
        if shipped and self.language != "en" and graphs == ["seq"]:
            log.info("With no parser for this language, a sequence graph is the whole sentence.")
            return "none"
        return syntax["kind"]

    def _require_trees(self, document: Document) -> None:
        for example in self.segmenter(document, annotated=False):
            if not example.syntax.has_tree:
                raise InputError(
                    f"syntax=given, but the sentence '{' '.join(example.words[:8])} ...' has no "
                    "tree. Give every sentence its heads or phrases, or choose syntax=builtin."
                )


def _as_tagged(placed: Placed) -> Placed:
    """A gold mention less what no tagger supplies, so that the classifier cannot rely on it."""
    return Placed(
        placed.start, placed.end, replace(placed.mention, subtype=None, mention_type=None)
    )
