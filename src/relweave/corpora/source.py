"""A file that is being read. Its opening can be examined without reading it twice, or whole."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

from relweave.corpora.records import Record, records
from relweave.corpora.table import USUAL, Layout
from relweave.errors import InputError
from relweave.files import text_chunks

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_OPENING = 20_000
_SAMPLE = 100


class Source:
    def __init__(self, path: Path, layout: Layout = USUAL) -> None:
        self.path, self.suffix, self.layout = path, path.suffix.lower(), layout
        self._unread = text_chunks(path)
        self._seen: list[str] = []

    @cached_property
    def opening(self) -> str:
        """The text's first few pages."""
        return next(self._peek(), "")[:_OPENING]

    @property
    def is_json(self) -> bool:
        return self.suffix in JSON_SUFFIXES or bool(_JSON.match(self.opening))

    @cached_property
    def sample(self) -> list[Record]:
        """A JSON file's first objects. The very first may lack what shows the format."""
        found: list[Any] = []
        if self.is_json:
            try:
                found += (record for _, record in islice(records(self._peek()), _SAMPLE))
            except InputError:
                if not found:  # Otherwise the reader meets the fault, after the sound records.
                    raise
        return [record for record in found if isinstance(record, dict)]

    def chunks(self) -> Iterator[str]:
        """All of the text, lazily. This uses the source up."""
        return chain(self._seen, self._unread)

    def text(self) -> str:
        return "".join(self.chunks())

    def _peek(self) -> Iterator[str]:
        yield from self._seen.copy()
        try:
            for chunk in self._unread:
                self._seen.append(chunk)
                yield chunk
        except InputError as error:
            self._unread = _failing(error)
            raise


def _failing(error: InputError) -> Iterator[str]:
    """A generator that has raised looks finished, and the file would seem to end there."""
    raise error
    yield
