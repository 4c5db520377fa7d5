"""Parses of a corpus, kept on disk and in memory."""

import hashlib
import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from relweave.document import Document
from relweave.example import Example
from relweave.files import cache_folder, writing
from relweave.parser.sources import Source
from relweave.syntax import Phrase, Syntax

log = logging.getLogger(__name__)


class Cached(Source):
    """A source that parses each sentence once, however many epochs, folds and runs ask for it.

    On disk the unit is a whole request, named by the parser and all of the words. In bf16 a parse
    can depend on its batch, so a cache of single sentences would make a run depend on earlier ones.
    """

    def __init__(self, source: Source) -> None:
        self._source, self._fingerprint = source, source.fingerprint()
        self._known: dict[tuple[str, ...], Syntax] = {}

    def __call__(self, examples: Sequence[Example]) -> list[Syntax]:
        if self._fingerprint is None:
            return self._source(examples)
        if new := [example for example in examples if tuple(example.words) not in self._known]:
            self._known.update(zip((tuple(e.words) for e in new), self._parse(new), strict=True))
        return [self._known[tuple(example.words)] for example in examples]

    def admit(self, document: Document) -> None:
        self._source.admit(document)

    def save(self, folder: Path) -> None:
        self._source.save(folder)

    def _parse(self, examples: list[Example]) -> list[Syntax]:
        content = json.dumps([self._fingerprint, [example.words for example in examples]])
        path = cache_folder() / "parses" / f"{hashlib.sha256(content.encode()).hexdigest()}.json"
        with suppress(OSError, ValueError, TypeError):
            return [
                Syntax(pos, heads, dependencies, phrases and [Phrase(*each) for each in phrases])
                for pos, heads, dependencies, phrases in json.loads(path.read_bytes())
            ]
        log.info("Parsing %d sentences", len(examples))
        parses = self._source(examples)
        rows = [(each.pos, each.heads, each.dependencies, each.phrases) for each in parses]
        try:
            with writing(path) as stream:
                stream.write(json.dumps(rows))
        except OSError as error:
            log.warning("The parses could not be cached: %s", error)
        return parses
