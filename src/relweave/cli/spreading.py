"""`map` over a corpus's parts, on a Ray cluster.

Ray Data has no source that draws on an iterator in the driver, which is where the input is read.
So the parts go in rounds, each a dataset with a pool of its own, and the driver holds one round.
"""

import logging
import pickle
import warnings
from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace

from relweave.cli.cluster import Cluster, Pool
from relweave.cli.job import Job
from relweave.cli.worker import Outcome, Parcel, Row, Worker
from relweave.document import Document
from relweave.errors import RelweaveError, first_line

log = logging.getLogger(__name__)

PARTS_PER_WORKER = 100
"""In a round: enough that loading the model again for each costs little."""
RETRIES = 3
"""Of a part whose worker has died. Ray's default, for ever, would hang on one that kills it."""


def spread(
    cluster: Cluster, job: Job, parts: Iterable[list[Document]]
) -> Generator[Iterator[Document]]:
    """What `map(job, parts)` gives, in its order. Close it to leave the cluster."""
    with cluster.joined() as machines:
        pool = cluster.pool(machines, job.device)
        job, parcel = replace(job, device=pool.device), Parcel.of(job.folder)
        said: set[str] = set()
        for rows in rounds(parts, PARTS_PER_WORKER * pool.workers):
            for outcome in _outcomes(rows, job, parcel, pool):
                yield _replayed(outcome, said)


def rounds(parts: Iterable[list[Document]], size: int) -> Iterator[list[Row]]:
    """If the input fails, the parts before the fault come first, as they do in one process."""
    rows: list[Row] = []
    try:
        for part in parts:
            rows.append({"part": pickle.dumps(part)})
            if len(rows) == size:
                yield rows
                rows = []
    except RelweaveError:
        if rows:
            yield rows
        raise
    if rows:
        yield rows


def _outcomes(rows: list[Row], job: Job, parcel: Parcel, pool: Pool) -> Iterator[Outcome]:
    import ray.data

    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = False
    context.execution_no_progress_timeout_s = -1  # A busy cluster or a slow reader is no fault.
    for handler in logging.getLogger("ray.data").handlers:
        if isinstance(handler, logging.StreamHandler):  # Its log files still get everything.
            handler.setLevel(logging.CRITICAL)

    workers = min(pool.workers, len(rows))
    with warnings.catch_warnings():  # `max_task_retries` is deprecated, and has no successor yet.
        warnings.filterwarnings("ignore", "`ray_remote_args` is deprecated")
        results = ray.data.from_items(rows, override_num_blocks=len(rows)).map(
            Worker,
            fn_constructor_args=(job, parcel, pool.cpus),
            compute=ray.data.ActorPoolStrategy(min_size=1, max_size=workers, initial_size=workers),
            num_cpus=pool.cpus,
            num_gpus=pool.gpus,
            max_task_retries=RETRIES,
        )
    try:
        for row in results.iter_rows():
            yield pickle.loads(row["outcome"])
    except ray.exceptions.RayError as error:
        if isinstance(error, ray.exceptions.RayTaskError):  # A bug, which needs its traceback.
            raise
        cause = str(error).strip().rpartition("\n")[2] or first_line(error)
        raise RelweaveError(
            f"The Ray cluster's workers failed: {cause.rstrip('.')}. Check that every machine has "
            "relweave, and memory for its workers; --workers sets fewer."
        ) from None


def _replayed(outcome: Outcome, said: set[str]) -> Iterator[Document]:
    """A warning that a model gives once comes from every worker, so each is shown only once."""
    for level, message in outcome.messages:
        if message not in said:
            said.add(message)
            log.log(level, "%s", message)
    yield from outcome.documents
    if outcome.mistake:
        raise outcome.mistake
