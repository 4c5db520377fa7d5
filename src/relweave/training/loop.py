"""The training loop: any `Model`, on Lightning, on one device or several."""

import gc
import logging
import math
import signal
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import lightning
import torch
from lightning.pytorch.callbacks import TQDMProgressBar
from lightning.pytorch.plugins.environments import LightningEnvironment, TorchElasticEnvironment
from lightning.pytorch.strategies import DDPStrategy
from lightning.pytorch.utilities.exceptions import SIGTERMException
from torch.utils.data import DataLoader

from relweave.example import Example, passages
from relweave.nn.batching import ShuffledBuckets
from relweave.nn.device import Batch, choose_device
from relweave.nn.model import Model
from relweave.training.checkpoints import Checkpoint
from relweave.training.learner import DevScore, History, Learner, Report
from relweave.training.ranks import Ranks
from relweave.training.schedule import Schedule

log = logging.getLogger(__name__)


def fit(
    model: Model,
    examples: Sequence[Example],
    schedule: Schedule,
    score_dev: Callable[[], DevScore] | None,
    checkpoint: Checkpoint | None = None,
    report: Report | None = None,
) -> History:
    """Train `model` in place. Without `score_dev`, the last epoch's weights stay."""
    gc.collect()  # Lightning's objects form cycles, which hold an earlier model's memory.
    ranks, device = Ranks.current(), choose_device(schedule.accelerator)
    groups = passages(examples)
    sampler = ShuffledBuckets(
        model.encoder.lengths([group[0].passage for group in groups]),
        words=schedule.words(len(examples)),
        sentences=max(1, round(schedule.sentences(len(examples)) * len(groups) / len(examples))),
        seed=schedule.seed,
        shard=ranks.rank,
        shards=ranks.size,
    )
    workers = schedule.loader_workers(ranks.local_size)
    loader: DataLoader[list[Example]] = DataLoader(
        groups,  # type: ignore[arg-type]
        batch_sampler=sampler,
        collate_fn=partial(_collate, model),
        num_workers=workers,
        persistent_workers=workers > 0,
        multiprocessing_context="fork" if workers and sys.platform == "linux" else None,
        pin_memory=device.type == "cuda",
        # Its own, so that a resumed run draws the same numbers.
        generator=torch.Generator().manual_seed(schedule.seed + ranks.rank),
    )
    epoch_steps = math.ceil(len(sampler) / schedule.accumulate_grad_batches)
    learner = Learner(
        model,
        schedule,
        sampler,
        epoch_steps=epoch_steps,
        score_dev=None if ranks.rank else score_dev,
        checkpoint=checkpoint,
        report=report,
    )
    learner.history.words = sum(len(example.words) for example in examples)
    for name in ("lightning.pytorch", "lightning.fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="lightning")  # Advice on settings that we make.
        trainer = lightning.Trainer(
            accelerator=device.type,
            **_placement(ranks, device),
            precision=schedule.lightning_precision(),
            max_epochs=learner.epochs - len(learner.history.epochs),
            accumulate_grad_batches=schedule.accumulate_grad_batches,
            use_distributed_sampler=False,
            callbacks=[_ProgressBar(refresh_rate=int(sys.stderr.isatty()))],
            logger=False,
            enable_checkpointing=False,
            enable_model_summary=False,
        )
        try:
            trainer.fit(learner, loader)
        except SIGTERMException:  # Lightning's would exit with status 0.
            log.error("Stopped by SIGTERM. With resume=true the run goes on.")
            raise SystemExit(128 + signal.SIGTERM) from None
    model.load_state_dict(learner.best_weights, strict=False)
    model.to(device).eval()  # Lightning hands it back on the CPU.
    return learner.history


def _collate(model: Model, groups: Sequence[list[Example]]) -> Batch:
    return model.collate([example for group in groups for example in group])


def _placement(ranks: Ranks, device: torch.device) -> dict[str, Any]:
    """The environment is named, so that Lightning does not take a Slurm job for a rank."""
    if ranks.size == 1:
        return {"devices": [device.index] if device.index else 1, "plugins": LightningEnvironment()}
    return {
        "devices": ranks.local_size,
        "num_nodes": ranks.size // ranks.local_size,
        "plugins": TorchElasticEnvironment(),
        # A batch without pairs leaves the classifier out.
        "strategy": DDPStrategy(find_unused_parameters=True),
    }


class _ProgressBar(TQDMProgressBar):
    def init_train_tqdm(self) -> Any:
        from tqdm import tqdm

        return tqdm(disable=self.is_disabled, leave=False, dynamic_ncols=True, file=sys.stderr)
