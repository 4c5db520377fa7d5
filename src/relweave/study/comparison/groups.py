"""Runs that differ only by their seed, and what to call them."""

import json
import logging
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from relweave.study.comparison.runs import Run
from relweave.training.keys import essential, is_incidental

log = logging.getLogger(__name__)

_TRAINING_DATA = "training_data"
_NOT_TYPED = {"", "True", "False", "None"}  # In a grid, Hydra respells constants as Python does.


@dataclass(eq=False)
class Group:
    """One setting's runs, one for each seed.

    `settings` has dotted keys, `choices` each config group's file, and `terms` those of both that
    tell this group from the others.
    """

    runs: list[Run]
    settings: dict[str, str]
    choices: dict[str, str] = field(default_factory=dict)
    terms: dict[str, str] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return " ".join(f"{key}={value}" for key, value in self.terms.items()) or "default"

    def value(self, key: str) -> str | None:
        return self.choices.get(key, self.settings.get(key))


def group_runs(runs: Iterable[Run]) -> list[Group]:
    """The groups in the order of their first runs, each with a label of its own."""
    groups = []
    for alike in _partition(runs, lambda run: frozenset(_settings(run.config).items())):
        # A file may have changed between two runs that name it.
        versions = _partition(alike, _training_data)
        for same in versions if all(map(_training_data, alike)) else [alike]:
            groups.append(Group(_one_for_each_seed(same), _settings(same[0].config)))
    _label(groups)
    return groups


def spelled(value: Any) -> str:
    """A value as it is written in an override."""
    if isinstance(value, list):
        return f"[{','.join(map(spelled, value))}]"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value)


def _settings(config: dict[str, Any]) -> dict[str, str]:
    return {key: spelled(value) for key, value in essential(config).items() if key != "seed"}


def _training_data(run: Run) -> str:
    return (run.record.get("data") or {}).get("train") or ""


def _partition(items: Iterable[Any], key: Callable[[Any], Hashable]) -> list[list[Any]]:
    parts: dict[Hashable, list[Any]] = {}
    for item in items:
        parts.setdefault(key(item), []).append(item)
    return list(parts.values())


def _one_for_each_seed(runs: list[Run]) -> list[Run]:
    copies = _partition(runs, lambda run: run.seed)
    for first, *others in copies:
        for other in others:
            log.warning(
                "Left out, as it has the settings and seed of %s: %s", first.folder, other.folder
            )
    return [first for first, *_ in copies]


def _label(groups: Sequence[Group]) -> None:
    """Name what differs, except what follows from a recipe or a config file that is named."""
    recorded = [
        next((run.record["choices"] for run in group.runs if run.record.get("choices")), None)
        for group in groups
    ]
    typed: dict[str, dict[str | None, str]] = {}  # For each key, how its values were spelled.
    for group, choices in zip(groups, recorded, strict=True):
        group.choices = _choices(group.runs[0].config, choices if all(recorded) else None)
        for override in (each for run in group.runs for each in run.record.get("overrides") or ()):
            key, _, text = override.lstrip("+").partition("=")
            spellings = typed.setdefault(key, {})
            if text not in _NOT_TYPED and key not in group.choices:
                spellings.setdefault(group.value(key), text)

    def shows(key: str) -> bool:
        if key in typed or key == "experiment":
            return _varies(groups, key)
        causes = ["experiment", *([key.partition(".")[0]] if "." in key else [])]
        alike = _partition(groups, lambda group: tuple(map(group.choices.get, causes)))
        return any(_varies(part, key) for part in alike)

    def add(part: Sequence[Group], keys: Iterable[str]) -> None:
        for key in keys:
            for group in part:
                if (value := group.value(key)) is not None:
                    group.terms[key] = typed.get(key, {}).get(value, value)

    known = [key for group in groups for key in (*group.choices, *group.settings)]
    keys = list(dict.fromkeys([*typed, *known]))
    add(groups, filter(shows, keys))
    for part in _partition(groups, lambda group: group.label):
        add(part, [key for key in keys if len({group.value(key) for group in part}) > 1])
    for part in _partition(groups, lambda group: group.label):
        for group in part if len(part) > 1 else ():
            group.terms[_TRAINING_DATA] = _training_data(group.runs[0])[:8]
    if len(groups) == 1:
        add(groups, typed)


def _varies(groups: Sequence[Group], key: str) -> bool:
    return len({group.value(key) for group in groups} - {None}) > 1


def _choices(config: Mapping[str, Any], recorded: Mapping[str, Any] | None) -> dict[str, str]:
    """The file chosen from each config group; where none is recorded, what the values suggest."""
    if recorded:
        choices = {key: spelled(file) for key, file in recorded.items() if "/" not in key}
    else:
        sections = {key: value for key, value in config.items() if isinstance(value, dict)}
        names = {key: value.get("kind") or value.get("name") for key, value in sections.items()}
        choices = {key: str(name) for key, name in names.items() if name}
        if len(orders := set(sections.get("features", {}).values())) == 1:
            choices["features"] = orders.pop()
        elif orders:
            choices["features"] = "/".join(sections["features"].values())
    if isinstance(graphs := config.get("graphs"), list):  # A run may have fewer than were chosen.
        choices["graphs"] = "all" if len(graphs) == 3 else "_".join(graphs) or "none"
    return {key: file for key, file in choices.items() if not is_incidental(key)}
