"""One run of the benchmark: its options, its folder, and the processes that it starts in turn."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from relweave.files import cache_folder

ROOT = Path(__file__).parents[2]
PEERS = ROOT / ".peers"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
PRECISIONS = ("auto", "fp32")
_SCRIPT = Path(sys.executable).with_name("relweave")
RELWEAVE = [str(_SCRIPT)] if _SCRIPT.exists() else [sys.executable, "-m", "relweave"]


class BenchError(Exception):
    """A part cannot be measured."""


class Timing(NamedTuple):
    """Seconds from the start of a process."""

    first_line: float
    end: float


@dataclass
class Bench:
    folder: Path
    quick: bool
    reuse_peers: bool
    flair_epochs: dict[str, int]
    bf16: bool = False
    reused: list[str] = field(default_factory=list)

    def size(self, full, *, quick):
        return quick if self.quick else full

    def path(self, *names):
        path = self.folder.joinpath(*names)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def run(self, *command, peer=False):
        """Time a command that has an empty relweave cache and no accelerator."""
        command = [str(each) for each in command]
        with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile() as errors:
            environment = os.environ | {
                "RELWEAVE_CACHE": cache,
                # This process has already fetched the corpora that a command reads.
                "RELWEAVE_DATA": os.environ.get("RELWEAVE_DATA") or str(cache_folder() / "corpora"),
                "CUDA_VISIBLE_DEVICES": "",
            }
            if peer:
                environment["PYTHONPATH"] = str(PEERS / "pipelines")
            pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": errors}
            started = time.perf_counter()
            with subprocess.Popen(command, cwd=ROOT, env=environment, **pipes) as process:
                process.stdout.readline()
                first_line = time.perf_counter() - started
                process.communicate()
            timing = Timing(first_line, time.perf_counter() - started)
            if process.returncode:
                errors.seek(0)
                said = errors.read().decode(errors="replace")[-2000:]
                raise BenchError(f"{' '.join(command)} exited with {process.returncode}:\n{said}")
        return timing

    def work(self, job, *, peer=False, **request):
        """The result of `job`, a function of the `workers` package, in a process of its own."""
        return self.timed_work(job, peer=peer, **request)[1]

    def timed_work(self, job, *, peer=False, **request):
        python = PEERS / "venv" / "bin" / "python" if peer else Path(sys.executable)
        if not python.exists():
            raise BenchError("The peers are not installed. `make bench` installs them.")
        with tempfile.TemporaryDirectory() as folder:
            asked, answer = Path(folder, "request.json"), Path(folder, "result.json")
            asked.write_text(json.dumps(request, default=str))
            timing = self.run(python, "-m", f"{__package__}.workers", job, asked, answer, peer=peer)
            return timing, json.loads(answer.read_text())

    def peer(self, name, measure):
        """What `measure` returns or, where that is asked for, what it returned last time."""
        path = self.path("peers", f"{name}.json")
        if self.reuse_peers and path.exists():
            self.reused.append(name)
        else:
            path.write_text(json.dumps(measure()))
        return json.loads(path.read_text())
