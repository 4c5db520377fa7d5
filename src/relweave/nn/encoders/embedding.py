"""Word vectors that see no context."""

from collections import Counter

import torch
from torch import Tensor, nn

from relweave.nn.batching import padded
from relweave.nn.device import Batch
from relweave.nn.encoders.base import CASINGS, Encoder, Sentences, casing
from relweave.store import Spec

UNKNOWN = 0


class EmbeddingEncoder(Encoder):
    """A learnt vector for each lower-cased training word, plus one for its casing.

    `word_dropout` is the share of training words that pass as unknown, so that the unknown
    word's vector is learnt too.
    """

    def __init__(self, *, vocabulary: list[str], width: int, word_dropout: float) -> None:
        super().__init__()
        self.width = width
        self.word_dropout = word_dropout
        self.numbers = {word: number for number, word in enumerate(vocabulary, 1)}
        self.words = nn.Embedding(len(vocabulary) + 1, width)
        self.casings = nn.Embedding(CASINGS, width)
        for table in (self.words, self.casings):
            nn.init.normal_(table.weight, std=0.1)

    @classmethod
    def survey(cls, sentences: Sentences) -> Spec:
        counts = Counter(word.lower() for sentence in sentences for word in sentence)
        return {"vocabulary": [word for word, _ in counts.most_common()]}

    def prepare(self, sentences: Sentences) -> Batch:
        return {
            "words": padded([[self.numbers.get(w.lower(), UNKNOWN) for w in s] for s in sentences]),
            "casings": padded([[casing(word) for word in sentence] for sentence in sentences]),
        }

    def forward(self, inputs: Batch) -> Tensor:
        words = inputs["words"]
        if self.training:
            dropped = torch.rand(words.shape, device=words.device) < self.word_dropout
            words = words.masked_fill(dropped, UNKNOWN)
        return self.words(words) + self.casings(inputs["casings"])
