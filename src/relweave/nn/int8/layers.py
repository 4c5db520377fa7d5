"""A stack of BERT layers (Devlin et al. 2019) as one compiled call that leaves the GIL free.

The linear maps multiply bytes, and all else is fp32. Each token has its own scale and no sum
crosses a window, so a window's result does not depend on its batch, to the last bit.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy import float32

from relweave.nn.int8.linear import GROUP, Linears, aligned, apply, kernel
from relweave.nn.int8.registers import UNSIGNED, multiply_tile
from relweave.nn.intrinsics import LANES

_ROWS = 8
# Least-squares fits of (Phi(x) - 1/2) / x in x² up to |x| = 4, and of exp(x) from -1 to 0.
_PHI = (
    2.105946e-08,
    -1.505169e-06,
    4.597173e-05,
    -0.0007932643,
    0.008662322,
    -0.06430307,
    0.3976596,
)
_EXP = (0.02969829, 0.1604725, 0.4987976, 0.9999283, 0.9999994)


class Layers(NamedTuple):
    projections: Linears  # queries, already scaled, then keys and values
    mixing: Linears
    widening: Linears
    narrowing: Linears
    norms: np.ndarray  # [layers, 2, 2, width]: after attention and at the end; gain and bias
    heads: int
    epsilon: float


@kernel
def encode(states: np.ndarray, starts: np.ndarray, layers: Layers) -> None:
    """Take `[tokens, width]` through the layers in place. `starts` bounds each window's tokens."""
    width, inner = states.shape[1], layers.widening.biases.shape[1]
    longest = (starts[1:] - starts[:-1]).max()
    room = max(GROUP, longest) + LANES  # Whole tiles reach past the last token.
    projected, wide = aligned(room, 3 * width), aligned(room, inner)
    attended, change = aligned(room, width), aligned(room, width)
    rounded = np.zeros((room, max(width, inner)), UNSIGNED)
    for layer in range(len(layers.norms)):
        first = 0
        while first < len(starts) - 1:
            last = max(first + 1, np.searchsorted(starts, starts[first] + GROUP, "right") - 1)
            x = states[starts[first] : starts[last]]
            apply(projected, x, layers.projections, layer, rounded)
            for window in range(first, last):
                start, length = starts[window] - starts[first], starts[window + 1] - starts[window]
                _attend(attended[start:], projected[start:], length, layers.heads)
            apply(change, attended[: len(x)], layers.mixing, layer, rounded)
            add_and_normalise(x, change, layers.norms[layer, 0], layers.epsilon)
            apply(wide, x, layers.widening, layer, rounded)
            _gelu(wide[: len(x)].reshape(-1))
            apply(change, wide[: len(x)], layers.narrowing, layer, rounded)
            add_and_normalise(x, change, layers.norms[layer, 1], layers.epsilon)
            first = last


@kernel
def _attend(out: np.ndarray, projected: np.ndarray, length: int, heads: int) -> None:
    """`LANES` queries at a time, with their scores as columns, so that softmax adds whole rows."""
    width = out.shape[1]
    size = width // heads
    queries, scores = aligned(width, LANES), aligned(length + _ROWS, heads * LANES)
    peaks, totals = np.empty(heads * LANES, float32), np.empty(heads * LANES, float32)
    for first in range(0, length, LANES):
        for query in range(LANES):
            for index in range(width):
                queries[index, query] = projected[first + query, index]
        for head in range(heads):
            keys, own = projected[:, width + head * size :], scores[:, head * LANES :]
            asked = queries[head * size : (head + 1) * size]
            for key in range(0, length, _ROWS):
                multiply_tile(own, keys, asked, key, _ROWS, 1)
        for index in range(len(peaks)):
            peaks[index], totals[index] = scores[0, index], 0
        for key in range(length):
            for index in range(len(peaks)):
                peaks[index] = max(peaks[index], scores[key, index])
        for key in range(length):
            for index in range(len(peaks)):
                scores[key, index] = _exp(scores[key, index] - peaks[index])
                totals[index] += scores[key, index]
        for index in range(len(totals)):
            totals[index] = float32(1) / totals[index]
        for key in range(length):
            for index in range(len(totals)):
                scores[key, index] *= totals[index]
        for column in range(0, width, 2 * LANES):
            shares, mixed = scores[:, column // size * LANES :].T, out[first:, column:]
            values = projected[:length, 2 * width + column :]
            for query in range(0, min(LANES, length - first), _ROWS):
                multiply_tile(mixed, shares, values, query, _ROWS, 2)


@kernel
def add_and_normalise(x: np.ndarray, change: np.ndarray, norm: np.ndarray, epsilon: float) -> None:
    width = x.shape[1]
    for row in range(len(x)):
        for index in range(width):
            x[row, index] += change[row, index]
        total, squares = _sums(x, row)
        variance = max(squares / width - (total / width) ** 2, 0)
        mean, rate = float32(total / width), float32(1 / np.sqrt(variance + epsilon))
        for index in range(width):
            x[row, index] = (x[row, index] - mean) * rate * norm[0, index] + norm[1, index]


@njit(cache=True, fastmath={"reassoc", "contract"})
def _sums(x: np.ndarray, row: int) -> tuple[float, float]:
    """Of a row and of its squares. In float64, their order is lost in rounding to float32."""
    total = squares = 0.0
    for index in range(x.shape[1]):
        value = np.float64(x[row, index])
        total, squares = total + value, squares + value * value
    return total, squares


@kernel
def _gelu(x: np.ndarray) -> None:
    for index in range(len(x)):
        near = min(max(x[index], float32(-4)), float32(4))
        x[index] = max(x[index], near) * (float32(0.5) + near * _polynomial(_PHI, near * near))


@kernel
def _exp(x: float32) -> float32:
    """For x up to 0. The library's exp would keep a loop out of the vector registers."""
    power = _polynomial(_EXP, max(x / float32(16), float32(-1)))
    for _ in range(4):
        power *= power
    return power


@kernel
def _polynomial(coefficients: tuple[float, ...], x: float32) -> float32:
    total = float32(0)
    for coefficient in coefficients:
        total = total * x + float32(coefficient)
    return total
