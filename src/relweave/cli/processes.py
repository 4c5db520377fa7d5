"""Starting the processes of a run on several devices.

Lightning would start them by repeating the command line, and so repeat a whole grid in each.
"""

import logging
import os
import socket
import sys
from multiprocessing.queues import SimpleQueue
from pathlib import Path
from typing import Any

import torch
from torch import multiprocessing

from relweave.cli.console import reporting
from relweave.errors import ModelError, RelweaveError, first_line
from relweave.training.config import Config, check
from relweave.training.ranks import Ranks, process_count
from relweave.training.run import Run, train

_LOOPBACK = "127.0.0.1"


def train_on_devices(config: Config, origin: dict[str, Any]) -> Run:
    check(config)
    count = process_count(config["trainer"]["accelerator"], config["trainer"]["devices"])
    if count == 1 or Ranks.current().size > 1:  # torchrun has started them.
        return _train(config, origin)
    with socket.create_server((_LOOPBACK, 0)) as free:
        meeting = {"MASTER_ADDR": _LOOPBACK, "MASTER_PORT": str(free.getsockname()[1])}
    outcomes = multiprocessing.get_context("spawn").SimpleQueue()
    multiprocessing.set_start_method("spawn", force=True)  # A launcher may have set its own.
    threads = max(1, torch.get_num_threads() // count)
    logging.getLogger("torch.multiprocessing.spawn").setLevel(logging.ERROR)
    try:
        multiprocessing.spawn(_process, (count, threads, meeting, config, origin, outcomes), count)
    except (multiprocessing.ProcessExitedException, multiprocessing.ProcessRaisedException) as end:
        if not outcomes.empty() and isinstance(outcome := outcomes.get(), Exception):
            raise outcome from None
        if isinstance(end, multiprocessing.ProcessRaisedException):
            raise
        raise ModelError(f"Training stopped: {first_line(end)}. resume=true goes on.") from None
    return Run.read(outcomes.get())


def _process(
    rank: int,
    count: int,
    threads: int,
    meeting: dict[str, str],
    config: Config,
    origin: dict[str, Any],
    outcomes: SimpleQueue[Path | Exception],
) -> None:
    os.environ.update(meeting | Ranks(rank, count, rank, count).variables())
    torch.set_num_threads(threads)
    with reporting():
        try:
            folder = _train(config, origin).folder
        except (RelweaveError, OSError) as error:  # Each process may meet it; it is shown once.
            outcomes.put(error)
            sys.exit(1)
    if not rank:
        outcomes.put(folder)


def _train(config: Config, origin: dict[str, Any]) -> Run:
    if Ranks.current().rank:
        logging.getLogger("relweave").setLevel(logging.ERROR)
    return train(config, origin)
