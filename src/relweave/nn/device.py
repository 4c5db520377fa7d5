"""Where a model runs, and in what precision."""

from typing import Any

import torch

from relweave.errors import ConfigError, first_line, require_choice
from relweave.nn.int8 import registers

Batch = dict[str, Any]
"""Tensors by name, possibly nested."""


def choose_device(name: str) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.empty(0, device="cuda" if name == "gpu" else name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise ConfigError(
            f"The device '{name}' cannot be used: {first_line(error)}. Choose cpu or auto."
        ) from None


def choose_dtype(precision: str, device: torch.device) -> torch.dtype:
    """`auto` is bf16 only where the hardware computes in it; emulated, it is slower than fp32."""
    require_choice("precision", precision, ("auto", "bf16", "fp32"))
    if precision == "auto":
        precision = "bf16" if _has_native_bf16(device) else "fp32"
    return torch.bfloat16 if precision == "bf16" else torch.float32


def allows_int8(precision: str, device: torch.device) -> bool:
    """Whether a small BERT predicts in 8-bit integers. All else has the type of `choose_dtype`."""
    return precision == "auto" and device.type == "cpu" and registers.IS_SUPPORTED


def to_device(batch: Batch, device: torch.device) -> Batch:
    return {
        name: to_device(value, device) if isinstance(value, dict) else value.to(device)
        for name, value in batch.items()
    }


def _has_native_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
