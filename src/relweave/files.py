"""Reading users' files, and writing ours so that a failure leaves nothing half written."""

import codecs
import errno
import logging
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO, TextIO

from relweave.errors import InputError, RelweaveError, located

log = logging.getLogger(__name__)

STANDARD_INPUT = Path("-")
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WINDOWS = (*(f"cp{page}" for page in (874, 932, 949, *range(1250, 1257))), "gb18030", "big5")
_CHUNK = 4 << 20
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def read_text(path: Path) -> str:
    """A file's text with its line ends as they are, since offsets count them."""
    with located(path):
        return "".join(text_chunks(path))


def text_chunks(path: Path) -> Iterator[str]:
    """A file's text a piece at a time; the first piece decides the encoding of all."""
    import chardet

    with _opened(path) as stream:
        chunk, position = stream.read(_CHUNK), 0
        chunk += b"" if chunk[-1:].isascii() else stream.read(4)  # Half a letter is no evidence.
        found = chardet.detect(
            chunk,
            max_bytes=2 * _CHUNK,
            include_encodings=_UNICODE + _WINDOWS,
            no_match_encoding=None,
            compat_names=False,
        )["encoding"]
        encoding = "utf-8" if found is None or found == "ascii" else found
        if encoding not in _UNICODE:
            log.warning(
                "%s is read as %s. If letters look wrong, save it as UTF-8.", path, encoding
            )
        decoder = codecs.getincrementaldecoder(encoding)()
        while chunk:
            following = stream.read(_CHUNK)
            try:
                text = decoder.decode(chunk, final=not following)
            except UnicodeError as error:
                position += getattr(error, "start", 0)
                raise InputError(
                    f"byte {position} is not {encoding.upper()}. If this is text, save it as UTF-8."
                ) from None
            yield text
            chunk, position = following, position + len(chunk)


def file_bytes(path: Path) -> bytes:
    with _opened(path) as stream:
        return stream.read()


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None


@contextmanager
def needing_room(target: object) -> Iterator[None]:
    """Name the output that a full disk or a quota has stopped."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise RelweaveError(
            f"Could not write {target}: {error.strerror}. Free some space, or write elsewhere."
        ) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A place to build a file or a folder, which becomes `path` once the block has succeeded."""
    with needing_room(path):
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".relweave-", dir=path.parent) as scratch:
            draft = Path(scratch, path.name)
            yield draft
            if draft.is_dir() and path.is_dir():  # Deleting it in place could stop half way.
                path.replace(draft.with_name(f"{path.name}.old"))
            draft.replace(path)


@contextmanager
def writing(path: Path | None) -> Iterator[TextIO]:
    """A UTF-8 stream to `path`, or to standard output for None."""
    if path is None:
        yield sys.stdout
    elif is_special(path):
        with needing_room(path), path.open("w", encoding="utf-8", newline="") as stream:
            yield stream
    else:
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
            yield stream


def is_special(path: Path) -> bool:
    """Whether it is a pipe or a device, which is written to and not replaced."""
    return path.exists() and not path.is_file()


def cache_folder() -> Path:
    """Where downloads and parses are kept: `RELWEAVE_CACHE`, or the user's cache folder."""
    import pooch

    return Path(os.environ.get("RELWEAVE_CACHE") or pooch.os_cache("relweave"))
