"""Reading users' files, and writing ours so that a failure leaves nothing half written."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from relweave.errors import InputError

STANDARD_INPUT = Path("-")


def read_text(path: Path) -> str:
    """A file's text with its line ends as they are, since offsets count them."""
    try:
        content = sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
        return content.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: byte {error.start} is not UTF-8; save it as UTF-8.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A place to build a file or a folder, which becomes `path` once the block has succeeded."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".relweave-", dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        yield draft
        if draft.is_dir() and path.is_dir():
            shutil.rmtree(path)
        draft.replace(path)


@contextmanager
def writing(path: Path | None) -> Iterator[TextIO]:
    """A UTF-8 stream to `path`, or to standard output for None."""
    if path is None:
        yield sys.stdout
    elif path.exists() and not path.is_file():  # A pipe or a device is written to, not replaced.
        with path.open("w", encoding="utf-8", newline="") as stream:
            yield stream
    else:
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
            yield stream


def cache_folder() -> Path:
    """Where downloads and parses are kept: `RELWEAVE_CACHE`, or the user's cache folder."""
    import pooch

    return Path(os.environ.get("RELWEAVE_CACHE") or pooch.os_cache("relweave"))
