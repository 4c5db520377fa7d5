"""From Hydra's composed settings to plain ones, with the checks that only the overrides allow."""

from pathlib import Path
from typing import Any, cast

import hydra
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from relweave.errors import ConfigError, first_line

_PACKAGE = Path(__file__).resolve().parents[1]
# A checkout reads its own conf/, so that edits count; a wheel carries a copy.
_CHECKOUT = _PACKAGE.parents[1] / "conf"
CONF = _CHECKOUT if (_CHECKOUT / "train.yaml").is_file() else _PACKAGE / "conf"
_OVERLAYS = ("experiment", "sweep")
"""The groups whose files only set keys that others define."""


def plain(composed: DictConfig, run: Any) -> dict[str, Any]:
    """`run` is the `hydra` node that goes with `composed`."""
    _check_keys(composed, run)
    config = resolved(composed)
    _check_overrides(config, run)
    return config


def resolved(composed: DictConfig) -> dict[str, Any]:
    try:
        return cast(dict[str, Any], OmegaConf.to_container(composed, resolve=True))
    except OmegaConfBaseException as error:
        raise ConfigError(f"{error.full_key}: {first_line(error)}") from None


def key_of(override: str) -> str:
    return override.partition("=")[0].lstrip("+~")


def chosen_groups(run: Any) -> dict[str, str]:
    """The file that each config group has, but for recipes and Hydra's own."""
    choices = run.runtime.choices.items()
    return {g: choice for g, choice in choices if "/" not in g and g not in _OVERLAYS and choice}


def with_groups(groups: dict[str, str]) -> DictConfig:
    return hydra.compose("train", [f"{group}={choice}" for group, choice in groups.items()])


def _check_overrides(config: dict[str, Any], run: Any) -> None:
    from relweave.training.config import inherited

    overrides = {key_of(each): each for each in run.overrides.task}
    has_own_folder = config["study"]["name"] or config["sweep"]["space"]
    if config["resume"] and "out" not in overrides and not has_own_folder:
        raise ConfigError("resume=true needs out=FOLDER, the run to go on with.")
    settled = inherited(config)
    for key, override in overrides.items():
        if key.partition(".")[0] in settled and key != "encoder.learning_rate":
            raise ConfigError(f"init={config['init']} brings its own {key}. Leave {override} out.")


def _check_keys(composed: DictConfig, run: Any) -> None:
    """Hydra lets a recipe or a `+` add any key. Only those of the chosen groups mean anything."""
    for override in run.overrides.task:
        group, _, value = override.partition("=")
        if (CONF / group).is_dir() and value.startswith("["):
            options = ", ".join(sorted(path.stem for path in (CONF / group).glob("*.yaml")))
            raise ConfigError(f"{override} is a list, and {group} takes one of: {options}.")
    groups = chosen_groups(run)
    known = _keys(with_groups(groups))
    for key in sorted(_keys(composed) ^ known):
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
