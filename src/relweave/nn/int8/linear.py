"""Linear maps that multiply bytes.

A token's inputs and an output's weights are each rounded to a scale of their own. Both are rotated
first, which leaves their product as it is and spreads any outlier over a block (Ashkboos et al.
2024). That halves the error, and needs no sample of the inputs.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numba import njit
from numpy import float32
from torch import Tensor, nn

from relweave.nn.int8.registers import BLOCK, SIGNED, UNSIGNED, multiply_tile, rotate_block
from relweave.nn.intrinsics import LANES

GROUP = 96
"""Rows to take through a layer together, few enough to stay in the core's own cache."""
_ROWS, _SPAN = 8, 2
_PANEL = _SPAN * LANES
_ZERO = 128

# No sum may be reordered: numba optimises a callee again in each caller, and the process that
# compiles a kernel runs another copy than those that load it.
_EXACT = {"nnan", "ninf", "nsz", "contract"}
kernel: Any = njit(cache=True, nogil=True, fastmath=_EXACT, error_model="numpy")


class Linears(NamedTuple):
    """Maps of one shape, with whole blocks of inputs and whole panels of outputs."""

    weights: np.ndarray  # [maps, panels, inputs / n, outputs of a panel]: n inputs in an int32
    scales: np.ndarray  # [maps, outputs]
    zeros: np.ndarray  # [maps, outputs]: the integer product with inputs of zero
    biases: np.ndarray  # [maps, outputs]


def round_linears(weights: Sequence[np.ndarray], biases: Sequence[np.ndarray]) -> Linears:
    """From float32 weights, each `[outputs, inputs]`."""
    rounded = np.empty((len(weights), *weights[0].shape), UNSIGNED)
    scales = np.stack([_round(out, each) for out, each in zip(rounded, weights, strict=True)])
    signed: np.ndarray = (rounded - _ZERO).view(SIGNED)
    packed = signed.view(np.int32)
    panels = packed.reshape(len(weights), -1, _PANEL, packed.shape[2]).swapaxes(2, 3)
    laid_out = aligned(1, panels.size).view(np.int32).reshape(panels.shape)
    laid_out[:] = panels
    zeros = _ZERO * signed.sum(2, dtype=float32)
    return Linears(laid_out, scales / BLOCK, zeros, np.stack(biases))


class RoundedLinear(nn.Module):
    """In place of an `nn.Linear` on a CPU, whose weights will not change again."""

    def __init__(self, plain: nn.Linear) -> None:
        super().__init__()
        self._maps = round_linears([plain.weight.detach().numpy()], [plain.bias.detach().numpy()])

    @staticmethod
    def fits(plain: nn.Linear) -> bool:
        is_whole = plain.in_features % BLOCK == plain.out_features % _PANEL == 0
        return is_whole and plain.bias is not None

    def forward(self, input: Tensor) -> Tensor:
        x = input.detach().flatten(0, -2).contiguous().numpy()
        out = np.empty((len(x) + LANES, self._maps.biases.shape[1]), float32)
        apply(out, x, self._maps, 0, np.zeros((len(out), x.shape[1]), UNSIGNED))
        return torch.from_numpy(out[: len(x)]).unflatten(0, input.shape[:-1])


@kernel
def apply(out: np.ndarray, x: np.ndarray, maps: Linears, which: int, rounded: np.ndarray) -> None:
    """Write a map of `x` to `out`. That and the scratch `rounded` need `LANES` rows to spare."""
    steps, packed = _round(rounded, x), rounded.view(np.int32)
    for panel in range(maps.weights.shape[1]):
        weights, columns = maps.weights[which, panel], out[:, panel * _PANEL :]
        for row in range(0, len(x), _ROWS):
            multiply_tile(columns, packed, weights, row, _ROWS, _SPAN)
    scales, zeros, biases = maps.scales[which], maps.zeros[which], maps.biases[which]
    for row, step in enumerate(steps):
        for index in range(len(scales)):
            out[row, index] = (out[row, index] - zeros[index]) * scales[index] * step + biases[
                index
            ]


@kernel
def aligned(rows: int, columns: int) -> np.ndarray:
    """Zeros that start on a cache line: a register loads from two lines at half the rate."""
    spare = np.zeros(rows * columns + LANES, float32)
    skipped = (LANES - np.int64(spare.ctypes.data) // 4 % LANES) % LANES
    return spare[skipped : skipped + rows * columns].reshape(rows, columns)


@kernel
def _round(out: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Write each rotated row as bytes around `_ZERO`, and return what one step of them is worth."""
    steps, rotated = np.empty(len(x), float32), aligned(1, x.shape[1])
    for row in range(len(x)):
        peak = float32(1e-20)
        for column in range(0, x.shape[1], BLOCK):
            peak = max(peak, rotate_block(rotated, x, row, column))
        steps[row], rate = peak / float32(_ZERO - 1), float32(_ZERO - 1) / peak
        for index in range(x.shape[1]):
            out[row, index] = np.int32(rotated[0, index] * rate + float32(_ZERO + 0.5))
    return steps
