"""What `relweave extract` does between reading and writing."""

import logging
import time
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from relweave import load
from relweave.cli.inputs import looked_into
from relweave.cli.resuming import parts, write_resumably
from relweave.corpora.jsonl import write_documents
from relweave.document import Document
from relweave.errors import InputError
from relweave.files import is_special, writing

log = logging.getLogger(__name__)


def extract_documents(
    documents: Iterable[Document],
    model: str | None,
    out: Path | None,
    *,
    given_mentions: bool,
    device: str,
    precision: str,
) -> None:
    pipeline = load(model, device=device, precision=precision)
    if given_mentions or pipeline.task == "relations":
        documents = looked_into(iter(documents))
        if isinstance(documents, list):
            raise InputError(
                "The input has no mentions to classify the relations of. For raw text, use a "
                "model trained with task=joint, without --given-mentions."
            )
    with Progress() as progress:

        def work(part: list[Document]) -> Iterator[Document]:
            return progress.count(pipeline.pipe(part, given_mentions=given_mentions))

        if out is None or is_special(out):
            with writing(out) as output:
                write_documents(chain.from_iterable(map(work, parts(documents))), output)
        else:
            identity = (version("relweave"), pipeline.extractor.spec, _weights(model))
            settings = ascii((*identity, given_mentions, device, precision))
            write_resumably(documents, work, out, settings)


class Progress:
    """A running count of documents on a terminal, and the speed at the end."""

    def __enter__(self) -> "Progress":
        self._bar = tqdm(unit=" documents", leave=False, disable=None)
        self._documents, self._words, self._started = 0, 0, time.perf_counter()
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._bar.close()
        if failure is None:
            speed = self._words / (time.perf_counter() - self._started)
            log.info(
                "%d documents, %d words, %.0f words a second", self._documents, self._words, speed
            )

    def count(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            self._documents += 1
            self._words += len(document.text.split())
            self._bar.update()
            yield document


def _weights(model: str | None) -> object:
    """What changes when a folder's model is trained again. Any other is known by its name."""
    if model is None or not (folder := Path(model).expanduser()).is_dir():
        return model
    return sorted((s.st_size, s.st_mtime_ns) for s in map(Path.stat, folder.rglob("*.safetensors")))
