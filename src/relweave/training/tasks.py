"""What differs between training an extractor and training a parser."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import fmean

import torch

from relweave.corpora.named import Corpus
from relweave.coverage import describe, unrepresentable
from relweave.document import Document
from relweave.entities.taggers import TAGGERS
from relweave.errors import InputError, located, require_choice
from relweave.example import Example, Placed, assemble
from relweave.extractor import Extractor
from relweave.nn.encoders import ENCODERS
from relweave.nn.model import Model
from relweave.parser.cache import cached_parses
from relweave.parser.documents import evaluate_parser
from relweave.parser.model import LONGEST_PIECE, Parser
from relweave.parser.sources import SOURCES, Source
from relweave.pipeline import SYNTAX_FOLDER, Pipeline
from relweave.relations.attributes import Attributes
from relweave.scoring.counts import Metrics
from relweave.scoring.extraction import score_extraction
from relweave.segmentation import Segmenter
from relweave.store import Spec
from relweave.syntax import Syntax
from relweave.training.config import Config

log = logging.getLogger(__name__)


class Task(ABC):
    """An untrained model with the examples that it learns from."""

    model: Model
    examples: list[Example]

    def __init__(self, config: Config, corpus: Corpus) -> None:
        self.config, self.corpus = config, corpus
        self.language = str(config["data"]["language"]).lower()
        self.segmenter = Segmenter(self.language)
        # How the saved model is run: as `relweave.load` would, unless fp32 was asked for.
        trainer = config["trainer"]
        precision = "fp32" if "32" in str(trainer["precision"]) else "auto"
        self.running = {"device": trainer["accelerator"], "precision": precision}

    @abstractmethod
    def score_dev(self) -> float:
        """The one number by which the best epoch is chosen."""

    @abstractmethod
    def evaluate(self, folder: Path, gold: list[Document]) -> tuple[Metrics, list[Document]]:
        """The scores and the predictions of the model that was saved in `folder`."""

    def save(self, folder: Path) -> None:
        # An adapter is for passing around, and loses nothing measurable at half the size.
        small = self.config["encoder"].get("adapter_rank")
        self.model.save(folder, torch.float16 if small else torch.float32)

    def _encoder_spec(self) -> Spec:
        spec = {k: v for k, v in self.config["encoder"].items() if k != "learning_rate"}
        if "name" in spec:
            spec["name"] = str(Path(str(spec["name"])).expanduser())
        return spec | ENCODERS[spec["kind"]].survey([example.words for example in self.examples])


class Parsing(Task):
    model: Parser

    def __init__(self, config: Config, corpus: Corpus) -> None:
        super().__init__(config, corpus)
        examples = [e for each in corpus.train for e in self.segmenter(each, annotated=False)]
        annotated = [example for example in examples if example.syntax != Syntax()]
        self.examples = [e for e in annotated if len(e.words) <= 2 * LONGEST_PIECE]
        if unused := len(examples) - len(self.examples):
            log.warning(
                "%d sentences without syntax, or of over %d words, are not trained on.",
                *(unused, 2 * LONGEST_PIECE),
            )
        spec = {"language": self.language, "encoder": self._encoder_spec(), **config["parser"]}
        self.model = Parser(spec | Parser.survey(self.examples))

    def score_dev(self) -> float:
        metrics, _ = evaluate_parser(self.model, self.corpus.dev)
        return fmean([each.get("f1", each.get("accuracy")) for each in metrics.values()] or [0])

    def evaluate(self, folder: Path, gold: list[Document]) -> tuple[Metrics, list[Document]]:
        return evaluate_parser(Parser.load(folder, **self.running), gold)


class Extraction(Task):
    model: Extractor

    def __init__(self, config: Config, corpus: Corpus) -> None:
        super().__init__(config, corpus)
        self.task = config["task"]
        self.given = self.task == "relations"
        kind = self._syntax_kind()
        path = config["syntax"].get("model")
        self.syntax: Source = SOURCES[kind](path, language=self.language, **self.running)
        for document in corpus.train + corpus.dev + corpus.test:
            with located(f"document {document.id}"):
                self.syntax.admit(document)
                if kind == "given":
                    self._require_trees(document)

        examples = [e for each in corpus.train for e in self.segmenter(each, annotated=True)]
        if not self.given:
            for example in examples:
                example.mentions = [_as_tagged(placed) for placed in example.mentions]
        paired = [example for example in examples if len(example.mentions) > 1]
        if self.task != "entities" and not any(example.relations for example in paired):
            raise InputError("No training relation lies within a sentence. Choose task=entities.")
        self.examples = paired if self.given else examples
        self._parse(paired)
        self._dev = [self.segmenter(document, annotated=self.given) for document in corpus.dev]
        self._parse([example for examples in self._dev for example in examples])

        self.model = Extractor(
            {
                "language": self.language,
                "syntax": kind,
                "encoder": self._encoder_spec(),
                "tagger": None if self.given else self._tagger_spec(),
                "classifier": None if self.task == "entities" else self._classifier_spec(paired),
            }
        )
        if lost := unrepresentable(self.model, self.segmenter, corpus.train, given_mentions=False):
            log.warning("In the training data, out of the model's reach: %s", describe(lost))

    def score_dev(self) -> float:
        examples = [example for examples in self._dev for example in examples]
        results = iter(self.model.predict(examples, lambda batch: [e.syntax for e in batch]))
        predicted = [
            assemble(document, list(islice(results, len(examples))), given_mentions=self.given)
            for document, examples in zip(self.corpus.dev, self._dev, strict=True)
        ]
        metrics = score_extraction(
            self.corpus.dev, predicted, task=self.task, symmetric=self.model.symmetric
        )
        measure = self.config["data"]["measure"]
        return fmean(metrics[name][measure] for name in ("entity", "relation") if name in metrics)

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.syntax.save(folder / SYNTAX_FOLDER)

    def evaluate(self, folder: Path, gold: list[Document]) -> tuple[Metrics, list[Document]]:
        return Pipeline.load(folder, **self.running).evaluate(gold)

    def _syntax_kind(self) -> str:
        syntax, graphs = self.config["syntax"], self.config["graphs"]
        if self.task == "entities" or not graphs:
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

    def _parse(self, examples: Sequence[Example]) -> None:
        for example, syntax in zip(examples, cached_parses(self.syntax, examples), strict=True):
            example.syntax = syntax

    def _tagger_spec(self) -> Spec:
        tagger = self.config["tagger"]
        return tagger | TAGGERS[tagger["kind"]].survey(self.examples)

    def _classifier_spec(self, paired: list[Example]) -> Spec:
        config, gnn = self.config, self.config["gnn"]
        labels = sorted({relation.label for example in paired for relation in example.relations})
        for label in config["data"]["symmetric"]:
            require_choice("data.symmetric", label, labels)
        used = [name for name, is_used in config["attributes"].items() if is_used]
        return config["classifier"] | {
            "labels": labels,
            "symmetric": config["data"]["symmetric"],
            "attributes": Attributes.survey(paired, used),
            "features": {name: config["features"][name] for name in config["graphs"]},
            "pruning": config["pruning"],
            "pairs": config["pairs"],
            "layer": gnn["kind"],
            "layers": gnn["layers"],
            "width": gnn["width"],
        }


def _as_tagged(placed: Placed) -> Placed:
    """A gold mention less what no tagger supplies, so that the classifier cannot rely on it."""
    return Placed(
        placed.start, placed.end, replace(placed.mention, subtype=None, mention_type=None)
    )
