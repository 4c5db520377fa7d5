"""A bidirectional LSTM over words and their characters (Ma & Hovy 2016)."""

from collections.abc import Collection
from pathlib import Path

import torch
from torch import Tensor, nn

from relweave.nn.batching import length_mask, padded
from relweave.nn.device import Batch
from relweave.nn.dropout import Dropout
from relweave.nn.encoders.base import Encoder, Sentences
from relweave.nn.encoders.embedding import EmbeddingEncoder
from relweave.nn.encoders.vectors import PretrainedVectors
from relweave.store import Spec

_PADDING, _UNKNOWN, _EDGE = range(3)


class BiLSTMEncoder(Encoder):
    """Each word enters as its embedding and a convolution over its characters.

    `vectors` adds pretrained ones: a hub model's name or folder, or those of a saved model.
    """

    def __init__(
        self,
        *,
        vocabulary: list[str],
        alphabet: str,
        width: int,
        word_width: int,
        character_width: int,
        layers: int,
        dropout: float,
        word_dropout: float,
        vectors: str | Spec | None = None,
    ) -> None:
        super().__init__()
        half = width // 2
        self.width = 2 * half
        self.embedding = EmbeddingEncoder(
            vocabulary=vocabulary, width=word_width, word_dropout=word_dropout
        )
        self.numbers = {character: number for number, character in enumerate(alphabet, _EDGE + 1)}
        self.characters = nn.Embedding(len(alphabet) + _EDGE + 1, 32, padding_idx=_PADDING)
        self.convolution = nn.Conv1d(32, character_width, kernel_size=3, padding=1)
        self.joined = nn.Identity()
        self.dropout = Dropout(dropout)
        self.vectors = None
        if isinstance(vectors, dict):
            self.vectors = PretrainedVectors(**vectors)
        elif vectors:
            self.vectors = PretrainedVectors.fetch(vectors)
        entering = word_width + character_width + (self.vectors.width if self.vectors else 0)
        # Two one-way LSTMs on padded rows use the fused kernels, which packed sequences do not.
        widths = [entering] + [self.width] * (layers - 1)
        self.rightward = nn.ModuleList(nn.LSTM(w, half, batch_first=True) for w in widths)
        self.leftward = nn.ModuleList(nn.LSTM(w, half, batch_first=True) for w in widths)

    @classmethod
    def survey(cls, sentences: Sentences) -> Spec:
        alphabet = {character for sentence in sentences for word in sentence for character in word}
        return EmbeddingEncoder.survey(sentences) | {"alphabet": "".join(sorted(alphabet))}

    def entrance(self) -> nn.Module:
        return self.joined

    def export(self, spec: Spec, folder: Path) -> tuple[Spec, Collection[str]]:
        return {**spec, "vectors": self.vectors and self.vectors.description}, ()

    def prepare(self, sentences: Sentences) -> Batch:
        forms: dict[str, int] = {}
        rows = [[forms.setdefault(word, len(forms)) for word in sentence] for sentence in sentences]
        spellings = [[_EDGE, *(self.numbers.get(c, _UNKNOWN) for c in w), _EDGE] for w in forms]
        return self.embedding.prepare(sentences) | {
            "forms": padded(rows),
            "spellings": padded(spellings, _PADDING),
            "lengths": torch.tensor([len(sentence) for sentence in sentences]),
            "vectors": self.vectors.prepare([*forms]) if self.vectors else {},
        }

    def forward(self, inputs: Batch) -> Tensor:
        spellings, lengths = inputs["spellings"], inputs["lengths"]
        with torch.autocast(spellings.device.type, enabled=False):
            shapes = self.convolution(self.characters(spellings).transpose(1, 2))
            shapes = shapes.masked_fill((spellings == _PADDING)[:, None], -torch.inf).amax(2).tanh()
            if self.vectors:
                shapes = torch.cat([shapes, self.vectors(inputs["vectors"])], dim=1)
            spelt = nn.functional.embedding(inputs["forms"], shapes)
            states = self.joined(torch.cat([self.embedding(inputs), spelt], dim=-1))
            positions = torch.arange(states.size(1), device=states.device)
            inside = length_mask(lengths, states.size(1))
            mirror = torch.where(inside, lengths[:, None] - 1 - positions, positions)[..., None]
            for rightward, leftward in zip(self.rightward, self.leftward, strict=True):
                states = self.dropout(states)
                backwards = leftward(states.take_along_dim(mirror, 1))[0].take_along_dim(mirror, 1)
                states = torch.cat([rightward(states)[0], backwards], dim=-1)
        return states
