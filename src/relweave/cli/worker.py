"""One model in one process of a Ray cluster, which shares no disk and no terminal with the user."""

import hashlib
import logging
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock

from relweave.cli.job import Job
from relweave.document import Document
from relweave.errors import ModelError, RelweaveError
from relweave.files import cache_folder, replacing

Row = dict[str, bytes]
"""Pickled, since Arrow cannot hold every document as it is (any `meta`, lone surrogates)."""


@dataclass
class Outcome:
    """What came of a part: its documents, up to the mistake if there was one, and the log."""

    documents: list[Document] = field(default_factory=list)
    messages: list[tuple[int, str]] = field(default_factory=list)
    mistake: RelweaveError | OSError | None = None


@dataclass(frozen=True)
class Parcel:
    """A model's files in Ray's object store, and the relweave that has sent them."""

    files: Any
    digest: str
    release: str

    @classmethod
    def of(cls, folder: Path) -> Parcel:
        import ray

        walk = os.walk(folder, followlinks=True)
        paths = sorted(Path(root, name) for root, _, names in walk for name in names)
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
        sums = [(name, hashlib.sha256(content).hexdigest()) for name, content in files.items()]
        digest = hashlib.sha256(ascii(sums).encode()).hexdigest()
        return cls(ray.put(files), digest, version("relweave"))

    @property
    def place(self) -> Path:
        """One copy a machine, in its cache: a killed worker could not remove one of its own."""
        return cache_folder() / "models" / self.digest

    def unpacked(self) -> Path:
        import ray

        if (found := version("relweave")) != self.release:
            raise ModelError(
                f"A worker has relweave {found}, and this machine {self.release}. "
                "Install the same on every machine."
            )
        folder = self.place
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():
                with replacing(folder) as draft:
                    for name, content in ray.get(self.files).items():
                        (draft / name).parent.mkdir(parents=True, exist_ok=True)
                        (draft / name).write_bytes(content)
        return folder


class Worker:
    """Ray Data's actor.

    The model is loaded with the first part: Ray tries a part again if its worker dies, but gives
    up if a constructor does. A mistake is returned, so that it comes in order and as it is.
    """

    def __init__(self, job: Job, parcel: Parcel, threads: int) -> None:
        self._given, self._parcel, self._threads = job, parcel, threads
        self._job: Job | None = None

    def __call__(self, row: Row) -> Row:
        outcome = Outcome()
        with _recording(outcome.messages):
            try:
                self._job = self._job or self._prepared()
                outcome.documents.extend(self._job(pickle.loads(row["part"])))
            except ModelError as mistake:  # The user knows the folder by its own name.
                message = str(mistake).replace(str(self._parcel.place), str(self._given.folder))
                outcome.mistake = ModelError(message)
            except (RelweaveError, OSError) as mistake:
                outcome.mistake = mistake
        return {"outcome": pickle.dumps(outcome)}

    def _prepared(self) -> Job:
        os.environ.setdefault("HF_HUB_VERBOSITY", "error")
        import torch

        torch.set_num_threads(self._threads)
        return replace(self._given, folder=self._parcel.unpacked())


class _Recorder(logging.Handler):
    def __init__(self, messages: list[tuple[int, str]]) -> None:
        super().__init__()
        self._messages = messages

    def emit(self, record: logging.LogRecord) -> None:
        self._messages.append((record.levelno, record.getMessage()))


@contextmanager
def _recording(messages: list[tuple[int, str]]) -> Iterator[None]:
    log, handler = logging.getLogger("relweave"), _Recorder(messages)
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
