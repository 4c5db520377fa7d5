"""Which group each of the others is tested against."""

from collections.abc import Sequence
from pathlib import Path

from relweave.errors import ConfigError
from relweave.study.comparison.groups import Group, spelled


def choose_baselines(groups: Sequence[Group], wanted: str | None) -> dict[Group, Group]:
    """Each group that is no baseline, with its baseline.

    `wanted` is a run folder or some `key=value`s; without it the first group is the baseline.
    Where several groups fit, each other group gets the one that shares its remaining settings.
    """
    keys: set[str] = set()
    if wanted is None:
        fitting = [groups[0]]
    elif not (fitting := [group for group in groups if _is_named(group, wanted)]):
        terms = [term.partition("=")[::2] for term in wanted.split()]
        keys = {key for key, _ in terms}
        fitting = [group for group in groups if all(_has(group, *term) for term in terms)]
    if not fitting:
        raise ConfigError(f"--baseline {wanted} fits no group. Choose from: {_listed(groups)}.")
    ambiguous = ConfigError(f"--baseline {wanted} fits several groups. Choose: {_listed(fitting)}.")
    if len(fitting) == len(groups) > 1:
        raise ambiguous
    against = {}
    for group in (group for group in groups if group not in fitting):
        own = fitting if len(fitting) == 1 else [f for f in fitting if _agree(f, group, keys)]
        if len(own) != 1:
            raise ambiguous
        against[group] = own[0]
    return against


def _is_named(group: Group, wanted: str) -> bool:
    folder = Path(wanted).resolve()
    return wanted == group.label or any(run.folder.resolve() == folder for run in group.runs)


def _has(group: Group, key: str, text: str) -> bool:
    values = (group.terms.get(key), group.choices.get(key), group.settings.get(key))
    try:
        return text in values or spelled(float(text)) in values
    except ValueError:
        return False


def _agree(one: Group, other: Group, but_for: set[str]) -> bool:
    shared = (one.terms.keys() & other.terms.keys()) - but_for
    return all(one.terms[key] == other.terms[key] for key in shared)


def _listed(groups: Sequence[Group]) -> str:
    return ", ".join(f"'{group.label}'" for group in groups)
