"""Dropout that is cheap on a CPU."""

import torch
from torch import Tensor, nn

_LEVELS = 2**16


class Dropout(nn.Dropout):
    """Takes four decisions from each random number.

    On a CPU, torch draws a number for each element, on one thread: a fifth of a training step.
    """

    def forward(self, input: Tensor) -> Tensor:
        if not self.training or not 0 < self.p < 1 or input.device.type != "cpu":
            return super().forward(input)
        count = input.numel()
        bits = torch.empty(-(-count // 4), dtype=torch.int64).random_(-(2**63), None)
        levels = bits.view(torch.int16)[:count].view(input.shape)
        kept = levels.ge_(round(self.p * _LEVELS) - _LEVELS // 2).to(input.dtype)
        return input * kept.mul_(1 / (1 - self.p))


def replace_dropout(model: nn.Module) -> None:
    """Swap every `nn.Dropout` inside `model` for ours."""
    for name, module in list(model.named_modules()):
        if type(module) is nn.Dropout:
            model.set_submodule(name, Dropout(module.p))
