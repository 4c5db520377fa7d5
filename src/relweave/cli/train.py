"""`python train.py` and `relweave train`: one Hydra program."""

import sys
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
    _check_keys(composed)
    try:
        config = cast(dict[str, Any], OmegaConf.to_container(composed, resolve=True))
    except OmegaConfBaseException as error:
        raise ConfigError(f"{error.full_key}: {first_line(error)}") from None
    _check_overrides(config)
    if HydraConfig.get().mode == RunMode.MULTIRUN:
        config["out"] = f"{config['out']}/{HydraConfig.get().job.num}"
    return config


def _check_overrides(config: dict[str, Any]) -> None:
    from relweave.training.config import inherited

    overrides = {
        each.partition("=")[0].lstrip("+"): each for each in HydraConfig.get().overrides.task
    }
    if config["resume"] and "out" not in overrides and not config["study"]["name"]:
        raise ConfigError("resume=true needs out=FOLDER, the run to go on with.")
    settled = inherited(config)
    for key, override in overrides.items():
        if key.partition(".")[0] in settled and key != "encoder.learning_rate":
            raise ConfigError(f"init={config['init']} brings its own {key}. Leave {override} out.")


def _check_keys(composed: DictConfig) -> None:
    """Hydra lets a recipe or a `+` add any key. Only those of the chosen groups mean anything."""
    run = HydraConfig.get()
    groups = {g: c for g, c in run.runtime.choices.items() if "/" not in g and g != "experiment"}
    for override in run.overrides.task:
        group, _, value = override.partition("=")
        if (CONF / group).is_dir() and value.startswith("["):
            options = ", ".join(sorted(path.stem for path in (CONF / group).glob("*.yaml")))
            raise ConfigError(f"{override} is a list, and {group} takes one of: {options}.")
    given = _keys(composed)
    known = _keys(
        hydra.compose("train", [f"{g}={choice}" for g, choice in groups.items() if choice])
    )
    for key in sorted(given ^ known):
        section = key.rpartition(".")[0]
        if key in known:
            raise ConfigError(f"{key} is needed, and must have a plain value.")
        choice = f" with {section}={groups[section]}" if section in groups else ""
        names = {each.removeprefix(f"{section}.") for each in known if each.startswith(section)}
        raise ConfigError(
            f"{key} is not a setting{choice}. "
            f"There are: {', '.join(sorted({name.partition('.')[0] for name in names}))}."
        )


def _keys(config: DictConfig) -> set[str]:
    sections = cast(dict[str, Any], OmegaConf.to_container(config))
    inner = {f"{s}.{key}" for s, own in sections.items() if isinstance(own, dict) for key in own}
    return inner | set(sections)
