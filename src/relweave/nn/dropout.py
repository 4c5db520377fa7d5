"""Dropout that is cheap on a CPU."""

import torch
from torch import Tensor, nn

_LEVELS = 2**16


def dropped(input: Tensor, share: float) -> Tensor:
    """Takes four decisions from each random number.

    On a CPU, torch draws a number for each element, on one thread: a fifth of a training step.
    """
    if not 0 < share < 1 or not input.is_cpu:
        return nn.functional.dropout(input, share)
    count = input.numel()
    bits = torch.empty(-(-count // 4), dtype=torch.int64).random_(-(2**63), None)
    levels = bits.view(torch.int16)[:count].view(input.shape)
    kept = levels.ge_(round(share * _LEVELS) - _LEVELS // 2).to(input.dtype)
    return input * kept.mul_(1 / (1 - share))


class Dropout(nn.Dropout):
    def forward(self, input: Tensor) -> Tensor:
        return dropped(input, self.p) if self.training else input


def replace_dropout(model: nn.Module) -> None:
    """Swap every `nn.Dropout` inside `model` for ours."""
    for name, module in list(model.named_modules()):
        if type(module) is nn.Dropout:
            model.set_submodule(name, Dropout(module.p))
