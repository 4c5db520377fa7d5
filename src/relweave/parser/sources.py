"""Where a model's trees come from: a relweave parser, the documents, or a spaCy pipeline."""

import hashlib
import logging
import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

from relweave import store
from relweave.document import Document
from relweave.errors import ConfigError, InputError, first_line
from relweave.example import Example
from relweave.nn.device import allows_int8, choose_device, choose_dtype
from relweave.parser.model import Parser
from relweave.syntax import ROOT, Syntax

log = logging.getLogger(__name__)

ENGLISH = Path(__file__).parent / "english"
"""The parser that comes with the package."""
_ONE_STREAM = Lock()
"""Batches may be parsed side by side, but a parser loads once, and spaCy is not made for that."""


def load_parser(
    model: str | Path | None = None, *, device: str = "auto", precision: str = "auto"
) -> Parser:
    return Parser.load(store.find(model or ENGLISH), device=device, precision=precision)


def check_language(document: Document, language: str) -> None:
    """Keep a document that declares another language from an English parser."""
    declared = document.meta.get("language") or document.meta.get("lang")
    if language == "en" and declared and not str(declared).lower().startswith("en"):
        raise InputError(
            f"its meta declares the language '{declared}', and the parser is for English. "
            "Train a model for that language with data.language."
        )


class Source:
    """No syntax: each sentence is one flat phrase. `path` is the parser's place, if it has one."""

    def __init__(
        self, path: str | Path | None, *, language: str, device: str, precision: str
    ) -> None:
        self.path, self.language, self.device, self.precision = path, language, device, precision

    def __call__(self, examples: Sequence[Example]) -> list[Syntax]:
        return [Syntax()] * len(examples)

    def admit(self, document: Document) -> None:
        """Raise if this source must not parse the document."""

    def fingerprint(self) -> str | None:
        """What its parses depend on besides the words; None if they are not worth caching."""
        return None

    def save(self, folder: Path) -> None:
        """Write what the source needs, so that `folder` can be its `path`."""


class BuiltIn(Source):
    """A relweave parser: the shipped English one, or one that a user has trained."""

    @cached_property
    def folder(self) -> Path:
        folder = store.find(self.path or ENGLISH)
        if (spoken := store.read_spec(folder).get("language")) != self.language:
            raise ConfigError(
                f"The parser is for the language '{spoken}', but the text is '{self.language}'. "
                "Choose graphs=seq or graphs=none, which need no trees; syntax=given; syntax=spacy "
                "with syntax.model=PIPELINE; or syntax.model=FOLDER for a parser of your own."
            )
        return folder

    @cached_property
    def parser(self) -> Parser:
        return load_parser(self.folder, device=self.device, precision=self.precision)

    def __call__(self, examples: Sequence[Example]) -> list[Syntax]:
        if not examples:
            return []
        with _ONE_STREAM:
            parser = self.parser
        return parser.parse([example.words for example in examples])

    def admit(self, document: Document) -> None:
        check_language(document, self.language)

    def fingerprint(self) -> str:
        device = choose_device(self.device)
        numbers = choose_dtype(self.precision, device), allows_int8(self.precision, device)
        return f"{store.digest(self.folder)} {device.type} {numbers}"

    def save(self, folder: Path) -> None:
        shutil.copytree(self.folder, folder, copy_function=shutil.copyfile)


class Given(BuiltIn):
    """The documents' own trees. English text that brings none goes to the shipped parser."""

    _warned = False

    def __call__(self, examples: Sequence[Example]) -> list[Syntax]:
        bare = [example for example in examples if not example.syntax.has_tree]
        if bare and self.language != "en":
            raise InputError(
                f"The sentence '{' '.join(bare[0].words[:8])} ...' has no tree. This model reads "
                "given trees, and the built-in parser is for English only."
            )
        with _ONE_STREAM:
            is_first = bool(bare) and not self._warned
            self._warned |= is_first
        if is_first:
            log.warning("Some sentences have no tree. The built-in parser's may differ in style.")
        parsed = iter(super().__call__(bare))
        return [example.syntax if example.syntax.has_tree else next(parsed) for example in examples]

    def admit(self, document: Document) -> None:
        if not document.sentences or not all(each.syntax.has_tree for each in document.sentences):
            super().admit(document)

    def fingerprint(self) -> None:  # type: ignore[override]
        return None

    def save(self, folder: Path) -> None:
        pass


class Spacy(Source):
    """A spaCy pipeline's tags and dependencies, over relweave's tokens and sentences."""

    @cached_property
    def pipeline(self) -> Any:
        import spacy

        try:
            pipeline = spacy.load(self.path or "", exclude=["ner", "lemmatizer"])
        except (OSError, ValueError, ImportError, AttributeError) as error:
            raise ConfigError(
                f"syntax.model={self.path} is not a spaCy pipeline that loads: {first_line(error)}"
            ) from None
        if pipeline.lang not in (self.language, "xx"):
            raise ConfigError(
                f"The spaCy pipeline {self.path} is for the language '{pipeline.lang}', but "
                f"data.language is '{self.language}'."
            )
        return pipeline

    def __call__(self, examples: Sequence[Example]) -> list[Syntax]:
        from spacy.tokens import Doc

        docs = (
            Doc(
                self.pipeline.vocab,
                [word or "_" for word in example.words],
                sent_starts=[index == 0 for index in range(len(example.words))],
            )
            for example in examples
        )
        with _ONE_STREAM:
            return [self._syntax(doc) for doc in self.pipeline.pipe(docs)]

    def fingerprint(self) -> str:
        return hashlib.sha256(self.pipeline.to_bytes(exclude=["vocab", "tokenizer"])).hexdigest()

    def save(self, folder: Path) -> None:
        self.pipeline.to_disk(folder)

    def _syntax(self, doc: Any) -> Syntax:
        if not doc.has_annotation("DEP"):
            raise ConfigError(f"The spaCy pipeline {self.path} has no dependency parser.")
        root = next(token.i for token in doc if token.head.i == token.i)
        heads = [root if token.head.i == token.i else token.head.i for token in doc]
        heads[root] = ROOT
        return Syntax([t.tag_ or t.pos_ for t in doc], heads, [t.dep_.lower() for t in doc])


SOURCES: dict[str, type[Source]] = {
    "builtin": BuiltIn,
    "given": Given,
    "spacy": Spacy,
    "none": Source,
}
