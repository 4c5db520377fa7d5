"""How long, in what batches and at what rates a model is trained."""

import math
import sys
from dataclasses import dataclass
from typing import Any

import joblib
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
_WORDS_PER_SENTENCE = 128
"""A batch of longer sentences has fewer of them, which bounds its memory."""


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """AdamW, with rates that rise for the share `warmup` of the steps and then fall to zero."""

    max_epochs: int | None
    batch_size: int | None
    batch_tokens: int | None
    accumulate_grad_batches: int
    learning_rate: float
    encoder_learning_rate: float
    layer_decay: float
    weight_decay: float
    warmup: float
    gradient_clip: float
    adversarial: float
    consistency: float
    accelerator: str
    precision: str | int
    workers: int | None
    seed: int
    from_scratch: bool

    def sentences(self, examples: int) -> int:
        """The most in a batch: as given, or more for a larger corpus."""
        if self.batch_size or self.batch_tokens:
            return self.batch_size or examples
        return 8 if examples < 4000 else 16 if examples < 16000 else 32

    def words(self, examples: int) -> int:
        """The most in a batch, padding included."""
        return self.batch_tokens or self.sentences(examples) * _WORDS_PER_SENTENCE

    def epochs(self, steps_per_epoch: int) -> int:
        """As given, or enough for some 1,500 steps. A trained model needs fewer to adapt."""
        most = min(50, max(20, 500 // steps_per_epoch)) if self.from_scratch else 8
        return self.max_epochs or min(most, max(3, math.ceil(1500 / steps_per_epoch)))

    def loader_workers(self, processes: int) -> int:
        """They pay where the cores are idle and can fork, so that no model is copied to them."""
        if self.workers is not None:
            return self.workers
        idle = choose_device(self.accelerator).type != "cpu" and sys.platform == "linux"
        return min(4, max(0, joblib.cpu_count() // processes - 1)) if idle else 0

    def lightning_precision(self) -> Any:
        if self.precision != "auto":
            return PRECISIONS[str(self.precision)]
        device = choose_device(self.accelerator)
        if choose_dtype("auto", device) == torch.bfloat16:
            return "bf16-mixed"
        return "16-mixed" if device.type == "cuda" else "32-true"
