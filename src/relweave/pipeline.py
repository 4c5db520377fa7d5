"""A trained model at work: text in, annotated documents out."""

import logging
import reprlib
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from relweave import store
from relweave.coverage import Abilities, describe, unrepresentable
from relweave.document import Document
from relweave.errors import ConfigError, InputError, located
from relweave.example import assemble, join_sentences
from relweave.extractor import Extractor
from relweave.limits import check_sentences
from relweave.nn.memory import keep_few_kernels
from relweave.ontology import Ontology
from relweave.ontology.coding import choose_mapping, code
from relweave.parser.sources import SOURCES, Source
from relweave.relations.instances import MOST_MENTIONS, skipped_pairs
from relweave.scoring.counts import Metrics
from relweave.scoring.extraction import score_extraction
from relweave.segmentation import Segmenter

log = logging.getLogger(__name__)

SYNTAX_FOLDER = "syntax"


class Pipeline:
    """Call it on one text, or `pipe` many. `relweave.load` makes one."""

    def __init__(self, extractor: Extractor, syntax: Source, segmenter: Segmenter) -> None:
        self.extractor, self.syntax, self.segmenter = extractor, syntax, segmenter
        self._strange: set[str] = set()

    @classmethod
    def load(
        cls, model: str | Path | None, *, device: str = "auto", precision: str = "auto"
    ) -> Pipeline:
        keep_few_kernels()
        folder = store.find("default" if model is None else model)
        extractor = Extractor.load(folder, device=device, precision=precision)
        syntax = cls.source(folder, extractor.spec, device=device, precision=precision)
        segmenter = Segmenter(syntax.language, compounds=extractor.spec.get("compounds", False))
        segmenter.prepare()
        return cls(extractor, syntax, segmenter)

    @staticmethod
    def source(folder: Path, spec: store.Spec, *, device: str, precision: str) -> Source:
        """Where the model that is saved in `folder` gets its trees."""
        with store.opening(folder):
            path = None if spec["syntax"] == "given" else folder / SYNTAX_FOLDER
            return SOURCES[spec["syntax"]](
                path, language=spec["language"], device=device, precision=precision
            )

    @property
    def task(self) -> str:
        """`joint`, `entities`, or `relations` for a model that needs the mentions given."""
        return self.extractor.task

    @property
    def ontology(self) -> Ontology | None:
        """The one that it was trained with, if any."""
        return self.extractor.ontology

    def __call__(self, text: str | Document, *, given_mentions: bool = False) -> Document:
        return next(self.pipe([text], given_mentions=given_mentions))

    def pipe(
        self, texts: Iterable[str | Document], *, given_mentions: bool = False
    ) -> Iterator[Document]:
        """One new document for each text or document: lazily, in batches, and in order.

        A document keeps its id, meta, sentences and tokens. With `given_mentions`, and always for
        a model without a tagger, it keeps its mentions too and only relations are predicted.
        """
        if isinstance(texts, str | Document):
            raise InputError("pipe takes many texts. For one, call the model: model(text).")
        if given_mentions and self.task == "entities":
            raise ConfigError("This model only finds mentions, so they cannot be given.")
        return self._annotate(texts, given_mentions or self.task == "relations")

    def evaluate(
        self, gold: list[Document], *, given_mentions: bool = False, mapping: str | None = None
    ) -> tuple[Metrics, list[Document]]:
        """The scores on annotated documents, and the predictions that they are for.

        Other labels than the model's are read through the mapping of its ontology that has them.
        """
        if ontology := self.ontology:
            gold = code(gold, ontology, choose_mapping(gold, ontology, mapping, strict=False))
        predicted = list(self.pipe(gold, given_mentions=given_mentions))
        task = "relations" if given_mentions else self.task
        tagger, classifier = self.extractor.tagger, self.extractor.classifier
        able = Abilities(
            tagger.labels if tagger and not given_mentions else None,
            classifier.labels if classifier else None,
            classifier.classes.symmetric if classifier else (),
            tagger.levels if tagger else 1,
            ontology,
        )
        metrics = score_extraction(gold, predicted, task=task, symmetric=able.symmetric)
        if lost := unrepresentable(able, self.segmenter, gold):
            log.warning("Out of the model's reach, and scored as missed: %s", describe(lost))
        return metrics | {"unrepresentable": lost}, predicted

    def _annotate(self, texts: Iterable[str | Document], given: bool) -> Iterator[Document]:
        documents = (self._admitted(text, given) for text in texts)
        for group in self.segmenter.groups(documents, annotated=given):
            for _, examples in group:
                join_sentences(examples, self.extractor.context)
            batch = [example for _, examples in group for example in examples]
            results = iter(self.extractor.predict(batch, self.syntax, given_mentions=given))
            for document, examples in group:
                predicted = list(islice(results, len(examples)))
                skipped = sum(skipped_pairs(len(example.mentions)) for example in predicted)
                if skipped and self.task != "entities":
                    log.warning(
                        "Document %s: %d far-apart pairs were not classified, in sentences with "
                        "more than %d mentions.",
                        *(_name(document), skipped, MOST_MENTIONS),
                    )
                yield assemble(document, predicted, given_mentions=given)

    def _admitted(self, text: str | Document, given: bool) -> Document:
        if isinstance(text, str):
            if given:
                raise InputError(
                    "Relations are to be classified between given mentions, so the input must be "
                    "documents that have them. For raw text, use a model trained with task=joint."
                )
            return Document(text)
        if not isinstance(text, Document):
            raise InputError(f"Expected a str or a Document, found {reprlib.repr(text)}.")
        with located(f"document {_name(text)}"):
            text.check()
            self.syntax.admit(text)
            if self.task != "entities":
                check_sentences(each.end - each.start for each in text.sentences)
        if given and (ontology := self.ontology):
            for label in sorted(
                {m.label for m in text.mentions} - {*ontology.classes, *self._strange}
            ):
                self._strange.add(label)
                log.warning(
                    "The model's ontology has no class %s, so such mentions get no relations. "
                    "It has: %s.",
                    *(label, ", ".join(ontology.classes)),
                )
        return text


def _name(document: Document) -> str:
    return reprlib.repr(document.text) if document.id is None else str(document.id)
