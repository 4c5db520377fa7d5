"""How long, in what batches and at what rates a model is trained."""

import math
from dataclasses import dataclass
from typing import Any

import torch

from relweave.nn.device import choose_device, choose_dtype

PRECISIONS = {
    "auto": "auto",
    "fp32": "32-true",
    "32": "32-true",
    "32-true": "32-true",
    "bf16": "bf16-mixed",
    "bf16-mixed": "bf16-mixed",
    "fp16": "16-mixed",
    "16": "16-mixed",
    "16-mixed": "16-mixed",
}


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """AdamW, with rates that rise for the share `warmup` of the steps and then fall to zero."""

    max_epochs: int | None
    batch_size: int | None
    learning_rate: float
    encoder_learning_rate: float
    weight_decay: float
    warmup: float
    gradient_clip: float
    accelerator: str
    precision: str | int
    seed: int
    from_scratch: bool

    def sentences(self, examples: int) -> int:
        """A batch's size: as given, or larger for a larger corpus."""
        return self.batch_size or (8 if examples < 4000 else 16 if examples < 16000 else 32)

    def epochs(self, steps_per_epoch: int) -> int:
        """As given, or enough for some 1,500 steps. A trained model needs fewer to adapt."""
        most = min(50, max(20, 500 // steps_per_epoch)) if self.from_scratch else 8
        return self.max_epochs or min(most, max(3, math.ceil(1500 / steps_per_epoch)))

    def lightning_precision(self) -> Any:
        if self.precision != "auto":
            return PRECISIONS[str(self.precision)]
        native = choose_dtype("auto", choose_device(self.accelerator)) == torch.bfloat16
        return "bf16-mixed" if native else "32-true"
