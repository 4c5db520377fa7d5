"""Batches side by side, a core each."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import torch


def in_streams[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], *, wanted: bool
) -> list[Result]:
    """`work` on each item in inference mode; if `wanted`, on as many at once as torch has threads.

    One stream's Python then runs beside another's encoder, and no core waits at a small operation.
    """
    work, threads = torch.inference_mode()(work), torch.get_num_threads()
    if not wanted or min(threads, len(items)) < 2:
        return [work(item) for item in items]
    try:
        with ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            return list(pool.map(work, items))
    finally:
        torch.set_num_threads(threads)  # The streams' setting would be that of any later thread.
