"""Parsing whole documents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from relweave.document import Document, Sentence
from relweave.errors import located
from relweave.parser.model import Parser
from relweave.parser.sources import check_language
from relweave.scoring.counts import Metrics
from relweave.scoring.parsing import score_parses
from relweave.segmentation import Segmenter


def parse_documents(parser: Parser, documents: Iterable[Document]) -> Iterator[Document]:
    """Each document with a parse for every sentence; given tokens and sentences are kept."""
    for group in Segmenter(parser.spec["language"]).groups(documents, annotated=False):
        parses = iter(parser.parse([e.words for _, examples in group for e in examples]))
        for document, examples in group:
            with located(f"document {document.id}"):
                check_language(document, parser.spec["language"])
            names = {sentence.start: sentence.id for sentence in document.sentences}
            sentences = [
                Sentence(
                    e.offsets[0][0], e.offsets[-1][1], e.offsets, s, names.get(e.offsets[0][0])
                )
                for e, s in zip(examples, islice(parses, len(examples)), strict=True)
            ]
            yield replace(document, sentences=sentences)


def evaluate_parser(parser: Parser, gold: list[Document]) -> tuple[Metrics, list[Document]]:
    predicted = list(parse_documents(parser, gold))
    return score_documents(gold, predicted), predicted


def score_documents(gold: Iterable[Document], predicted: Iterable[Document]) -> Metrics:
    """The scores on the sentences that have given tokens."""
    pairs = []
    for wanted, found in zip(gold, predicted, strict=True):
        parses = {sentence.start: sentence.syntax for sentence in found.sentences}
        pairs += [(s.syntax, parses[s.tokens[0][0]]) for s in wanted.sentences if s.tokens]
    return score_parses(pairs)
