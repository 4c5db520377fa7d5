"""`python train.py` and `relweave train`: one Hydra program."""

import sys
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, cast

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from relweave.cli.console import reporting
from relweave.cli.tables import print_scores
from relweave.errors import ConfigError, first_line

_PACKAGE = Path(__file__).resolve().parents[1]
# A checkout reads its own conf/, so that edits count; a wheel carries a copy.
_CHECKOUT = _PACKAGE.parents[1] / "conf"
CONF = _CHECKOUT if (_CHECKOUT / "train.yaml").is_file() else _PACKAGE / "conf"


@hydra.main(config_path=str(CONF), config_name="train", version_base="1.3")
def main(composed: DictConfig) -> None:
    with reporting():
        config = _plain(composed)
        folder = _study(config) if config["study"]["name"] else _train(config)
        print(f"The run is in {folder}", file=sys.stderr)


def _train(config: dict[str, Any]) -> Path:
    from relweave.training.run import train

    run = train(config)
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


def _plain(composed: DictConfig) -> dict[str, Any]:
    try:
        config = cast(dict[str, Any], OmegaConf.to_container(composed, resolve=True))
    except OmegaConfBaseException as error:
        raise ConfigError(f"{error.full_key}: {first_line(error)}") from None
    if config["out"] is None:
        config["out"] = f"runs/{datetime.now():%Y-%m-%d_%H-%M-%S}"
    if HydraConfig.get().mode == RunMode.MULTIRUN:
        config["out"] = f"{config['out']}/{HydraConfig.get().job.num}"
    return config
