"""Training a parser on a treebank."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

from relweave.document import Document
from relweave.example import Example
from relweave.parser.documents import evaluate_parser, parse_documents, score_documents
from relweave.parser.model import LONGEST_PIECE, Parser
from relweave.scoring.counts import Metrics
from relweave.syntax import Syntax
from relweave.training.task import Evaluator, Task

log = logging.getLogger(__name__)

_LONGEST = 2 * LONGEST_PIECE


class Parsing(Task[Parser]):
    def prepare(
        self, learnt: list[Document], scored: list[Document], unseen: list[Document]
    ) -> None:
        if unused := sum(not _is_usable(example) for example in self._examples(learnt)):
            log.warning(
                "%d sentences without syntax, or of over %d words, are not trained on.",
                *(unused, _LONGEST),
            )

    def predict(self, model: Parser, documents: Sequence[Document]) -> list[Document]:
        return list(parse_documents(model, documents))

    def score(self, gold: Sequence[Document], predicted: Sequence[Document]) -> Metrics:
        return score_documents(gold, predicted)

    def headline(self, metrics: Metrics) -> float:
        return fmean([each.get("f1", each.get("accuracy")) for each in metrics.values()] or [0])

    def evaluator(self, folder: Path) -> Evaluator:
        return partial(evaluate_parser, Parser.load(folder, **self.running))

    def _start(self, documents: list[Document]) -> tuple[Parser, list[Example]]:
        examples = list(filter(_is_usable, self._examples(documents)))
        spec = {"language": self.language, "encoder": self._encoder_spec(examples)}
        return Parser(spec | self.config["parser"] | Parser.survey(examples)), examples

    def _examples(self, documents: list[Document]) -> list[Example]:
        return [e for document in documents for e in self.segmenter(document, annotated=False)]


def _is_usable(example: Example) -> bool:
    return example.syntax != Syntax() and len(example.words) <= _LONGEST
