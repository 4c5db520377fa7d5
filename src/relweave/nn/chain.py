"""Dynamic programs over a chain of tags. A forbidden start, step or end scores minus infinity.

Each takes `emissions` `[batch, words, tags]`, `lengths` `[batch]`, `start` and `end` `[tags]` and
`steps` `[from, to]`, and costs at most words x tags² a sentence. Only `viterbi` can do in float32.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

# Below this a sum of probabilities has lost its digits, and is redone in log space.
_TINY = 1e-250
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
    """The best paths, `[batch, words]`, with 0 as padding. It visits the legal steps only."""
    batch, longest, tags = emissions.shape
    # Each tag's predecessors. Past their count stands tag 0, which does no harm to a maximum.
    sources, counts = np.zeros((tags, tags + 3), np.uint64), np.zeros(tags, np.int64)
    for tag in range(tags):
        for before in range(tags):
            if steps[before, tag] > -np.inf:
                sources[tag, counts[tag]] = before
                counts[tag] += 1
    # The sentences as the innermost loop, and four predecessors a pass, keep it in SIMD.
    best, here = np.empty((longest, tags, batch), steps.dtype), np.empty(batch, steps.dtype)
    for word in range(longest):
        last = best[word - 1]
        for tag in range(tags):
            for row in range(batch):
                here[row] = -np.inf if word else start[tag]
            for first in range(0, counts[tag] if word else 0, 4):
                a, b = sources[tag, first], sources[tag, first + 1]
                c, d = sources[tag, first + 2], sources[tag, first + 3]
                by_a, by_b, by_c, by_d = steps[a, tag], steps[b, tag], steps[c, tag], steps[d, tag]
                for row in range(batch):
                    early = max(last[a, row] + by_a, last[b, row] + by_b)
                    here[row] = max(here[row], early, max(last[c, row] + by_c, last[d, row] + by_d))
            for row in range(batch):
                best[word, tag, row] = here[row] + emissions[row, word, tag]
    # Finding each predecessor again costs less than recording all of them above.
    paths = np.zeros((batch, longest), np.int64)
    for word in range(longest - 1, -1, -1):
        for row in range(batch):
            if word == lengths[row] - 1:
                _, paths[row, word] = best_sum(best[word, :, row], end)
            elif word < lengths[row]:
                tag, peak, place = paths[row, word + 1], steps.dtype.type(-np.inf), np.uint64(0)
                for source in range(counts[tag]):
                    before = sources[tag, source]
                    score = best[word, before, row] + steps[before, tag]
                    place, peak = before if score > peak else place, max(score, peak)
                paths[row, word] = place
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
