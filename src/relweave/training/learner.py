"""Steps and epochs: the optimiser, the checkpoints, and the weights that are best on dev."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import lightning
import numpy as np
import torch
from torch import Tensor

from relweave.errors import ModelError
from relweave.nn.batching import ShuffledBuckets
from relweave.nn.device import Batch
from relweave.nn.model import Model
from relweave.training.checkpoints import Checkpoint
from relweave.training.optimizer import adamw
from relweave.training.schedule import Schedule
from relweave.training.second_pass import twofold_loss

log = logging.getLogger(__name__)

Report = Callable[[int, dict[str, float]], None]
"""Told the step and some values; those of an epoch's end have `epoch` and `progress`."""
_CHECK_EVERY = 20
"""Batches between looks at the loss, each of which waits for the device."""


class DevScore(NamedTuple):
    """A later epoch that is within `tie` of the best so far is preferred to it."""

    value: float
    tie: float


@dataclass
class History:
    """Each epoch's loss, dev score and seconds, and the epoch whose weights were kept."""

    epochs: list[dict[str, float]] = field(default_factory=list)
    kept_epoch: int = 0
    words: int = 0  # in an epoch

    def words_per_second(self) -> float | None:
        seconds = sum(epoch["seconds"] for epoch in self.epochs)
        return self.words * len(self.epochs) / seconds if seconds else None


class Learner(lightning.LightningModule):
    def __init__(
        self,
        model: Model,
        schedule: Schedule,
        sampler: ShuffledBuckets,
        *,
        epoch_steps: int,
        score_dev: Callable[[], DevScore] | None,
        checkpoint: Checkpoint | None,
        report: Report | None,
    ) -> None:
        super().__init__()
        self.model, self.schedule, self.sampler = model, schedule, sampler
        self.score_dev, self.checkpoint, self.report = score_dev, checkpoint, report
        self.epochs = schedule.epochs(epoch_steps)
        self.steps = self.epochs * epoch_steps
        self.history = History()
        self.best_weights: dict[str, Tensor] = {}
        self._trained = {name: p for name, p in model.named_parameters() if p.requires_grad}
        self._losses: list[float] = []
        self._unchecked: list[Tensor] = []
        self._started = 0.0
        self._resumed = checkpoint.read() if checkpoint else None
        if self._resumed:
            model.load_state_dict(self._resumed["weights"], strict=False)
            self.history = History(**self._resumed["history"])
            self.best_weights = self._resumed["best"]
            log.info("Resuming after epoch %d of %d", len(self.history.epochs), self.epochs)
        sampler.epoch = len(self.history.epochs)
        self._first_step = sampler.epoch * epoch_steps

    def configure_optimizers(self) -> Any:
        optimizer = adamw(self._trained, self.schedule)
        rise = max(1.0, self.schedule.warmup * self.steps)
        rates = torch.optim.lr_scheduler.LambdaLR(
            optimizer,
            lambda step: min((step + 1) / rise, (self.steps - step) / max(1.0, self.steps - rise)),
        )
        if self._resumed:
            optimizer.load_state_dict(self._resumed["optimizer"])
            rates.load_state_dict(self._resumed["rates"])
        self._states = {"optimizer": optimizer.state_dict, "rates": rates.state_dict}
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": rates, "interval": "step"}}

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        # Lightning's own clipping refuses a fused optimiser under mixed precision. Fused fp16
        # gradients are still scaled here, so the limit is scaled with them.
        scaler = getattr(self.trainer.precision_plugin, "scaler", None)
        limit = self.schedule.gradient_clip * (scaler.get_scale() if scaler else 1)
        torch.nn.utils.clip_grad_norm_(self._trained.values(), limit, foreach=True)

    def on_train_epoch_start(self) -> None:
        # So that each process has its own dropout, and a resumed run that of an unbroken one.
        seeds = np.random.SeedSequence([self.schedule.seed, self.sampler.epoch, self.global_rank])
        torch.manual_seed(int(seeds.generate_state(1)[0]))
        self._losses, self._started = [], time.perf_counter()

    def training_step(self, batch: Batch, index: int) -> Tensor:
        push, agreement = self.schedule.adversarial, self.schedule.consistency
        if push or agreement:
            loss = twofold_loss(self.model, batch, adversarial=push, consistency=agreement)
        else:
            loss = self.model.loss(batch)
        # A batch may teach nothing, but other processes and fp16's scaler wait for a gradient.
        loss = loss + 0 * next(reversed(self._trained.values())).sum()
        self._unchecked.append(loss.detach())
        if len(self._unchecked) == _CHECK_EVERY:
            self._check_losses()
        return loss

    def on_train_epoch_end(self) -> None:
        self._check_losses()
        epoch = self.sampler.epoch = len(self.history.epochs) + 1
        loss = torch.tensor(np.mean(self._losses), dtype=torch.float32, device=self.device)
        record = {
            "loss": self.trainer.strategy.reduce(loss).item(),
            "seconds": time.perf_counter() - self._started,
        }
        if self.score_dev:
            self.model.eval()
            with self.trainer.precision_plugin.val_step_context():
                record["dev"], tie = self.score_dev()
            self.model.train()
            if all(record["dev"] >= earlier["dev"] - tie for earlier in self.history.epochs):
                self.history.kept_epoch = epoch
                self.best_weights = {n: p.detach().cpu().clone() for n, p in self._trained.items()}
        else:
            self.history.kept_epoch = epoch
        self.history.epochs.append(record)
        if self.checkpoint and self.trainer.is_global_zero:
            self.checkpoint.write(
                {
                    "weights": {name: weight.detach() for name, weight in self._trained.items()},
                    "best": self.best_weights,
                    "history": asdict(self.history),
                    **{name: state() for name, state in self._states.items()},
                }
            )
        shown = ", ".join(f"{name} {value:.3f}" for name, value in record.items())
        log.info("Epoch %d of %d: %s", epoch, self.epochs, shown)
        self._tell({"epoch": epoch, "progress": epoch / self.epochs, **record})

    def _check_losses(self) -> None:
        if not self._unchecked:
            return
        losses, self._unchecked = torch.stack(self._unchecked).tolist(), []
        for loss in losses:
            self._losses.append(loss)
            if not math.isfinite(loss):
                raise ModelError(
                    f"The loss became {loss} in epoch {len(self.history.epochs) + 1}, step "
                    f"{len(self._losses)}. Lower encoder.learning_rate and trainer.learning_rate, "
                    "or set trainer.precision=fp32."
                )
        rate = self.trainer.optimizers[0].param_groups[0]["lr"]
        self._tell({"batch_loss": sum(losses) / len(losses), "learning_rate": rate})

    def _tell(self, values: dict[str, float]) -> None:
        if self.report:
            self.report(self._first_step + self.global_step, values)
