"""`sweep=NAME`: reading a search space in Hydra's grammar, and composing each trial's settings."""

import logging
from pathlib import Path
from typing import Any, cast

import hydra
import joblib
import yaml
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.singleton import Singleton
from hydra.core.utils import setup_globals
from hydra.errors import HydraException
from joblib.externals.loky.process_executor import TerminatedWorkerError
from omegaconf import open_dict

from relweave.cli.console import reporting
from relweave.cli.settings import chosen_groups, key_of, plain, resolved, with_groups
from relweave.errors import ConfigError, ModelError, first_line, require_extra
from relweave.files import writing
from relweave.training.config import Config, inherited
from relweave.training.keys import essential

log = logging.getLogger(__name__)

BEST = Path("experiment", "best.yaml")
_RESTARTS = 10


def sweep(config: Config, run: Any) -> Path:
    require_extra("A sweep", module="optuna", extra="sweep")
    from relweave.study.sweep import Sweep

    given = list(run.overrides.task)
    space = _space(config, given)
    folder, workers = Path(str(config["out"])).expanduser(), config["sweep"]["workers"]
    search = Sweep(folder, config, space, lambda chosen: _compose([*given, *chosen])[0])
    search.begin()
    if workers == 1:
        search.work()
    else:
        _work_in_parallel(search, workers)
    first, best = search.conclude(
        lambda best: _write_experiment([*given, *best.overrides], folder / BEST, best.score)
    )
    if best is None:  # Other jobs have all the trials.
        return folder
    print(f"Best on dev: {best.score:.2f}, with {' '.join(best.overrides) or 'nothing changed'}")
    if first is not None:
        print(f"With nothing changed: {first:.2f}")
    print(f"To train it: relweave train --config-dir {folder} experiment={BEST.stem}")
    return folder


def _work_in_parallel(search: Any, workers: int) -> None:
    """A worker that dies, as for want of memory, takes the others along. Then all start again."""
    jobs = [joblib.delayed(_work)(search, Singleton.get_state())] * workers
    for _ in range(_RESTARTS):
        try:
            joblib.Parallel(workers, backend="loky")(jobs)
            return
        except TerminatedWorkerError:
            log.warning("A worker was killed. Its trial is run once more.")
    raise ModelError("Workers keep being killed. If memory is short, lower sweep.workers.")


def _work(search: Any, hydra_state: Any) -> None:
    setup_globals()
    Singleton.set_state(hydra_state)
    with reporting():
        search.work()


def _space(config: Config, given: list[str]) -> dict[str, Any]:
    """Each key's distribution. One that the command line or `init` settles is not searched."""
    from optuna import distributions

    space: dict[str, Any] = {}
    for line in config["sweep"]["space"]:
        try:
            override = OverridesParser.create().parse_override(line)
            key, values = override.get_key_element(), cast(Any, override.value())
            if not override.is_sweep_override():
                raise ValueError("it needs choice(...), range(...) or interval(...)")
            if override.is_interval_sweep():
                is_log = "log" in values.tags
                space[key] = distributions.FloatDistribution(values.start, values.end, log=is_log)
            elif override.is_range_sweep() and isinstance(values.range(), range):
                ends = min(values.range()), max(values.range())
                space[key] = distributions.IntDistribution(*ends, step=abs(values.step))
            else:
                choices = list(override.sweep_string_iterator())
                space[key] = distributions.CategoricalDistribution(choices)
        except (HydraException, ValueError) as error:
            raise ConfigError(f"sweep.space cannot have '{line}': {first_line(error)}") from None
    settled = {key for key in space if key.partition(".")[0] in inherited(config)}
    stated = {key_of(each).removesuffix(".kind") for each in given}
    if fixed := space.keys() & {*stated, *settled - {"encoder.learning_rate"}}:
        log.info("Not searched, since it is given: %s", ", ".join(sorted(fixed)))
    if not space.keys() - fixed:
        raise ConfigError("Every key of the sweep's space is given, so there is nothing to search.")
    return {key: values for key, values in space.items() if key not in fixed}


def _compose(overrides: list[str]) -> tuple[Config, dict[str, str]]:
    """The settings, and the file that each group has."""
    try:
        composed = hydra.compose("train", overrides, return_hydra_config=True)
    except HydraException as error:
        raise ConfigError(f"The sweep's space does not fit: {first_line(error)}") from None
    with open_dict(composed):
        run = composed.pop("hydra")
    return plain(composed, run), chosen_groups(run)


def _write_experiment(overrides: list[str], path: Path, score: float) -> None:
    """A recipe that stands alone: the groups, and the values that differ from theirs."""
    config, groups = _compose(overrides)
    groups.pop("logger")
    usual = essential(resolved(with_groups(groups)))
    recipe: Config = {"defaults": [{f"override /{g}": choice} for g, choice in groups.items()]}
    for key, value in essential(config).items():
        if value != usual[key]:
            section, _, name = key.rpartition(".")
            (recipe.setdefault(section, {}) if section else recipe)[name] = value
    with writing(path) as stream:
        stream.write(f"# @package _global_\n# The best of a sweep, with {score:.2f} on dev.\n")
        yaml.safe_dump(recipe, stream, sort_keys=False, allow_unicode=True)
