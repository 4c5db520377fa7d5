"""The training loop: any `Model`, on Lightning, keeping the weights that are best on dev."""

import logging
import math
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import lightning
import torch
from lightning.pytorch.callbacks import TQDMProgressBar
from torch import Tensor
from torch.utils.data import DataLoader

from relweave.errors import ModelError
from relweave.example import Example
from relweave.nn.batching import ShuffledBuckets
from relweave.nn.device import Batch, choose_device
from relweave.nn.model import Model
from relweave.training.checkpoints import Checkpoint
from relweave.training.schedule import Schedule

log = logging.getLogger(__name__)

_WORDS_PER_SENTENCE = 128
"""A batch of longer sentences has fewer of them, which bounds its memory."""


class DevScore(NamedTuple):
    """A later epoch that is within `tie` of the best so far is preferred to it."""

    value: float
    tie: float


@dataclass
class History:
    """Each epoch's loss, dev score and seconds, and the epoch whose weights were kept."""

    epochs: list[dict[str, float]] = field(default_factory=list)
    kept_epoch: int = 0


def fit(
    model: Model,
    examples: Sequence[Example],
    schedule: Schedule,
    score_dev: Callable[[], DevScore] | None,
    checkpoint: Checkpoint | None = None,
) -> History:
    """Train `model` in place. Without `score_dev`, the last epoch's weights stay."""
    sentences = schedule.sentences(len(examples))
    sampler = ShuffledBuckets(
        [len(example.words) for example in examples],
        words=sentences * _WORDS_PER_SENTENCE,
        sentences=sentences,
        seed=schedule.seed,
    )
    loader: DataLoader[Example] = DataLoader(
        examples,  # type: ignore[arg-type]
        batch_sampler=sampler,
        collate_fn=model.collate,
        generator=torch.Generator(),  # Its own, so that a resumed run draws the same numbers.
    )
    device = choose_device(schedule.accelerator)
    epochs = schedule.epochs(len(sampler))
    learner = _Learner(model, schedule, epochs, len(sampler), score_dev, checkpoint)
    for _ in learner.history.epochs:
        list(sampler)
    for name in ("lightning.pytorch", "lightning.fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="lightning")  # Advice on settings that we make.
        lightning.Trainer(
            accelerator=device.type,
            devices=[device.index] if device.index else 1,
            precision=schedule.lightning_precision(),
            max_epochs=epochs - len(learner.history.epochs),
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
        self,
        model: Model,
        schedule: Schedule,
        epochs: int,
        epoch_steps: int,
        score_dev: Callable[[], DevScore] | None,
        checkpoint: Checkpoint | None,
    ) -> None:
        super().__init__()
        self.model, self.schedule, self.score_dev = model, schedule, score_dev
        self.epochs, self.steps, self.checkpoint = epochs, epochs * epoch_steps, checkpoint
        self.history = History()
        self.best_weights: dict[str, Tensor] = {}
        self._trained = {name: p for name, p in model.named_parameters() if p.requires_grad}
        self._losses: list[float] = []
        self._started = 0.0
        self._resumed = checkpoint.read() if checkpoint else None
        if self._resumed:
            model.load_state_dict(self._resumed["weights"], strict=False)
            self.history, self.best_weights = (
                History(**self._resumed["history"]),
                self._resumed["best"],
            )
            log.info("Resuming after epoch %d of %d", len(self.history.epochs), epochs)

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
        if self._resumed:
            optimizer.load_state_dict(self._resumed["optimizer"])
            rates.load_state_dict(self._resumed["rates"])
            torch.set_rng_state(self._resumed["random"])
        self._states = {"optimizer": optimizer.state_dict, "rates": rates.state_dict}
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
                f"The loss became {self._losses[-1]} in epoch {len(self.history.epochs) + 1}, step "
                f"{index + 1}. Lower encoder.learning_rate and trainer.learning_rate, or set "
                "trainer.precision=fp32."
            )
        return loss

    def on_train_epoch_end(self) -> None:
        epoch = len(self.history.epochs) + 1
        record = {
            "loss": sum(self._losses) / len(self._losses),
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
        if self.checkpoint:
            self.checkpoint.write(
                {
                    "weights": {name: weight.detach() for name, weight in self._trained.items()},
                    "best": self.best_weights,
                    "history": asdict(self.history),
                    "random": torch.get_rng_state(),
                    **{name: state() for name, state in self._states.items()},
                }
            )
        shown = ", ".join(f"{name} {value:.3f}" for name, value in record.items())
        log.info("Epoch %d of %d: %s", epoch, self.epochs, shown)
