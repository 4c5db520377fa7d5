"""Parses of a corpus, kept on disk."""

import hashlib
import json
import logging
from collections.abc import Sequence
from contextlib import suppress

from relweave.example import Example
from relweave.files import cache_folder, writing
from relweave.parser.sources import Source
from relweave.syntax import Phrase, Syntax

log = logging.getLogger(__name__)


def cached_parses(source: Source, examples: Sequence[Example]) -> list[Syntax]:
    """`source(examples)`, from a file named by the parser and all of the words.

    The unit is the whole list. In bf16 a parse can depend on its batch, so a cache of single
    sentences would make a run depend on the runs before it.
    """
    if not examples or (fingerprint := source.fingerprint()) is None:
        return source(examples)
    content = json.dumps([fingerprint, [example.words for example in examples]])
    path = cache_folder() / "parses" / f"{hashlib.sha256(content.encode()).hexdigest()}.json"
    with suppress(OSError, ValueError, TypeError):
        return [
            Syntax(pos, heads, dependencies, phrases and [Phrase(*phrase) for phrase in phrases])
            for pos, heads, dependencies, phrases in json.loads(path.read_bytes())
        ]
    log.info("Parsing %d sentences", len(examples))
    parses = source(examples)
    try:
        with writing(path) as stream:
            stream.write(json.dumps([(p.pos, p.heads, p.dependencies, p.phrases) for p in parses]))
    except OSError as error:
        log.warning("The parses could not be cached: %s", error)
    return parses
