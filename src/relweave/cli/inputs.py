"""A command's input files, read lazily, so that one bad file does not cost the others."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path

from relweave.corpora.notices import Reading, reported
from relweave.corpora.reading import check_format, companions, files_in, read_file
from relweave.corpora.table import USUAL, Layout
from relweave.document import Document
from relweave.errors import InputError
from relweave.files import STANDARD_INPUT

log = logging.getLogger(__name__)


class InputFiles:
    """Iterate for the documents; call `check` once the output is safe.

    A wrong path is reported on construction, before any model loads.
    """

    def __init__(
        self, paths: list[Path], format: str | None, out: Path | None, layout: Layout = USUAL
    ) -> None:
        check_format(format)
        for path in paths:
            if path != STANDARD_INPUT and not path.exists():
                raise InputError(f"{path}: no such file or folder.")
        self._files = [(path, file) for path in paths for file in files_in(path)]
        self._format, self._layout = format, layout
        self._failed: list[Path] = []
        self.protect(out)

    def protect(self, out: Path | None) -> None:
        """Raise if writing there would replace an input."""
        everything = (each for _, file in self._files for each in (file, *companions(file)))
        if out and out.resolve() in map(Path.resolve, everything):
            raise InputError(f"--out {out} is also an input. Write somewhere else.")

    def __iter__(self) -> Iterator[Document]:
        return reported(self._read(self._files))

    def by_path(self) -> list[Iterator[Document]]:
        """The documents of each file or folder that was given."""
        groups = groupby(self._files, key=lambda pair: pair[0])
        return [reported(self._read(list(files))) for _, files in groups]

    def check(self) -> None:
        """Raise if any file could not be read, so that the exit status says so."""
        if self._failed:
            shown = ", ".join(map(str, self._failed[:5])) + (", ..." if self._failed[5:] else "")
            rest = " The others were processed." if len(self._failed) < len(self._files) else ""
            raise InputError(
                f"{len(self._failed)} of {len(self._files)} files could not be read: {shown}.{rest}"
            )

    def _read(self, files: list[tuple[Path, Path]]) -> Reading:
        for path, file in files:
            count = 0
            try:
                for item in read_file(path, file, self._format, self._layout):
                    count += isinstance(item, Document)
                    yield item
            except InputError as error:
                if len(self._files) == 1:
                    raise
                self._failed.append(file)
                kept = f" (documents kept from before it: {count})" if count else ""
                log.error("Skipped %s%s", error, kept)
        if len(self._failed) == len(self._files):
            self.check()


def looked_into(documents: Iterator[Document]) -> Iterable[Document]:
    """A list if none has a mention. Otherwise they stay lazy, beyond the first that has."""
    seen = []
    for document in documents:
        seen.append(document)
        if document.mentions:
            return chain(seen, documents)
    return seen


def check_file(out: Path | None) -> None:
    if out and out.is_dir():
        raise InputError(f"--out {out} is a folder. Name a file.")
