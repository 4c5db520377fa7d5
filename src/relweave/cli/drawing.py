"""Which pair `relweave draw` pictures."""

import logging
from dataclasses import replace
from pathlib import Path

from relweave import load
from relweave.corpora.semeval import NOMINAL, from_markup, has_markup
from relweave.document import Document, Mention
from relweave.errors import InputError, require_choice
from relweave.example import Example, Placed
from relweave.graphs.picture import save_picture
from relweave.graphs.pruning import HEURISTICS
from relweave.parser.sources import load_parser
from relweave.segmentation import Segmenter

log = logging.getLogger(__name__)

MOST_WORDS = 120


def draw_pair(text: str, out: Path, model: str | None, pruning: list[str]) -> None:
    """The marked pair; else the model's first related pair; else the first two noun phrases."""
    require_choice("--out's suffix", out.suffix.lower(), (".png", ".svg", ".pdf"))
    for name in pruning:
        require_choice("--pruning", name, HEURISTICS)
    pipeline = load(model) if model else None
    if has_markup(text):
        document = from_markup(text)
    else:
        document = pipeline(text) if pipeline else Document(text)
    segmenter = pipeline.segmenter if pipeline else Segmenter("en")
    examples = segmenter(document, annotated=True)
    if any(len(example.words) > MOST_WORDS for example in examples):
        raise InputError(f"A picture holds a sentence of at most {MOST_WORDS} words.")
    parses = (
        pipeline.syntax(examples) if pipeline else load_parser().parse([e.words for e in examples])
    )
    examples = [replace(e, syntax=syntax) for e, syntax in zip(examples, parses, strict=True)]
    if not document.mentions:
        examples = [replace(example, mentions=_noun_phrases(example)) for example in examples]
    paired = sorted((e for e in examples if e.has_pair), key=lambda e: not e.relations)
    if not paired:
        raise InputError("No pair was found. Mark one, as in '<e1>Ilka</e1> left <e2>Tarsk</e2>.'")
    example = paired[0]
    first, second = sorted(next(((r.head, r.tail) for r in example.relations), (0, 1)))
    pair = [example.mentions[first], example.mentions[second]]
    log.info("Drawing '%s' and '%s'", *(document.quote(placed.mention) for placed in pair))
    save_picture(replace(example, mentions=pair), out, pruning)


def _noun_phrases(example: Example) -> list[Placed]:
    """Those that hold no other."""
    spans = [(start, end) for start, end, label in example.syntax.phrases or [] if label == "NP"]
    return [
        Placed(start, end, Mention(example.offsets[start][0], example.offsets[end - 1][1], NOMINAL))
        for index, (start, end) in enumerate(spans)
        if index + 1 == len(spans) or spans[index + 1][0] >= end
    ]
