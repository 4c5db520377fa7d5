"""A linear-chain conditional random field (Lafferty et al. 2001) over legal tag sequences."""

from typing import Any, NamedTuple

import numpy as np
import torch
import torchcrf
from torch import Tensor

from relweave.nn.chain import forward_backward, viterbi

RULED_OUT = -1e4
"""The score of a tag that a word must not have."""


class Legal(NamedTuple):
    """Which tags may start, follow each other (`[from, to]`) and end."""

    start: Tensor
    steps: Tensor
    end: Tensor


class ConstrainedCRF(torchcrf.CRF):
    """pytorch-crf's interface, batch first, where illegal sequences have probability zero.

    The sums run in float64 on the CPU, whatever the device and precision of the emissions. A mask
    must be a sentence's words followed by padding.
    """

    def __init__(self, legal: Legal) -> None:
        super().__init__(len(legal.start), batch_first=True)
        for name, allowed in legal._asdict().items():
            self.register_buffer(f"illegal_{name}", ~allowed, persistent=False)

    def forward(
        self, emissions: Tensor, tags: Tensor, mask: Tensor | None = None, reduction: str = "sum"
    ) -> Tensor:
        """The log likelihood of `tags`, `[batch, words]`, given `[batch, words, tags]` scores."""
        self._validate(emissions, tags=tags, mask=mask)
        lengths = _lengths(emissions, mask)
        likelihoods = _LogLikelihood.apply(tags, lengths, emissions, *self._transitions())
        divisors = {"sum": 1, "mean": len(lengths), "token_mean": int(lengths.sum())}
        return likelihoods if reduction == "none" else likelihoods.sum() / divisors[reduction]

    def agreeing(self, emissions: Tensor, right: Tensor, mask: Tensor) -> Tensor:
        """The log probability, `[batch]`, that each word has a tag for which `right` is true."""
        if (right.sum(2) == 1).all():
            return self(emissions, right.byte().argmax(2), mask, reduction="none")
        return _LogLikelihood.apply(
            right, _lengths(emissions, mask), emissions, *self._transitions()
        )

    def decode(self, emissions: Tensor, mask: Tensor | None = None) -> list[list[int]]:
        self._validate(emissions, mask=mask)
        lengths = _lengths(emissions, mask)
        paths = self._best_paths(emissions, lengths)
        return [
            path[:length] for path, length in zip(paths.tolist(), lengths.tolist(), strict=True)
        ]

    def decode_segments(self, emissions: Tensor, mask: Tensor) -> Decoded:
        """The best paths, with what it takes to give any stretch of them a probability."""
        lengths, scores = _lengths(emissions, mask), _array(emissions)
        start, steps, end = map(_array, self._transitions())
        paths = self._best_paths(emissions, lengths)
        posterior = forward_backward(scores, lengths, start, steps, end)
        inside = np.arange(paths.shape[1]) < lengths[:, None]
        gains = _along(scores, paths)
        gains[:, 1:] += steps[paths[:, :-1], paths[:, 1:]]
        surplus = _along(posterior.forward, paths) - np.where(inside, gains, 0).cumsum(1)
        return Decoded(paths, _along(posterior.marginals, paths), surplus)

    def _best_paths(self, emissions: Tensor, lengths: np.ndarray) -> np.ndarray:
        dtype = torch.promote_types(emissions.dtype, torch.float32)
        scores, *transitions = (_array(each, dtype) for each in (emissions, *self._transitions()))
        return viterbi(scores, lengths, *transitions)

    def _transitions(self) -> tuple[Tensor, Tensor, Tensor]:
        return (
            self.start_transitions.masked_fill(self.illegal_start, -torch.inf),
            self.transitions.masked_fill(self.illegal_steps, -torch.inf),
            self.end_transitions.masked_fill(self.illegal_end, -torch.inf),
        )


