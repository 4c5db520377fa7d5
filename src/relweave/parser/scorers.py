"""Scoring and labelling pairs of words: a dependent and its head, or a phrase's two ends."""

import torch
from torch import Tensor, nn

_FARTHEST = 32


class PairScorer(nn.Module):
    """A biaffine score with a bias for the distance (after Dozat & Manning 2017), and a label."""

    def __init__(self, input_width: int, *, width: int, label_width: int, labels: int) -> None:
        super().__init__()
        self.widths = [width, label_width]
        self.first = nn.Sequential(nn.Linear(input_width, width + label_width), nn.GELU())
        self.second = nn.Sequential(nn.Linear(input_width, width + label_width), nn.GELU())
        self.bilinear = nn.Linear(width, width)
        self.distance = nn.Embedding(2 * _FARTHEST + 1, 1)
        self.output = nn.Linear(3 * label_width, max(labels, 1))
        nn.init.zeros_(self.bilinear.weight)
        nn.init.zeros_(self.distance.weight)

    def forward(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """Scores, `[batch, words, words]`, and the features that `label` reads."""
        first, first_features = self.first(words).split(self.widths, dim=-1)
        second, second_features = self.second(words).split(self.widths, dim=-1)
        positions = torch.arange(words.size(1), device=words.device)
        distances = (positions - positions[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        scores = self.bilinear(first) @ second.transpose(1, 2) + self.distance(distances)[..., 0]
        return scores, torch.stack([first_features, second_features])

    def label(self, features: Tensor, pairs: Tensor) -> Tensor:
        """Label scores, `[pairs, labels]`, for rows of sentence, first word and second word."""
        first, second = (
            features[side].flatten(0, 1).index_select(0, pairs[:, 0] * features.size(2) + words)
            for side, words in enumerate(pairs[:, 1:].T)
        )
        return self.output(torch.cat([first, second, first * second], dim=-1))
