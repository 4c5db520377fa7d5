"""The scores that a study has so far, kept in its folder so that it can resume."""

import json
from pathlib import Path
from typing import Any

from relweave.errors import ConfigError, first_line
from relweave.files import writing
from relweave.study.search import Rates, Setting
from relweave.training.config import Config
from relweave.training.run import claim

FILE = "study.json"


class Journal:
    """Classifiers may join a study later, but all must share its documents and splits."""

    def __init__(self, folder: Path, *, overwrite: bool) -> None:
        self._path = folder / FILE
        self._state: dict[str, Any] = {"data": None, "searches": {}}
        resumes = self._path.exists() and not overwrite
        claim(folder, overwrite=overwrite or resumes)
        if resumes:
            try:
                saved = json.loads(self._path.read_bytes())
                self._state = {key: saved[key] for key in self._state}
            except (ValueError, LookupError, TypeError) as error:
                raise self._refusal(f"that cannot be read ({first_line(error)})") from None

    def begin(self, data: str, kinds: list[str], settings: Config) -> None:
        """`data` is a digest of the documents and splits, and `settings` all else that counts."""
        if self._state["data"] not in (None, data):
            raise self._refusal("of other documents, folds or measure")
        self._state["data"] = data
        for kind in kinds:
            search = self._state["searches"].setdefault(kind, {"settings": settings, "cells": {}})
            if changed := [key for key in settings if search["settings"].get(key) != settings[key]]:
                raise self._refusal(f"of {kind} with other settings for {', '.join(changed)}")

    def kinds(self) -> list[str]:
        return list(self._state["searches"])

    def recall(self, kind: str, setting: Setting) -> Rates:
        """Raises KeyError for a setting that has not been scored."""
        return Rates(*self._state["searches"][kind]["cells"][setting.overrides()])

    def record(self, kind: str, setting: Setting, rates: Rates) -> None:
        self._state["searches"][kind]["cells"][setting.overrides()] = rates
        with writing(self._path) as stream:
            json.dump(self._state, stream, indent=1)

    def _refusal(self, what: str) -> ConfigError:
        return ConfigError(
            f"{self._path.parent} holds a study {what}. Choose another out=FOLDER, or add "
            "overwrite=true to start it again."
        )
