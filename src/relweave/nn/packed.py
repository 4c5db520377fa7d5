"""Linear layers whose weights oneDNN has laid out once, for prediction on an x86 CPU.

torch lays a bf16 weight out again at each call, and gives fp32 to MKL, which on AMD's processors
has half of oneDNN's rate.
"""

from typing import Any

import torch
from torch import Tensor, nn


class PackedLinear(nn.Linear):
    """It keeps the plain weight too, for other devices, for gradients and for copies."""

    _packed: Tensor | None = None

    def forward(self, input: Tensor) -> Tensor:
        fits = input.is_cpu and input.dtype == self.weight.dtype and input.numel()
        if not fits or torch.is_grad_enabled():
            return super().forward(input)
        if self._packed is None:
            self._packed = torch.ops.mkldnn._reorder_linear_weight(self.weight)
        return torch.ops.mkldnn._linear_pointwise(input, self._packed, self.bias, "none", [], "")

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_packed": None}


def pack_linears(model: nn.Module, dtype: torch.dtype) -> None:
    """For a model whose weights will not change again; `dtype` is the narrowest of their types."""
    is_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    if not (is_x86 and torch.backends.mkldnn.is_available()):
        return
    if dtype == torch.float32 or torch.ops.mkldnn._is_mkldnn_bf16_supported():
        for module in model.modules():
            if type(module) is nn.Linear:
                module.__class__ = PackedLinear
