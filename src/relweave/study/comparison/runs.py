"""Finding run folders, and reading what they say of themselves."""

import json
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from relweave.errors import InputError, first_line
from relweave.files import file_bytes
from relweave.scoring.counts import Metrics
from relweave.training.folder import CONFIG, METRICS, RECORD

log = logging.getLogger(__name__)

_BEGUN = (CONFIG, RECORD, "model", "checkpoints", "logs/version_0")


@dataclass(frozen=True, eq=False)
class Run:
    """A finished run: its `config.yaml`, `metrics.json` and `run.json`."""

    folder: Path
    config: dict[str, Any]
    metrics: Metrics
    record: dict[str, Any]

    @property
    def seed(self) -> int:
        return self.config["seed"]

    @property
    def symmetric(self) -> frozenset[str]:
        return frozenset(self.record.get("symmetric", self.config["data"].get("symmetric")) or ())


def named(runs: Sequence[Run], most: int = 5) -> str:
    rest = f" and {len(runs) - most} more" if len(runs) > most else ""
    return ", ".join(str(run.folder) for run in runs[:most]) + rest


def find_runs(paths: Iterable[Path]) -> list[Run]:
    """The finished extraction runs in or below `paths`, each once, in order."""
    runs, unfinished = [], []
    seen: set[Path] = set()
    for path in paths:
        if not path.is_dir():
            raise InputError(f"{path} is not a folder. Name run folders, or folders of them.")
        repeated, folders = path.resolve() in seen, list(_run_folders(path, seen))
        if not folders and not repeated:
            log.warning("Found no further run in %s.", path)
        for folder in folders:
            if not _is_finished(folder):
                unfinished.append(str(folder))
            elif run := _read(folder):
                runs.append(run)
    if unfinished:
        log.warning("Left out, as they have not finished: %s", ", ".join(unfinished))
    if not runs:
        raise InputError("There is no finished run: a folder with config.yaml and metrics.json.")
    parsers = [run for run in runs if run.config["task"] == "syntax"]
    if len(parsers) == len(runs):
        raise InputError(
            f"Runs with task=syntax have no entity or relation scores to compare: {named(runs)}. "
            "A parser's scores are in its metrics.json."
        )
    if parsers:
        log.warning("Left out, as they have task=syntax: %s", named(parsers, len(parsers)))
    return [run for run in runs if run not in parsers]


def _run_folders(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """A folder with runs below it is no unfinished run, whatever files it has."""
    if folder.resolve() in seen:
        return
    seen.add(folder.resolve())
    inner = [each for each in folder.iterdir() if each.is_dir() and not each.name.startswith(".")]
    below = [found for each in sorted(inner, key=_in_order) for found in _run_folders(each, seen)]
    if _is_finished(folder) or (not below and any((folder / name).exists() for name in _BEGUN)):
        yield folder
    yield from below


def _in_order(path: Path) -> list[Any]:
    """Job 10 comes after job 9."""
    parts = re.split(r"(\d+)", path.name)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def _is_finished(folder: Path) -> bool:
    return (folder / CONFIG).is_file() and (folder / METRICS).is_file()


def _read(folder: Path) -> Run | None:
    config, metrics = _mapping(folder / CONFIG), _mapping(folder / METRICS)
    if not ({"seed", "task"} <= config.keys() and isinstance(config.get("data"), dict)):
        log.warning("Left out, as its config.yaml is not that of a run: %s", folder)
        return None
    record = _mapping(folder / RECORD) if (folder / RECORD).is_file() else {}
    return Run(folder, config, metrics, record)


def _mapping(path: Path) -> dict[str, Any]:
    content = file_bytes(path)
    try:
        value = json.loads(content) if path.suffix == ".json" else yaml.safe_load(content)
    except (ValueError, yaml.YAMLError) as error:
        raise InputError(f"{path} cannot be read: {first_line(error)}") from None
    if not isinstance(value, dict):
        raise InputError(f"{path} must hold keys and their values.")
    return value
