"""An output that is built part by part, so that a stopped command goes on where it was.

The work lies in a hidden folder beside the output. Its journal has a line for each finished part:
a digest of the settings and of the part's input, and the draft's size after it.
"""

import hashlib
import logging
import os
import shutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from relweave.corpora.jsonl import encoded
from relweave.document import Document
from relweave.errors import RelweaveError
from relweave.files import needing_room

log = logging.getLogger(__name__)

PART_CHARACTERS = 100_000
Results = Iterable[Iterable[Document]]
"""What has been made of each part, in order."""


def parts(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Cut by the input alone, so that a resumed run forms the batches of an unbroken one."""
    part, size = [], 0
    for document in documents:
        part.append(document)
        size += 10 + len(document.text)
        if size >= PART_CHARACTERS:
            yield part
            part, size = [], 0
    if part:
        yield part


def write_resumably[Work: Callable[[list[Document]], Iterable[Document]]](
    documents: Iterable[Document],
    work: Work,
    out: Path,
    settings: str,
    apply: Callable[[Work, Iterator[list[Document]]], Results] = map,
) -> None:
    """Write what `work` makes of the documents; parts done before with these settings are kept.

    `apply` stands in for `map`, and may read ahead.
    """
    target = out.resolve()
    folder = target.with_name(f".{target.name}.partial")
    draft, journal = folder / "draft", folder / "journal"
    with needing_room(out):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(folder / "lock").acquire(timeout=0)
        except Timeout:
            raise RelweaveError(f"Another command is writing {out}. Let it end.") from None
        try:
            with lock:
                with draft.open("ab") as output, journal.open("a+b") as entries:
                    _continue(parts(documents), partial(apply, work), output, entries, settings)
                draft.replace(target)
                journal.unlink()
        finally:
            if journal.exists() and journal.stat().st_size:
                log.warning("The finished part is kept in %s. The same command resumes.", folder)
            else:
                shutil.rmtree(folder, ignore_errors=True)


def _continue(
    pending: Iterator[list[Document]],
    results: Callable[[Iterator[list[Document]]], Results],
    draft: BinaryIO,
    journal: BinaryIO,
    settings: str,
) -> None:
    journal.seek(0)
    done, size, logged = 0, 0, 0
    todo: list[list[Document]] = []
    for part in pending:
        line = journal.readline()
        digest, _, end = line.partition(b" ")
        is_whole = end.endswith(b"\n") and end[:-1].isdigit() and int(end) <= draft.tell()
        if not is_whole or digest != _digest(part, settings):
            if is_whole:
                log.info("The input or the model has changed since the stopped run.")
            todo.append(part)
            break
        done, size, logged = done + len(part), int(end), logged + len(line)
    if done:
        log.info("Resuming after %d documents.", done)
    journal.truncate(logged)
    draft.truncate(size)
    digests: deque[bytes] = deque()

    def noted(part: list[Document]) -> list[Document]:
        digests.append(_digest(part, settings))
        return part

    for result in results(map(noted, chain(todo, pending))):
        size += _append(draft, encoded(result))
        _append(journal, b"%s %d\n" % (digests.popleft(), size))


def _append(stream: BinaryIO, content: bytes) -> int:
    """It is on the disk before anything says so, even if the power fails."""
    stream.write(content)
    stream.flush()
    os.fsync(stream.fileno())
    return len(content)


def _digest(part: list[Document], settings: str) -> bytes:
    return hashlib.sha256(settings.encode() + encoded(part)).hexdigest().encode()
