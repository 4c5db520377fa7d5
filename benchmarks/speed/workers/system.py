"""What the machine is, and how much of its memory a command takes."""

import os
import platform
import re
import resource
import subprocess
import sys
from pathlib import Path


def describe():
    import torch

    from relweave.nn.device import allows_int8, choose_dtype

    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return {
        "cpu": named[1] if named else platform.processor() or platform.machine(),
        "cores": len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count(),
        "threads": torch.get_num_threads(),
        "bf16": choose_dtype("auto", torch.device("cpu")) == torch.bfloat16,
        "int8": allows_int8("auto", torch.device("cpu")),
        "python": platform.python_version(),
        "torch": torch.__version__,
    }


def peak_memory(*, command):
    """In bytes. A child's peak starts from its parent's size, so a small process must start it."""
    subprocess.run(command, check=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024
