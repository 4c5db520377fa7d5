"""The state of unfinished training, kept in the run folder so that a killed run can resume."""

import hashlib
import io
import json
import pickle
import shutil
import time
from pathlib import Path
from typing import Any

import torch

from relweave.errors import ConfigError, first_line
from relweave.files import replacing
from relweave.training.config import Config
from relweave.training.keys import essential
from relweave.training.ranks import Ranks

FOLDER = "checkpoints"
_MOST_TIME = 0.03
"""The share of training time that may go into writing checkpoints."""


class Checkpoint:
    """The state of one model's training, as of the end of an epoch."""

    def __init__(self, path: Path, *, resume: bool) -> None:
        self._path, self._resume, self._due = path, resume, 0.0

    def read(self) -> dict[str, Any] | None:
        if not self._resume or not self._path.exists():
            return None
        try:
            return torch.load(self._path, map_location="cpu", weights_only=True)
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError) as error:
            raise ConfigError(
                f"{self._path} is damaged ({first_line(error)}). Start again with overwrite=true."
            ) from None

    def write(self, state: dict[str, Any]) -> None:
        if (started := time.perf_counter()) >= self._due:
            content = io.BytesIO()  # So that a full disk raises a plain OSError.
            torch.save(state, content)
            with replacing(self._path) as draft:
                draft.write_bytes(content.getbuffer())
            self._due = started + (time.perf_counter() - started) / _MOST_TIME


class Checkpoints:
    """One for each model that a run trains, named after the run's settings and inputs."""

    def __init__(self, run: Path, config: Config, inputs: dict[str, str]) -> None:
        self._folder, self._count, self._resume = run / FOLDER, 0, config["resume"]
        content = json.dumps([inputs, essential(config), Ranks.current().size])
        self._name = hashlib.sha256(content.encode()).hexdigest()[:16]
        if not config["resume"]:
            if not Ranks.current().rank:
                self.clear()
        elif any(not path.name.startswith(self._name) for path in self._folder.glob("*.pt")):
            raise ConfigError(
                f"{run} was started with other settings or documents. Resume it with the same "
                "ones, or start again with overwrite=true."
            )

    def next(self) -> Checkpoint:
        self._count += 1
        return Checkpoint(self._folder / f"{self._name}-{self._count}.pt", resume=self._resume)

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