class Decoded(NamedTuple):
    """Each field is `[batch, words]`."""

    paths: np.ndarray
    marginals: np.ndarray  # of the path's tag at each word
    surplus: np.ndarray  # log of all paths' score up to that tag, less this path's own

    def probability(self, rows: np.ndarray, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
        """The probability, over all sequences, of the path's tags from first to last word.

        It is the last tag's marginal, times the share of the paths to it that come along the
        stretch (the constrained forward-backward of Culotta & McCallum 2004).
        """
        share = np.exp(self.surplus[rows, firsts] - self.surplus[rows, lasts])
        return np.minimum(self.marginals[rows, lasts] * share, 1.0)


class _LogLikelihood(torch.autograd.Function):
    """The gradient of a log likelihood is the observed counts less the expected ones.

    `tags` is one path, `[batch, words]`, or a mask of the right tags, `[batch, words, tags]`.
    """

    @staticmethod
    def forward(context: Any, tags: Tensor, lengths: np.ndarray, *scores: Tensor) -> Tensor:
        emissions, *transitions = map(_array, scores)
        posterior = forward_backward(emissions, lengths, *transitions)
        observe = _observe_path if tags.dim() == 2 else _observe_choices
        gold, by_word, by_step = observe(tags.cpu().numpy(), emissions, lengths, *transitions)
        by_word -= posterior.marginals
        by_step -= posterior.step_counts
        counts = (by_word, by_word[:, 0], by_step, by_word[np.arange(len(lengths)), lengths - 1])
        kind = (scores[1].device, scores[1].dtype)
        context.save_for_backward(*(torch.from_numpy(each).to(*kind) for each in counts))
        likelihoods = np.minimum(gold - posterior.normalisers, 0)  # Rounding can pass certainty.
        return torch.from_numpy(likelihoods).to(*kind)

    @staticmethod
    def backward(context: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        by_word, *transitions = context.saved_tensors
        summed = (torch.tensordot(upstream, counts, dims=1) for counts in transitions)
        return None, None, by_word * upstream[:, None, None], *summed


def _observe_path(
    path: np.ndarray, emissions: np.ndarray, lengths: np.ndarray, *transitions: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The score of the gold, and its counts of each word's tags and of each step."""
    start, steps, end = transitions
    row, word = np.nonzero(np.arange(path.shape[1]) < lengths[:, None])
    emitted = (row, word, path[row, word])
    row, word = row[word > 0], word[word > 0]
    stepped = (row, path[row, word - 1], path[row, word])
    gold = start[path[:, 0]] + end[path[np.arange(len(lengths)), lengths - 1]]
    np.add.at(gold, emitted[0], emissions[emitted])
    np.add.at(gold, row, steps[stepped[1:]])
    by_word, by_step = np.zeros_like(emissions), np.zeros((len(lengths), *steps.shape))
    by_word[emitted] = 1
    np.add.at(by_step, stepped, 1)
    return gold, by_word, by_step


def _observe_choices(
    right: np.ndarray, emissions: np.ndarray, lengths: np.ndarray, *transitions: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    within = forward_backward(np.where(right, emissions, -np.inf), lengths, *transitions)
    return within.normalisers, within.marginals, within.step_counts


def _array(scores: Tensor, dtype: torch.dtype = torch.float64) -> np.ndarray:
    return scores.detach().cpu().to(dtype).contiguous().numpy()


def _along(table: np.ndarray, paths: np.ndarray) -> np.ndarray:
    return np.take_along_axis(table, paths[..., None], axis=2)[..., 0]


def _lengths(emissions: Tensor, mask: Tensor | None) -> np.ndarray:
    if mask is None:
        return np.full(emissions.size(0), emissions.size(1))
    inside = mask.bool().cpu().numpy()
    if (inside[:, 1:] > inside[:, :-1]).any():
        raise ValueError("The mask has a hole. Gather one vector a word, and pad only at the end.")
    return inside.sum(1)
