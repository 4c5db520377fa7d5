"""The training loop: any `Model`, on Lightning, keeping the weights that are best on dev."""

import logging
import math
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import lightning
import torch
from lightning.pytorch.callbacks import TQDMProgressBar
from torch import Tensor
from torch.utils.data import DataLoader

from relweave.errors import ModelError
from relweave.example import Example
from relweave.nn.batching import ShuffledBuckets
from relweave.nn.device import Batch, choose_device, choose_dtype
from relweave.nn.model import Model

log = logging.getLogger(__name__)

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
    batch_size: int
    learning_rate: float
    encoder_learning_rate: float
    weight_decay: float
    warmup: float
    gradient_clip: float
    accelerator: str
    precision: str | int
    seed: int

    def epochs(self, steps_per_epoch: int) -> int:
        """As given, or enough for some 1,500 steps, but from 3 to 20."""
        return self.max_epochs or min(20, max(3, math.ceil(1500 / steps_per_epoch)))

    def lightning_precision(self) -> Any:
        if self.precision != "auto":
            return PRECISIONS[str(self.precision)]
        native = choose_dtype("auto", choose_device(self.accelerator)) == torch.bfloat16
        return "bf16-mixed" if native else "32-true"


@dataclass
class History:
    """Each epoch's loss, dev score and seconds, and the epoch whose weights were kept."""

    epochs: list[dict[str, float]] = field(default_factory=list)
    kept_epoch: int = 0


def fit(
    model: Model,
    examples: Sequence[Example],
    schedule: Schedule,
    score_dev: Callable[[], float] | None,
) -> History:
    """Train `model` in place. Without `score_dev`, the last epoch's weights stay."""
    sampler = ShuffledBuckets(
        [len(example.words) for example in examples],
        words=schedule.batch_size * _WORDS_PER_SENTENCE,
        sentences=schedule.batch_size,
        seed=schedule.seed,
    )
    loader: DataLoader[Example] = DataLoader(
        examples,  # type: ignore[arg-type]
        batch_sampler=sampler,
        collate_fn=model.collate,
    )
    device = choose_device(schedule.accelerator)
    epochs = schedule.epochs(len(sampler))
    learner = _Learner(model, schedule, epochs * len(sampler), score_dev)
    for name in ("lightning.pytorch", "lightning.fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="lightning")  # Advice on settings that we make.
        lightning.Trainer(
            accelerator=device.type,
            devices=[device.index] if device.index else 1,
            precision=schedule.lightning_precision(),
            max_epochs=epochs,
            callbacks=[_ProgressBar(refresh_rate=int(sys.stderr.isatty()))],
            logger=False,
            enable_checkpointing=False,
            enable_model_summary=False,
        ).fit(learner, loader)
    model.load_state_dict(learner.best_weights, strict=False)
    model.to(device).eval()  # Lightning hands it back on the CPU.
    return learner.history


class _ProgressBar(TQDMProgressBar):
    def init_train_tqdm(self) -> Any:
        from tqdm import tqdm

        return tqdm(disable=self.is_disabled, leave=False, dynamic_ncols=True, file=sys.stderr)


class _Learner(lightning.LightningModule):
    def __init__(
        self, model: Model, schedule: Schedule, steps: int, score_dev: Callable[[], float] | None
    ) -> None:
        super().__init__()
        self.model, self.schedule, self.steps, self.score_dev = model, schedule, steps, score_dev
        self.history = History()
        self.best_weights: dict[str, Tensor] = {}
        self._trained = {name: p for name, p in model.named_parameters() if p.requires_grad}
        self._losses: list[float] = []
        self._best_score = -math.inf
        self._started = 0.0

    def configure_optimizers(self) -> Any:
        schedule = self.schedule
        # The casing table is new, so it learns at the heads' rate, even inside the encoder.
        slow = {n for n in self._trained if n.startswith("encoder.") and ".casings." not in n}
        groups = [
            {"params": [p for n, p in self._trained.items() if (n in slow) == inside], "lr": rate}
            for inside, rate in (
                (True, schedule.encoder_learning_rate),
                (False, schedule.learning_rate),
            )
        ]
        optimizer = torch.optim.AdamW(groups, weight_decay=schedule.weight_decay, fused=True)
        rise = max(1.0, schedule.warmup * self.steps)
        rates = torch.optim.lr_scheduler.LambdaLR(
            optimizer,
            lambda step: min((step + 1) / rise, (self.steps - step) / max(1.0, self.steps - rise)),
        )
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": rates, "interval": "step"}}

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        # Lightning's own clipping refuses a fused optimiser under mixed precision. Fused fp16
        # gradients are still scaled here, so the limit is scaled with them.
        scaler = getattr(self.trainer.precision_plugin, "scaler", None)
        limit = self.schedule.gradient_clip * (scaler.get_scale() if scaler else 1)
        torch.nn.utils.clip_grad_norm_(self._trained.values(), limit, foreach=True)

    def on_train_epoch_start(self) -> None:
        self._losses, self._started = [], time.perf_counter()

    def training_step(self, batch: Batch, index: int) -> Tensor:
        loss = self.model.loss(batch)
        self._losses.append(loss.item())
        if not math.isfinite(self._losses[-1]):
            raise ModelError(
                f"The loss became {self._losses[-1]} in epoch {self.current_epoch + 1}, step "
                f"{index + 1}. Lower encoder.learning_rate and trainer.learning_rate, or set "
                "trainer.precision=fp32."
            )
        return loss

    def on_train_epoch_end(self) -> None:
        epoch = self.current_epoch + 1
        record = {
            "loss": sum(self._losses) / len(self._losses),
            "seconds": time.perf_counter() - self._started,
        }
        if self.score_dev:
            self.model.eval()
            with self.trainer.precision_plugin.val_step_context():
                record["dev"] = self.score_dev()
            self.model.train()
        if not self.score_dev or record["dev"] >= self._best_score:
            self.history.kept_epoch = epoch
            if self.score_dev:
                self._best_score = record["dev"]
                self.best_weights = {n: p.detach().cpu().clone() for n, p in self._trained.items()}
        self.history.epochs.append(record)
        shown = ", ".join(f"{name} {value:.3f}" for name, value in record.items())
        log.info("Epoch %d of %d: %s", epoch, self.trainer.max_epochs, shown)
