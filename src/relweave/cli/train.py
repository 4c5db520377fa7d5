"""`python train.py` and `relweave train`: one Hydra program."""

import hashlib
import logging
import re
import sys
from contextlib import chdir
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import TracebackType
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig

from relweave.cli.console import reporting, starting
from relweave.cli.settings import CONF, chosen_groups, key_of, plain
from relweave.cli.tables import print_scores
from relweave.errors import ConfigError, RelweaveError
from relweave.training.keys import is_incidental

log = logging.getLogger(__name__)

_LONGEST_NAME = 120
_TRAINING = "relweave.training.run"


def main() -> None:
    sys.excepthook = _report
    _launch()


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Hydra hands a grid's failure here when the other jobs have ended."""
    if isinstance(error, RelweaveError):
        print(f"Error: {error}", file=sys.stderr)
    else:
        sys.__excepthook__(kind, error, trace)


@hydra.main(config_path=str(CONF), config_name="train")
def _launch(composed: DictConfig) -> None:
    from relweave.cli.train import job  # By name, since launchers pickle this function's globals.

    job(composed)


def job(composed: DictConfig) -> None:
    run = HydraConfig.get()
    if _TRAINING not in sys.modules:  # Once: what an earlier job left must stay collectable.
        with starting():
            import_module(_TRAINING)
    try:
        with reporting(), chdir(run.runtime.cwd):  # A Ray worker starts elsewhere.
            folder = _work(plain(composed, run), run)
            log.info("The run is in %s", folder)
    except SystemExit as ending:
        is_mistake = isinstance(ending.__context__, RelweaveError | OSError)  # And not a signal.
        if run.mode != RunMode.MULTIRUN or not is_mistake:
            raise
        raise RelweaveError(str(ending.__context__)) from None  # The other jobs then go on.


def job_name(overrides: list[str]) -> str:
    """A folder's name that follows from the overrides, so that a larger grid finds it again."""
    last = {key_of(each): each.partition("=")[2] for each in overrides}
    stated = [f"{key}-{value}" for key, value in sorted(last.items()) if not is_incidental(key)]
    name = "+".join(re.sub(r"[^A-Za-z0-9_.-]+", "_", each).strip("_") for each in stated)
    if name == "+".join(stated) and len(name) <= _LONGEST_NAME:
        return name or "default"
    return f"{name[:_LONGEST_NAME]}+{hashlib.sha256(ascii(stated).encode()).hexdigest()[:8]}"


def _work(config: dict[str, Any], run: Any) -> Path:
    from relweave.training.ranks import Ranks

    is_search = config["study"]["name"] or config["sweep"]["space"]
    if is_search and config["trainer"]["devices"] != 1:
        raise ConfigError(
            "A sweep or a study trains each model on one device. Leave out trainer=ddp and "
            "trainer.devices; for several trials at a time, set sweep.workers."
        )
    if Ranks.current().size > 1 and (is_search or run.mode == RunMode.MULTIRUN):
        raise ConfigError(
            "torchrun would start every job once in each process. Run this without torchrun, "
            "and choose a launcher with hydra/launcher=NAME."
        )
    if config["sweep"]["space"]:
        from relweave.cli.sweep import sweep

        return sweep(config, run)
    if run.mode == RunMode.MULTIRUN:
        config["out"] = f"{config['out']}/{job_name(run.overrides.task)}"
        config["resume"] = not config["overwrite"]
    return _study(config) if config["study"]["name"] else _train(config, run)


def _train(config: dict[str, Any], hydra_run: Any) -> Path:
    from relweave.cli.processes import train_on_devices

    origin = {"overrides": list(hydra_run.overrides.task), "choices": chosen_groups(hydra_run)}
    run = train_on_devices(config, origin)
    if shown := next((split for split in ("test", "dev") if split in run.metrics), None):
        print_scores(run.metrics[shown], f"{config['folds']} folds" if config["folds"] else shown)
    triples = (triple for document in run.predictions for triple in document.triples())
    for head, label, tail in islice(triples, 8):
        print(f"  {head} --{label}--> {tail}")
    return run.folder


def _study(config: dict[str, Any]) -> Path:
    from relweave.study.feature_space import run_study
    from relweave.study.report import REPORT

    folder = run_study(config)
    print((folder / REPORT).read_text(encoding="utf-8"), end="")
    return folder
