"""What `relweave extract` does between reading and writing."""

import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from relweave.cli.cluster import Cluster
from relweave.cli.console import starting
from relweave.cli.inputs import looked_into
from relweave.cli.job import Job
from relweave.cli.resuming import Results, parts, write_resumably
from relweave.cli.spreading import spread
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
    cluster: Cluster | None = None,
) -> None:
    with starting():
        from relweave import store  # It imports torch, which `network` can do without.

        folder = store.find("default" if model is None else model)
        job, spec = Job(folder, given_mentions, device, precision), store.read_spec(folder)
        if cluster is None:
            job.load()
    if given_mentions or ("tagger" in spec and not spec["tagger"]):
        documents = looked_into(iter(documents))
        if isinstance(documents, list):
            raise InputError(
                "The input has no mentions to classify the relations of. For raw text, use a "
                "model trained with task=joint, without --given-mentions."
            )
    with Progress() as progress, ExitStack() as stack:

        def apply(job: Job, pending: Iterator[list[Document]]) -> Results:
            if cluster is None:
                return map(progress.count, map(job, pending))
            return map(progress.count, stack.enter_context(closing(spread(cluster, job, pending))))

        if out is None or is_special(out):
            with writing(out) as output:
                write_documents(chain.from_iterable(apply(job, parts(documents))), output)
        else:
            identity = (version("relweave"), spec, _weights(model))
            settings = ascii((*identity, given_mentions, device, precision))
            write_resumably(documents, job, out, settings, apply)


class Progress:
    """A running count of documents on a terminal, and the speed at the end."""

    def __enter__(self) -> Progress:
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
