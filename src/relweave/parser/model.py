"""The parser: parts of speech, dependencies and phrases from one pass of an encoder."""

from collections.abc import Sequence
from itertools import chain, groupby, islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad

from relweave.example import Example
from relweave.nn.batching import by_length, length_mask, padded
from relweave.nn.device import Batch, to_device
from relweave.nn.dropout import Dropout
from relweave.nn.model import Model
from relweave.nn.streams import in_streams
from relweave.parser.decoding import best_heads, best_spans
from relweave.parser.scorers import PairScorer
from relweave.store import Spec
from relweave.syntax import ROOT, Phrase, Syntax, join

LONGEST_PIECE = 200
"""Decoding is cubic, so a longer sentence is parsed in pieces that are then joined."""
_UNLABELLED = -100


class Scores(NamedTuple):
    pos: Tensor  # [batch, words, tags]
    arcs: Tensor  # [batch, dependent, head]; a root is its own head
    arc_features: Tensor
    spans: Tensor  # [batch, first word, last word]
    span_features: Tensor


class Parser(Model):
    """It learns the layers that its treebank has; phrases over one span share a label."""

    kind = "parser"

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.tags: list[str] = spec["pos"]
        self.dependencies: list[str] = spec["dependencies"]
        self.chains = [tuple(labels) for labels in spec["phrases"]]
        width = self.encoder.width
        sizes = {"width": spec["width"], "label_width": spec["label_width"]}
        self.dropout = Dropout(spec["dropout"])
        self.pos = nn.Linear(width, max(len(self.tags), 1))
        self.arcs = PairScorer(width, **sizes, labels=len(self.dependencies))
        self.spans = PairScorer(3 * width, **sizes, labels=len(self.chains))

    @staticmethod
    def survey(examples: Sequence[Example]) -> Spec:
        """The part of the spec that comes from the treebank."""
        trees = [example.syntax for example in examples]
        return {
            "pos": sorted({tag for tree in trees for tag in tree.pos or []}),
            "attaches": any(tree.heads for tree in trees),
            "dependencies": sorted({label for tree in trees for label in tree.dependencies or []}),
            "phrases": sorted({labels for tree in trees for _, labels in _chains(tree)}),
        }

    def forward(self, inputs: Batch, mask: Tensor) -> Scores:
        words = self.dropout(self.encoder(inputs)) * mask[..., None]
        arcs, arc_features = self.arcs(words)
        # Whether a phrase starts or ends at a word depends as much on the word beside it.
        beside = pad(words, (0, 0, 1, 1))
        spans, span_features = self.spans(torch.cat([beside[:, :-2], words, beside[:, 2:]], -1))
        arcs = arcs.masked_fill(~mask[:, None], -torch.inf)
        return Scores(self.pos(words), arcs, arc_features, spans, span_features)

    def collate(self, examples: Sequence[Example]) -> Batch:
        pos, heads, arcs, spans = [], [], [], []
        for row, example in enumerate(examples):
            syntax, unknown = example.syntax, [_UNLABELLED] * len(example.words)
            own = [word if head == ROOT else head for word, head in enumerate(syntax.heads or [])]
            pos.append([self.tags.index(tag) for tag in syntax.pos or []] or unknown)
            heads.append(own or unknown)
            labelled = enumerate(zip(own, syntax.dependencies or [], strict=False))
            arcs += [(row, word, head, self.dependencies.index(d)) for word, (head, d) in labelled]
            spans += [
                (row, a, b - 1, self.chains.index(labels)) for (a, b), labels in _chains(syntax)
            ]
        return {
            "inputs": self.encoder.prepare([example.words for example in examples]),
            "lengths": torch.tensor([len(example.words) for example in examples]),
            "pos": padded(pos, _UNLABELLED),
            "heads": padded(heads, _UNLABELLED),
            "arcs": torch.tensor(arcs, dtype=torch.long).view(-1, 4),
            "spans": torch.tensor(spans, dtype=torch.long).view(-1, 4),
            "bracketed": torch.tensor([bool(example.syntax.phrases) for example in examples]),
        }

    def loss(self, batch: Batch) -> Tensor:
        mask = length_mask(batch["lengths"], batch["pos"].size(1))
        scores: Scores = self(batch["inputs"], mask)
        arcs, spans = batch["arcs"], batch["spans"]
        choices = [
            (scores.pos.flatten(0, 1), batch["pos"].flatten()),
            (scores.arcs.flatten(0, 1), batch["heads"].flatten()),
            (self.arcs.label(scores.arc_features, arcs[:, :3]), arcs[:, 3]),
            (self.spans.label(scores.span_features, spans[:, :3]), spans[:, 3]),
        ]
        gold = torch.zeros_like(scores.spans)
        gold[spans[:, 0], spans[:, 1], spans[:, 2]] = 1
        counted = (mask[:, None] & mask[..., None] & batch["bracketed"][:, None, None]).triu()
        total = binary_cross_entropy_with_logits(scores.spans, gold, counted, reduction="sum")
        for logits, targets in choices:
            total = total + cross_entropy(logits, targets, reduction="sum")
        return total / mask.sum()

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Syntax]:
        cut = [
            [words[start : start + LONGEST_PIECE] for start in range(0, len(words), LONGEST_PIECE)]
            for words in sentences
        ]
        pieces = [piece for parts in cut for piece in parts]
        batches = by_length(self.encoder.lengths(pieces))
        texts = [[pieces[index] for index in batch] for batch in batches]
        found = in_streams(self._parse_batch, texts, wanted=self.is_int8)
        parsed = dict(zip(chain(*batches), chain(*found), strict=True))
        in_order = (parsed[index] for index in range(len(pieces)))
        return [join(list(islice(in_order, len(parts))), [*map(len, parts)]) for parts in cut]

    def _parse_batch(self, sentences: list[Sequence[str]]) -> list[Syntax]:
        lengths = [len(words) for words in sentences]
        mask = length_mask(torch.tensor(lengths, device=self.device), max(lengths))
        scores: Scores = self(to_device(self.encoder.prepare(sentences), self.device), mask)
        tags = scores.pos.argmax(-1).tolist()
        arcs = self._best_arcs(scores, lengths) if self.spec["attaches"] else None
        phrases = self._best_phrases(scores, lengths) if self.chains else None
        return [
            Syntax(
                [self.tags[tag] for tag in tags[row][:length]] if self.tags else None,
                arcs[row][0] if arcs else None,
                arcs[row][1] if arcs else None,
                phrases[row] if phrases else None,
            )
            for row, length in enumerate(lengths)
        ]

    def _best_arcs(
        self, scores: Scores, lengths: list[int]
    ) -> list[tuple[list[int], list[str] | None]]:
        arcs = scores.arcs.float().log_softmax(-1).cpu().numpy()
        heads = [best_heads(arcs[row, :n, :n].copy()).tolist() for row, n in enumerate(lengths)]
        if not self.dependencies:
            return [(row, None) for row in heads]
        pairs = torch.tensor(
            [
                (row, word, word if head == ROOT else head)
                for row, sentence in enumerate(heads)
                for word, head in enumerate(sentence)
            ],
            device=self.device,
        )
        logits = self.arcs.label(scores.arc_features, pairs)
        if "root" in self.dependencies:  # The label of the root, and of nothing else.
            is_root = pairs[:, 1] == pairs[:, 2]
            logits[:, self.dependencies.index("root")] = torch.where(is_root, torch.inf, -torch.inf)
        labels = (self.dependencies[label] for label in logits.argmax(-1).tolist())
        return [(row, list(islice(labels, len(row)))) for row in heads]

    def _best_phrases(self, scores: Scores, lengths: list[int]) -> list[list[Phrase]]:
        odds = scores.spans.float().cpu().numpy()
        found = [best_spans(odds[row, :n, :n].copy()) for row, n in enumerate(lengths)]
        rows = np.repeat(np.arange(len(found)), [len(spans) for spans in found])
        pairs = np.column_stack([rows, np.concatenate(found)])
        logits = self.spans.label(scores.span_features, torch.from_numpy(pairs).to(self.device))
        phrases: list[list[Phrase]] = [[] for _ in found]
        for (row, first, last), best in zip(
            pairs.tolist(), logits.argmax(-1).tolist(), strict=True
        ):
            phrases[row] += [Phrase(first, last + 1, label) for label in self.chains[best]]
        return phrases


def _chains(syntax: Syntax) -> list[tuple[tuple[int, int], tuple[str, ...]]]:
    """Each span with the labels of its phrases, from the top down."""
    spans = groupby(syntax.phrases or [], key=lambda phrase: (phrase.start, phrase.end))
    return [(span, tuple(phrase.label for phrase in phrases)) for span, phrases in spans]
