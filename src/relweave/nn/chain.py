"""Dynamic programs over a chain of tags. A forbidden start, step or end scores minus infinity.

Each takes `emissions` `[batch, words, tags]`, `lengths` `[batch]`, `start` and `end` `[tags]` and
`steps` `[from, to]`, and costs at most words x tags² a sentence. Only `viterbi` can do in float32.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils

from relweave.nn.intrinsics import LANES, Code, inline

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


@njit(cache=True)
def viterbi(
    emissions: np.ndarray,
    lengths: np.ndarray,
    start: np.ndarray,
    steps: np.ndarray,
    end: np.ndarray,
) -> np.ndarray:
    """The best paths, `[batch, words]`, with 0 as padding. It visits the legal steps only."""
    batch, longest, tags = emissions.shape
    sources, counts = np.empty((tags, tags), np.int16), np.zeros(tags, np.int64)
    for tag in range(tags):
        for before in range(tags):
            if steps[before, tag] > -np.inf:
                sources[tag, counts[tag]] = before
                counts[tag] += 1
    paths = np.zeros((batch, longest), np.int64)
    # Each lane of a register is a sentence.
    last, here = np.zeros((tags, LANES), steps.dtype), np.zeros((tags, LANES), steps.dtype)
    origins = np.empty((longest, tags, LANES), np.int16)
    for first in range(0, batch, LANES):
        rows = range(first, min(batch, first + LANES))
        for word in range(lengths[first : first + LANES].max()):
            last, here, came = here, last, origins[word]
            for lane, row in enumerate(rows):
                for tag in range(tags):
                    here[tag, lane] = emissions[row, word, tag]
            for tag in range(tags):
                if word:
                    _arrive(here, came, last, steps, sources, tag, counts[tag])
                else:
                    here[tag] += start[tag]
            for lane, row in enumerate(rows):
                if word == lengths[row] - 1:
                    _, paths[row, word] = best_sum(here[:, lane], end)
        for word in range(longest - 1, 0, -1):
            for lane, row in enumerate(rows):
                if word < lengths[row]:
                    paths[row, word - 1] = origins[word, paths[row, word], lane]
    return paths


@inline
def _arrive(
    _: Any, here: Any, came: Any, last: Any, steps: Any, sources: Any, tag: Any, count: Any
) -> Any:
    """Add to `here[tag]` the best step from `last`, and set `came[tag]` to where it is from."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        code, (tag, count) = Code(context, builder, signature, arguments), arguments[5:]
        scores, places = (
            ir.VectorType(context.get_value_type(each.dtype), LANES) for each in (here, came)
        )
        peak = cgutils.alloca_once_value(builder, scores([-np.inf] * LANES))
        place, zero = cgutils.alloca_once_value(builder, places(None)), tag.type(0)
        with cgutils.for_range(builder, count) as loop:
            source = builder.load(code.at(4, tag, loop.index, places.element))
            before = builder.zext(source, tag.type)
            step = code.repeated(builder.load(code.at(3, before, tag, scores.element)))
            score = builder.fadd(builder.load(code.at(2, before, zero, scores), align=4), step)
            is_better = builder.fcmp_ordered(">", score, builder.load(peak))
            for best, value in ((peak, score), (place, code.repeated(source))):
                builder.store(builder.select(is_better, value, builder.load(best)), best)
        total = code.at(0, tag, zero, scores)
        builder.store(
            builder.fadd(builder.load(total, align=4), builder.load(peak)), total, align=4
        )
        builder.store(builder.load(place), code.at(1, tag, zero, places), align=2)

    return types.void(here, came, last, steps, sources, types.intp, types.intp), generate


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
