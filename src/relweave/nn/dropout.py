"""Dropout that is cheap on a CPU."""

import numpy as np
import torch
from numba import njit
from torch import Tensor, nn

_SAME_WIDTH = {2: torch.int16, 4: torch.int32, 8: torch.int64}  # numpy has no bf16.


def dropped(input: Tensor, share: float) -> Tensor:
    """Takes one seed from torch's generator, and decides each element by a hash of its place.

    On a CPU, torch draws a number for each element, on one thread: a fifth of a training step.
    """
    if not 0 < share < 1 or not input.is_cpu:
        return nn.functional.dropout(input, share)
    factors, bits = input.new_empty(input.shape), _SAME_WIDTH[input.element_size()]
    kept = int(input.new_tensor(1 / (1 - share)).view(bits))
    _draw(factors.view(bits).view(-1).numpy(), kept, share, int(torch.randint(2**62, ())))
    return input * factors


@njit(cache=True)
def _draw(factors: np.ndarray, kept: int, share: float, seed: int) -> None:
    """The numbers are those of SplitMix64 (Steele et al. 2014), less its last, low-order step."""
    least = np.uint64(share * 2.0**64)
    for index in range(len(factors)):
        state = np.uint64(seed) + np.uint64(index) * np.uint64(0x9E3779B97F4A7C15)
        state = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ state >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
        factors[index] = kept if state >= least else 0


class Dropout(nn.Dropout):
    def forward(self, input: Tensor) -> Tensor:
        return dropped(input, self.p) if self.training else input


def replace_dropout(model: nn.Module) -> None:
    """Swap every `nn.Dropout` inside `model` for ours."""
    for name, module in list(model.named_modules()):
        if type(module) is nn.Dropout:
            model.set_submodule(name, Dropout(module.p))
