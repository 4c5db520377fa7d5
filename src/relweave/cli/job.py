"""What is done to each part of a corpus, in this process or in another."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from relweave import load
from relweave.document import Document

if TYPE_CHECKING:
    from relweave.pipeline import Pipeline


@dataclass
class Job:
    """Call it on a part. The model is loaded only by the process that does."""

    folder: Path
    given_mentions: bool
    device: str
    precision: str
    _pipeline: Pipeline | None = field(default=None, init=False, repr=False)

    def load(self) -> Pipeline:
        if self._pipeline is None:
            self._pipeline = load(self.folder, device=self.device, precision=self.precision)
        return self._pipeline

    def __call__(self, part: list[Document]) -> Iterator[Document]:
        return self.load().pipe(part, given_mentions=self.given_mentions)
