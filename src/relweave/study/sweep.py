"""A search for the settings that are best on dev, with Optuna. Any number of processes share it."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import optuna
from filelock import FileLock, Timeout
from optuna.distributions import BaseDistribution
from optuna.storages import JournalStorage
from optuna.storages.journal import JournalFileBackend
from optuna.trial import FrozenTrial, TrialState

from relweave.errors import ConfigError, ModelError, first_line
from relweave.files import writing
from relweave.study.tables import comma_separated
from relweave.study.trial import load_without_test, score_on_dev
from relweave.training.config import Config, check
from relweave.training.keys import essential
from relweave.training.record import inputs
from relweave.training.run import claim
from relweave.training.tracking import check_logger

log = logging.getLogger(__name__)

JOURNAL, TABLE, TRIALS = "study.log", "trials.csv", "trials"
_SAMPLE = 10
_STEPS = 10
"""Trials are compared at each tenth of their schedule, since they may differ in epochs."""
_PRUNER = optuna.pruners.MedianPruner(n_startup_trials=3, n_warmup_steps=4)


class Best(NamedTuple):
    score: float
    overrides: list[str]


class Sweep:
    """`compose` gives the settings with some more overrides. The first trial has none.

    A running trial holds a file lock, so one whose lock is free was killed, and is run once more.
    """

    def __init__(
        self,
        folder: Path,
        config: Config,
        space: dict[str, BaseDistribution],
        compose: Callable[[list[str]], Config],
    ) -> None:
        self._folder, self._config, self._space, self._compose = folder, config, space, compose

    def begin(self) -> None:
        """Start the study, or check that the one in the folder is of the same things."""
        check(self._config)
        check_logger(self._config)
        if self._config["overwrite"]:
            raise ConfigError("A sweep overwrites nothing. For a new one, give a new out=FOLDER.")
        if not ((self._folder / TRIALS).is_dir() or _is_bare(self._folder)):
            raise ConfigError(f"{self._folder} already exists. Give the sweep its own out=FOLDER.")
        claim(self._folder, overwrite=True)
        self._check_space()
        _, corpus, ontology = load_without_test(self._config, summarized=True)
        if self._config["data"]["train_on_dev"] and not self._config["folds"]:
            log.info("The trials keep dev out of training; the best recipe trains on it again.")
        subject = essential(self._config) | {
            "the documents, ontology or init": inputs(self._config, corpus, ontology),
            "sweep.space": {key: repr(values) for key, values in self._space.items()},
        }
        (self._folder / TRIALS).mkdir(parents=True, exist_ok=True)
        with self._lock("study"):
            study = self._study()
            before = study.user_attrs.get("subject", subject)
            if changed := [key for key in subject if before.get(key, subject[key]) != subject[key]]:
                raise ConfigError(
                    f"{self._folder} holds a sweep that differs in {', '.join(changed)}. "
                    "Give each sweep its own out=FOLDER."
                )
            study.set_user_attr("subject", subject)

    def work(self) -> None:
        """Run trials until enough have been started."""
        while True:
            with self._lock("study"):
                study = self._study()
                if not (trial := self._ask(study)):
                    return
                running = self._lock(trial.number).acquire()
            with running:
                self._run(study, trial)

    def conclude(self, keep: Callable[[Best], None]) -> tuple[float | None, Best | None]:
        """Give the score with nothing changed and the best so far, which `keep` is to write."""
        with self._lock("study"):
            trials = self._study().trials
            self._write_table(trials)
            states = [_state(trial) for trial in trials]
            log.info("Trials: %s", ", ".join(f"{states.count(s)} {s}" for s in sorted({*states})))
            searched = {_state(trial) for trial in trials if trial.params} - {"interrupted"}
            if searched == {"failed"} or {*states} <= {"failed", "interrupted"}:
                raise ModelError(f"The trials failed. {self._folder / TABLE} has the reasons.")
            done = [
                Best(trial.values[0], _overrides(trial))
                for trial in trials
                if trial.state == TrialState.COMPLETE
            ]
            if best := max(done, key=lambda each: each.score, default=None):
                keep(best)
        return next((each.score for each in done if not each.overrides), None), best

    def _check_space(self) -> None:
        """Some settings may make no sense, but not all of a sample."""
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        study = optuna.create_study(sampler=optuna.samplers.RandomSampler(0))
        for _ in range(_SAMPLE):
            try:
                return check(self._compose(_overrides(study.ask(self._space))))
            except ConfigError as error:
                reason = error
        raise ConfigError(f"The sweep's space does not fit these settings: {reason}")

    def _write_table(self, trials: list[FrozenTrial]) -> None:
        records = (
            {"trial": trial.number, "state": _state(trial), "dev": trial.value}
            | {key: trial.params.get(key) for key in self._space}
            | {"note": _note(trial)}
            for trial in trials
        )
        with writing(self._folder / TABLE) as stream:
            stream.write(comma_separated(records))

    def _study(self) -> optuna.Study:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        storage = JournalStorage(JournalFileBackend(str(self._folder / JOURNAL)))
        study = optuna.create_study(
            study_name="sweep",
            storage=storage,
            direction="maximize",
            pruner=_PRUNER if self._config["sweep"]["prune"] else optuna.pruners.NopPruner(),
            load_if_exists=True,
        )
        # A seed for each trial, or another process and a resumed one would draw the same values.
        seed = (self._config["seed"] * 100_003 + len(study.trials)) % 2**32
        study.sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=8)
        return study

    def _ask(self, study: optuna.Study) -> optuna.Trial | None:
        for old in study.get_trials(states=[TrialState.RUNNING]):
            with suppress(Timeout), self._lock(old.number).acquire(timeout=0):
                if not old.user_attrs.get("again"):  # Twice, it may be what kills the process.
                    study.enqueue_trial(old.params, {"again": True, "plain": not old.params})
                study.tell(old.number, state=TrialState.FAIL)
        started = [t for t in study.trials if _state(t) not in ("interrupted", "waiting")]
        if len(started) >= self._config["sweep"]["trials"]:
            return None
        waiting = study.get_trials(states=[TrialState.WAITING])
        is_plain = waiting[0].user_attrs["plain"] if waiting else not study.trials
        return study.ask({} if is_plain else self._space)

    def _run(self, study: optuna.Study, trial: optuna.Trial) -> None:
        overrides, reported = _overrides(trial), set()

        def prune(_: int, values: dict[str, float]) -> None:
            if "dev" in values and (step := int(_STEPS * values["progress"])) not in reported:
                reported.add(step)
                trial.report(values["dev"], step)
                if step < _STEPS and trial.should_prune():
                    raise optuna.TrialPruned

        log.info("Trial %d: %s", trial.number, " ".join(overrides) or "the settings as they are")
        try:
            folder = self._folder / TRIALS / str(trial.number)
            score = score_on_dev(self._compose(overrides), folder, prune)
        except optuna.TrialPruned:
            study.tell(trial, state=TrialState.PRUNED)
            log.info("Trial %d is pruned.", trial.number)
        except Exception as error:  # Out of memory, a loss that diverges, a senseless combination.
            trial.set_user_attr("error", f"{type(error).__name__}: {first_line(error)}")
            study.tell(trial, state=TrialState.FAIL)
            log.warning("Trial %d failed: %s", trial.number, first_line(error))
        else:
            study.tell(trial, score)
            log.info("Trial %d has %.2f on dev.", trial.number, score)

    def _lock(self, name: object) -> FileLock:
        return FileLock(self._folder / TRIALS / f".{name}.lock")


def _state(trial: FrozenTrial) -> str:
    if trial.state == TrialState.FAIL:
        return "failed" if _note(trial) else "interrupted"
    return trial.state.name.lower()


def _note(trial: FrozenTrial) -> str:
    killed_twice = trial.state == TrialState.FAIL and trial.user_attrs.get("again")
    return trial.user_attrs.get("error", "Its process was killed twice." if killed_twice else "")


def _overrides(trial: optuna.Trial | FrozenTrial) -> list[str]:
    return [f"{key}={value}" for key, value in trial.params.items()]


def _is_bare(folder: Path) -> bool:
    """Whether it holds only what Hydra and its launchers put there."""
    return all(p.name == "multirun.yaml" or p.name[0] == "." for p in folder.glob("*"))
