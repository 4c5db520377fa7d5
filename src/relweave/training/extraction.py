"""Training a tagger, a relation classifier, or both."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from relweave.coverage import Abilities, describe, unrepresentable
from relweave.document import Covers, Document
from relweave.entities.crfsuite import CRFSuiteTagger
from relweave.entities.taggers import TAGGERS
from relweave.errors import ConfigError, InputError, located, require_choice
from relweave.example import Example, Placed, join_sentences
from relweave.extractor import Extractor
from relweave.limits import check_sentences
from relweave.ontology import Ontology
from relweave.ontology.reading import to_values
from relweave.parser.cache import Cached
from relweave.parser.sources import SOURCES, Source
from relweave.pipeline import SYNTAX_FOLDER, Pipeline
from relweave.relations.attributes import Attributes
from relweave.relations.base import FittedClassifier
from relweave.relations.classifiers import CLASSIFIERS
from relweave.scoring.counts import Metrics
from relweave.scoring.extraction import score_extraction
from relweave.segmentation import has_compounds
from relweave.store import Spec
from relweave.training.config import Config
from relweave.training.task import Evaluator, Task

log = logging.getLogger(__name__)


class Extraction(Task[Extractor]):
    def __init__(self, config: Config, ontology: Ontology | None = None) -> None:
        super().__init__(config)
        self.ontology = ontology
        self.symmetric = sorted(
            {*config["data"]["symmetric"], *(ontology.symmetric if ontology else ())}
        )
        self.tags, self.relates = config["task"] != "relations", config["task"] != "entities"
        self.context: int = config["context"]
        self.syntax_kind, source = self._source()
        self.syntax = Cached(source)

    def prepare(
        self, learnt: list[Document], scored: list[Document], unseen: list[Document]
    ) -> None:
        self.segmenter.compounds = self._has_compounds(learnt)
        for document in learnt + scored + unseen:
            with located(f"document {document.id}"):
                self.syntax.admit(document)
                if self.relates:
                    check_sentences(each.end - each.start for each in document.sentences)
                if self.syntax_kind == "given":
                    self._require_trees(document)
        entities = {mention.label for document in learnt for mention in document.mentions}
        relations = {relation.label for document in learnt for relation in document.relations}
        for label in self.config["data"]["symmetric"] if self.relates else ():
            require_choice("data.symmetric", label, sorted(relations))
        able = Abilities(
            entities if self.tags else None,
            relations if self.relates else None,
            self.symmetric,
            self.config["tagger"]["levels"],
            self.ontology,
        )
        if lost := unrepresentable(able, self.segmenter, learnt):
            log.warning("In the training data, out of the model's reach: %s", describe(lost))
        self.examples(learnt)
        if self.syntax_kind != "none":
            self.syntax([e for d in scored for e in self.segmenter(d, annotated=not self.tags)])

    def examples(self, documents: Sequence[Document]) -> list[list[Example]]:
        """Each document's annotated sentences; those with a pair are parsed."""
        grouped = [self.segmenter(document, annotated=True) for document in documents]
        for document, examples in zip(documents, grouped, strict=True):
            join_sentences(examples, self.context)
            for example in examples:
                example.covers = document.covers or Covers()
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
            "symmetric": self.symmetric,
            "attributes": Attributes.survey(paired, used, words=kind.lists_words),
            "features": {name: config["features"][name] for name in config["graphs"]},
            "pruning": config["pruning"],
        }
        if issubclass(kind, FittedClassifier):
            return spec
        network = {"layer": gnn["kind"], "layers": gnn["layers"], "width": gnn["width"]}
        return spec | network | {"pairs": config["pairs"], "positions": gnn["positions"]}

    def predict(self, model: Extractor, documents: Sequence[Document]) -> list[Document]:
        return list(Pipeline(model, self.syntax, self.segmenter).pipe(documents))

    def score(self, gold: Sequence[Document], predicted: Sequence[Document]) -> Metrics:
        return score_extraction(gold, predicted, task=self.config["task"], symmetric=self.symmetric)

    def headline(self, metrics: Metrics) -> float:
        measure = self.config["data"]["measure"]
        return fmean([metrics[n][measure] for n in ("entity", "relation") if n in metrics] or [0])

    def save(self, model: Extractor, folder: Path) -> None:
        super().save(model, folder)
        self.syntax.save(folder / SYNTAX_FOLDER)

    def evaluator(self, folder: Path) -> Evaluator:
        return Pipeline.load(folder, **self.running).evaluate

    def _start(self, documents: list[Document]) -> tuple[Extractor, list[Example]]:
        everything = [example for examples in self.examples(documents) for example in examples]
        paired = [example for example in everything if example.has_pair]
        tagger = self._tagger_spec(everything) if self.tags else None
        if tagger:
            _check_coverage(tagger, everything)
        classifier = self.classifier_spec(paired) if self.relates else None
        tags_vectors = tagger and TAGGERS[tagger["kind"]].reads_vectors
        examples = everything if tags_vectors else paired
        encodes = tags_vectors or (classifier and classifier["kind"] == "gnn")
        model = Extractor(
            {
                "language": self.language,
                "syntax": self.syntax_kind,
                "context": self.context,
                "compounds": self.segmenter.compounds,
                "ontology": self.ontology and to_values(self.ontology),
                "classifier": classifier,
                "tagger": tagger,
                "encoder": self._encoder_spec(examples) if encodes else {"kind": "none"},
            }
        )
        if isinstance(model.classifier, FittedClassifier):
            model.spec["classifier"] |= model.classifier.fit(paired, self.config["seed"])
        if isinstance(model.tagger, CRFSuiteTagger):
            model.spec["tagger"] |= model.tagger.fit(everything)
        return model, examples

    def _has_compounds(self, learnt: list[Document]) -> bool:
        return has_compounds(learnt)

    def _tagger_spec(self, examples: Sequence[Example]) -> Spec:
        settings = self.config["tagger"]
        spec = settings | TAGGERS[settings["kind"]].survey(examples, settings["levels"])
        if not spec["kinds"]:
            raise InputError("No training mention has a label that its corpus covers.")
        return spec

    def _source(self) -> tuple[str, Source]:
        kind, path = self._syntax_kind(), self.config["syntax"].get("model")
        return kind, SOURCES[kind](path, language=self.language, **self.running)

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


def _check_coverage(tagger: Spec, examples: Sequence[Example]) -> None:
    covered = (each.covers.mention(*kind) for each in examples for kind in tagger["kinds"])
    if not TAGGERS[tagger["kind"]].takes_partial_labels and not all(covered):
        raise ConfigError(
            f"tagger={tagger['kind']} cannot learn from a partly labelled corpus. Choose from: "
            f"{', '.join(name for name, each in TAGGERS.items() if each.takes_partial_labels)}."
        )


def _as_tagged(placed: Placed) -> Placed:
    """A gold mention less what no tagger supplies, so that the classifier cannot rely on it."""
    return Placed(
        placed.start, placed.end, replace(placed.mention, subtype=None, mention_type=None)
    )
