"""What the libraries below torch keep in memory. These settings hold for the whole process."""

import ctypes
import os
import platform
from functools import cache

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # from malloc.h


def keep_few_kernels() -> None:
    """oneDNN and torch's wrapper each keep kernels for 1,024 shapes: 0.7 GB on a long stream.

    They read these variables when the first kernel is built.
    """
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "64")


@cache
def keep_freed_memory() -> None:
    """Keep up to 256 MB for the next batch, unless the user has tuned the allocator.

    glibc hands each large tensor back to the system, and its successor then faults in every page
    again, which takes up to a fifth of the time of a small encoder on a CPU.
    """
    is_tuned = any(name.startswith(("MALLOC_", "GLIBC_TUNABLES")) for name in os.environ)
    if platform.libc_ver()[0] == "glibc" and not is_tuned:
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_THRESHOLD, 32 << 20)
        mallopt(_TRIM_THRESHOLD, 256 << 20)
