"""Dynamic programs over a chain of tags. A forbidden start, step or end scores minus infinity.

Each takes `emissions` `[batch, words, tags]`, `lengths` `[batch]`, `start` and `end` `[tags]` and
`steps` `[from, to]`, in float64, and costs words x tags² a sentence.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

# Below this a sum of probabilities has lost its digits, and is redone in log space.
_TINY = 1e-250
_LANES = 16
_FAST = {"reassoc", "contract"}  # Lets sums vectorise, and keeps infinities meaningful.


class Posterior(NamedTuple):
    normalisers: np.ndarray  # [batch]: log Z
    forward: np.ndarray  # [batch, words, tags]: log of the summed scores of the paths to here
    marginals: np.ndarray  # [batch, words, tags]
    step_counts: np.ndarray  # [batch, from, to]: the expected number of each step


@njit(cache=True, fastmath=_FAST)
def forward_backward(
    emissions: np.ndarray,
    lengths: np.ndarray,
    start: np.ndarray,
    steps: np.ndarray,
    end: np.ndarray,
) -> Posterior:
    """Scores stay in log space, while each sum over tags is a plain product with exp(steps)."""
    batch, longest, tags = emissions.shape
    normalisers = np.empty(batch)
    forward = np.zeros((batch, longest, tags))
    marginals = np.zeros((batch, longest, tags))
    counts = np.zeros((batch, tags, tags))  # Filled as [to, from], like `into`.
    shift = steps.max()
    into = np.exp(steps - shift).T.copy()
    scaled, sums = np.empty((longest, tags)), np.empty((longest, tags))
    for row in range(batch):
        alpha, last = forward[row], lengths[row] - 1
        alpha[0] = start + emissions[row, 0]
        for word in range(1, last + 1):
            peak = alpha[word - 1].max()
            for tag in range(tags):
                scaled[word, tag] = np.exp(alpha[word - 1, tag] - peak)
            for tag in range(tags):
                total = 0.0
                for before in range(tags):
                    total += scaled[word, before] * into[tag, before]
                sums[word, tag] = total
                if emissions[row, word, tag] == -np.inf:
                    alpha[word, tag] = 0
                elif total > _TINY:
                    alpha[word, tag] = np.log(total) + peak + shift
                else:
                    alpha[word, tag] = _log_arrival(alpha[word - 1], steps[:, tag])
                alpha[word, tag] += emissions[row, word, tag]

        normalisers[row] = _log_arrival(alpha[last], end)
        marginals[row, last] = np.exp(alpha[last] + end - normalisers[row])
        for word in range(last, 0, -1):
            for tag in range(tags):
                mass = marginals[row, word, tag]
                if mass == 0:
                    continue
                if sums[word, tag] > _TINY:
                    mass /= sums[word, tag]
                    for before in range(tags):
                        share = mass * scaled[word, before] * into[tag, before]
                        marginals[row, word - 1, before] += share
                        counts[row, tag, before] += share
                else:
                    arrived = alpha[word, tag] - emissions[row, word, tag]
                    shares = mass * np.exp(alpha[word - 1] + steps[:, tag] - arrived)
                    marginals[row, word - 1] += shares
                    counts[row, tag] += shares
    return Posterior(normalisers, forward, marginals, counts.transpose(0, 2, 1))


@njit(cache=True, fastmath={"nnan", "nsz"})
def viterbi(
    emissions: np.ndarray,
    lengths: np.ndarray,
    start: np.ndarray,
    steps: np.ndarray,
    end: np.ndarray,
) -> np.ndarray:
    """The best paths, `[batch, words]`, with 0 as padding."""
    batch, longest, tags = emissions.shape
    paths = np.zeros((batch, longest), np.int64)
    # Rows of whole vectors, and four predecessors a pass, keep the innermost loop in SIMD.
    width = -(-tags // _LANES) * _LANES
    onward = np.full((width, width), -np.inf)
    onward[:tags, :tags] = steps
    best = np.full((longest, width), -np.inf)
    for row in range(batch):
        last = lengths[row] - 1
        best[0, :tags] = start + emissions[row, 0]
        for word in range(1, last + 1):
            here = best[word]
            here[:] = -np.inf
            for before in range(0, tags, 4):
                one, two = best[word - 1, before], best[word - 1, before + 1]
                three, four = best[word - 1, before + 2], best[word - 1, before + 3]
                for tag in range(width):
                    early = max(one + onward[before, tag], two + onward[before + 1, tag])
                    late = max(three + onward[before + 2, tag], four + onward[before + 3, tag])
                    here[tag] = max(here[tag], max(early, late))
            for tag in range(tags):
                here[tag] += emissions[row, word, tag]
        # Finding each predecessor again costs less than recording all of them above.
        _, paths[row, last] = best_sum(best[last, :tags], end)
        for word in range(last, 0, -1):
            _, paths[row, word - 1] = best_sum(best[word - 1, :tags], steps[:, paths[row, word]])
    return paths


@njit(cache=True, inline="always")
def best_sum(left: np.ndarray, right: np.ndarray) -> tuple[float, int]:
    """The maximum of `left + right` and its place, without building that array."""
    best, place = left[0] + right[0], 0
    for index in range(1, len(left)):
        if left[index] + right[index] > best:
            best, place = left[index] + right[index], index
    return best, place


@njit(cache=True)
def _log_arrival(scores: np.ndarray, steps: np.ndarray) -> float:
    """The log of the sum of exp(`scores + steps`)."""
    peak, total = best_sum(scores, steps)[0], 0.0
    for index in range(len(scores)):
        if scores[index] + steps[index] > peak - 40:
            total += np.exp(scores[index] + steps[index] - peak)
    return peak + np.log(total) if total else -np.inf
