"""Files and folders to documents, in whichever of the `FORMATS` they are."""

import logging
from collections.abc import Iterator
from pathlib import Path

from relweave.corpora.formats import FORMATS, Format, detect
from relweave.corpora.notices import Notice, Reading, reported
from relweave.corpora.source import Source
from relweave.corpora.standoff import UNANNOTATED
from relweave.corpora.table import USUAL, Layout
from relweave.document import Document
from relweave.errors import InputError, located, require_choice
from relweave.limits import check_length

log = logging.getLogger(__name__)

_SETTINGS = (".conf",)  # brat's.


def read(path: str | Path, *, format: str | None = None, layout: Layout = USUAL) -> list[Document]:
    """The documents of a file, or of a folder's files in the order of their names.

    `format` is one of `FORMATS`; by default each file's name and content decide. `layout`
    names the columns of tables.
    """
    path = Path(path).expanduser()
    return list(stream(path, files_in(path), format=format, layout=layout))


def read_gold(path: str | Path, *, format: str | None = None) -> list[Document]:
    """As `read`, less what nobody has annotated, which would pass for text without entities."""
    path = Path(path).expanduser()
    return list(reported(_gold(path, format)))


def stream(
    path: Path, files: list[Path], *, format: str | None = None, layout: Layout = USUAL
) -> Iterator[Document]:
    """The documents of `files_in(path)`, lazily. One without an id is named after its file."""
    check_format(format)
    return reported(item for file in files for item in read_file(path, file, format, layout))


def read_file(path: Path, file: Path, format: str | None, layout: Layout = USUAL) -> Reading:
    """The documents and the notices of one of `files_in(path)`."""
    yield from _open(path, file, format, layout)[1]


def check_format(format: str | None) -> None:
    if format is not None:
        require_choice("format", format, FORMATS)


def files_in(path: Path) -> list[Path]:
    """The file itself, or those below a folder that have a known suffix and are not hidden.

    Of files that are read together, one is listed. A folder with ACE's files stands for them all.
    """
    if not path.is_dir():
        return [path]
    visible = [
        file
        for file in sorted(path.rglob("*"))
        if not file.is_dir() and not any(p.startswith(".") for p in file.relative_to(path).parts)
    ]
    if any(file.name.lower().endswith(".apf.xml") for file in visible):
        return [path]
    suffixes = sorted({suffix for format in FORMATS.values() for suffix in format.suffixes})
    known = [file for file in visible if file.suffix.lower() in suffixes]
    if not known:
        raise InputError(f"{path}: the folder has no file that ends in {', '.join(suffixes)}.")
    if others := [f.name for f in visible if f.suffix.lower() not in (*suffixes, *_SETTINGS)]:
        shown = ", ".join(others[:5]) + (", ..." if len(others) > 5 else "")
        log.warning("%s: left out %d files of unknown kinds: %s", path, len(others), shown)
    taken = {other for file in known for other in companions(file)}
    return [file for file in known if file not in taken]


def companions(file: Path) -> list[Path]:
    """The files that are read together with this one."""
    return [other for format in FORMATS.values() for other in format.companions(file) if other]


def _open(
    path: Path, file: Path, format: str | None, layout: Layout = USUAL
) -> tuple[Format, Reading]:
    source = Source(file, layout)
    chosen = FORMATS[format] if format else detect(source)
    name = (file.relative_to(path) if path.is_dir() else Path(file.name)).as_posix()
    name = name.removesuffix(file.suffix) if chosen.bare else name
    return chosen, _admitted(chosen, source, name)


def _admitted(format: Format, source: Source, name: str) -> Reading:
    number, item = 0, None
    for item in format.read(source):
        if isinstance(item, Document):
            number += 1
            if item.id is None:
                item.id = name if format.single else f"{name}:{number}"
            with located(f"{source.path}: document {item.id}"):
                check_length(len(item.text))
        yield item
    if item is None:
        yield Notice(str(source.path), "files that hold no document")


def _gold(path: Path, format: str | None) -> Reading:
    check_format(format)
    opened = [(file, *_whole(path, file, format)) for file in files_in(path)]
    all_raw = all(is_raw for _, is_raw, _ in opened)
    for file, is_raw, items in opened:
        if is_raw and not all_raw:
            yield Notice(str(file), "files without annotations among annotated ones, left out")
        else:
            yield from (i for i in items if isinstance(i, Notice) or i.covers != UNANNOTATED)


def _whole(path: Path, file: Path, format: str | None) -> tuple[bool, list[Document | Notice]]:
    chosen, items = _open(path, file, format)
    return chosen.raw, list(items)
