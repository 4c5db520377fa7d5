"""A run's curves and scores, through Lightning's loggers: CSV always, and one more by choice."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Self

from lightning.pytorch import loggers

from relweave.errors import require_extra
from relweave.scoring.counts import Metrics
from relweave.training.config import Config

FOLDER = "logs"


def _tensorboard(folder: Path, settings: Config) -> loggers.Logger:
    return loggers.TensorBoardLogger(folder / FOLDER, "tensorboard", default_hp_metric=False)


def _mlflow(folder: Path, settings: Config) -> loggers.Logger:
    place = settings["uri"] or os.environ.get("MLFLOW_TRACKING_URI") or "sqlite:///mlflow.db"
    return loggers.MLFlowLogger(str(settings["project"]), folder.name, place)


def _wandb(folder: Path, settings: Config) -> loggers.Logger:
    (folder / FOLDER).mkdir(parents=True, exist_ok=True)
    project, offline = str(settings["project"]), settings["offline"]
    return loggers.WandbLogger(folder.name, folder / FOLDER, offline=offline, project=project)


_OTHERS: dict[str, Callable[[Path, Config], loggers.Logger]] = {
    "tensorboard": _tensorboard,
    "mlflow": _mlflow,
    "wandb": _wandb,
}


def check_logger(config: Config) -> None:
    if (kind := config["logger"]["kind"]) in _OTHERS:
        require_extra(f"logger={kind}", module=kind, extra=kind)


class Tracker:
    """Steps count on through the folds of a run, since some loggers ignore one that goes back.

    An exception of the `planned` kinds ends a run early, and is no failure.
    """

    def __init__(
        self, folder: Path, config: Config, planned: tuple[type[Exception], ...] = ()
    ) -> None:
        self._planned = planned
        self._loggers: list[loggers.Logger] = [loggers.CSVLogger(folder, FOLDER)]
        if other := _OTHERS.get(config["logger"]["kind"]):
            self._loggers.append(other(folder, config["logger"]))
        for logger in self._loggers:
            logger.log_hyperparams(config)
        self._offset = self._step = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, ending: type[BaseException] | None, *_: object) -> None:
        failure = ending is not None and not issubclass(ending, self._planned)
        for logger in self._loggers:
            logger.finalize("failed" if failure else "success")
            if isinstance(logger, loggers.WandbLogger):  # Or the next job would join this run.
                logger.experiment.finish(exit_code=int(failure))

    def report(self, step: int, values: dict[str, float]) -> None:
        if self._offset + step < self._step:
            self._offset = self._step
        self._step = self._offset + step
        for logger in self._loggers:
            logger.log_metrics(values, self._step)
            if "epoch" in values:
                logger.save()

    def report_scores(self, metrics: Metrics) -> None:
        values = {
            f"{split}/{name}/{rate}": scores[rate]
            for split in ("dev", "test")
            for name, scores in metrics.get(split, {}).items()
            for rate in ("precision", "recall", "f1", "macro_f1", "accuracy")
            if rate in scores
        }
        self.report(self._step - self._offset, values)
