"""What `relweave evaluate` scores, and with what."""

import logging
from pathlib import Path

from relweave.cli.console import starting
from relweave.corpora.named import CORPORA, SPLITS, has_splits, load_corpus, select_split
from relweave.corpora.reading import read_gold
from relweave.document import Document
from relweave.errors import InputError, require_choice
from relweave.scoring.counts import Metrics

log = logging.getLogger(__name__)


def gold_documents(data: str, split: str, format: str | None) -> list[Document]:
    require_choice("--split", split, SPLITS)
    if data in CORPORA and not Path(data).exists():
        documents = getattr(load_corpus(data), split)
    elif has_splits(documents := read_gold(data, format=format)):
        log.info("%s holds several splits; scoring %s.", data, split)
        documents = select_split(documents, split)
    if not documents:
        raise InputError(f"{data} has no documents to score.")
    return documents


def score(
    model: str | None,
    gold: list[Document],
    given_mentions: bool,
    mapping: str | None,
    *,
    device: str,
    precision: str,
) -> Metrics:
    """Treebanks are scored with a parser, the built-in one by default; mentions with a model."""
    with starting():
        from relweave import load, store
        from relweave.parser.documents import evaluate_parser
        from relweave.parser.sources import load_parser

    has_mentions = any(document.mentions for document in gold)
    has_trees = any(s.syntax.has_tree for document in gold for s in document.sentences)
    if model is None:
        parses = has_trees and not any(document.relations for document in gold)
        if parses and has_mentions:
            log.info("Scoring the built-in parser. To score the mentions, name a --model.")
    else:
        parses = store.read_spec(store.find(model)).get("kind") == "parser"
    if not (has_trees if parses else has_mentions):
        raise InputError(f"The documents have no {'trees' if parses else 'mentions'} to score on.")
    if parses:
        return evaluate_parser(load_parser(model, device=device, precision=precision), gold)[0]
    pipeline = load(model, device=device, precision=precision)
    return pipeline.evaluate(gold, given_mentions=given_mentions, mapping=mapping)[0]
