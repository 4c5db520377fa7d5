import json
import os
import random
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

import relweave
from relweave.cli import resuming, spreading
from relweave.cli.cluster import Cluster, Pool
from relweave.document import Document
from relweave.errors import ConfigError, InputError
from tests.cli.test_commands import invoke
from tests.support import CHECKOUT, SAMPLE, run_command, save_documents

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and /proc")

MODEL = CHECKOUT / "tests/stored/format-1/gnn"
PART_CHARACTERS = 4000
PRIVATE = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Loopback, without a socket to find its own address.
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
    "RAY_worker_niceness": "0",  # At Ray's 15, other tests would starve the workers.
    "OMP_NUM_THREADS": "1",
}
# By `ray.init`, since a head from `ray start` reports to Ray's server that statistics are off.
HEAD = """
import sys, ray
context = ray.init(
    "local", num_cpus=2, num_gpus=0, object_store_memory=200 << 20, include_dashboard=False,
    log_to_driver=False, _node_ip_address="127.0.0.1", _temp_dir=sys.argv[1],
)
print(context.address_info["gcs_address"], flush=True)
sys.stdin.read()
ray.shutdown()
"""
SMALL_PARTS = f"""
from relweave.cli import app, resuming, spreading
resuming.PART_CHARACTERS, spreading.PARTS_PER_WORKER = {PART_CHARACTERS}, {{}}
app.main()
"""


class Head:
    """A cluster with a home, a cache and a working folder of its own, as on another machine."""

    def __init__(self, home):
        self.home = home
        # Without this file, a head asks the clouds' metadata addresses where it is running.
        (home / "ray_bootstrap_config.yaml").write_text("{}")
        own = {"HOME": str(home), "RELWEAVE_CACHE": str(home / "cache")}
        self.process = subprocess.Popen(
            [sys.executable, "-c", HEAD, home],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            cwd=home,
            env=os.environ | own,
        )

    def processes(self):
        """The title of each of this cluster's processes, and of no other's."""
        titles = {}
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if (folder / "cwd").readlink() == self.home:
                    titles[int(folder.name)] = (folder / "cmdline").read_text().strip("\0 ")
        return titles

    def kill_a_busy_worker(self, command):
        while command.poll() is None:
            for pid, title in self.processes().items():
                if title.startswith("ray::MapWorker") and title.endswith(".submit"):
                    return os.kill(pid, signal.SIGKILL)
            time.sleep(0.01)
        return pytest.fail("The extraction ended before a worker could be killed.")

    def stop(self):
        with suppress(subprocess.TimeoutExpired):
            self.process.communicate(timeout=20)
        for pid in self.processes():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


@pytest.fixture(scope="module", autouse=True)
def _private():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in PRIVATE.items():
            patch.setenv(name, value)
        patch.delenv("RAY_ADDRESS", raising=False)
        yield


@pytest.fixture(scope="module")
def head(_private):
    # pytest's folders have names too long for a Unix socket.
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as home:
        head = Head(Path(home).resolve())
        try:
            head.address = head.process.stdout.readline().strip()
            assert head.address.startswith("127.0.0.1:")
            yield head
        finally:
            head.stop()


@pytest.fixture
def extract(head, tmp_path, monkeypatch):
    """Starts the command, with a model whose path means nothing to the workers."""
    monkeypatch.setattr(resuming, "PART_CHARACTERS", PART_CHARACTERS)
    monkeypatch.chdir(tmp_path)
    shutil.copytree(MODEL, "model")
    started = []

    def start(*arguments, parts_per_worker=100):
        program = [sys.executable, "-c", SMALL_PARTS.format(parts_per_worker)]
        command = [*program, "extract", *arguments, "--model", "model", "--ray", head.address]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
        started.append(subprocess.Popen(command, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def corpus(parts):
    """Documents that bring their trees, so that no parser is needed."""
    stored = relweave.read(MODEL.with_suffix(".jsonl"))
    count = parts * PART_CHARACTERS * len(stored) // sum(10 + len(each.text) for each in stored)
    return [replace(each, id=n) for n, each in enumerate(random.Random(0).choices(stored, k=count))]


def test_the_output_is_that_of_one_process_though_a_worker_is_killed(head, extract):
    documents = corpus(parts=16)
    documents[-1] = replace(documents[-1], meta={"beyond Arrow": [1, "\ud800", None]})
    save_documents(Path("in.jsonl"), documents)
    Path("bad.txt").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")

    command = extract("bad.txt", "in.jsonl")
    first = command.stdout.read(1)
    head.kill_a_busy_worker(command)
    rest, errors = command.communicate(timeout=240)

    alone = invoke("extract", "bad.txt", "in.jsonl", "--model", "model")
    assert alone.stdout.count("\n") == len(documents)
    assert first + rest == alone.stdout_bytes
    assert command.returncode == 1
    assert errors.decode().splitlines()[-1] == alone.stderr.splitlines()[-1]


def test_workers_warnings_and_mistakes_arrive_and_the_work_can_be_resumed(extract):
    documents = [
        replace(each, mentions=[replace(each.mentions[0], label="ship"), *each.mentions[1:]])
        for each in corpus(parts=6)
    ]
    arguments = ("in.jsonl", "--given-mentions", "--out", "out.jsonl")

    def spoil(share):
        at = int(share * len(documents))
        german = Document("Ilka geht.", "german", meta={"language": "de"})
        save_documents(Path("in.jsonl"), [*documents[:at], german, *documents[at:]])

    spoil(0.25)
    alone = invoke("extract", *arguments, "--model", "model").stderr.splitlines()
    spoil(0.9)
    command = extract(*arguments, "--workers", "1", parts_per_worker=3)
    output, errors = command.communicate(timeout=240)
    resumed, *others = errors.decode().splitlines()
    assert (command.returncode, output, Path("out.jsonl").exists()) == (1, b"", False)
    assert resumed.startswith("Resuming after")
    assert others == alone  # The warning, once; where the work is kept; and the mistake.
    assert ("no class ship" in alone[0], "language 'de'" in alone[-1]) == (True, True)

    save_documents(Path("in.jsonl"), documents)
    again = invoke("extract", *arguments, "--model", "model").stderr
    assert int(again.split()[2]) > 0.75 * len(documents)
    whole = invoke("extract", *arguments[:2], "--model", "model")
    assert Path("out.jsonl").read_bytes() == whole.stdout_bytes


def test_a_grid_runs_through_the_ray_launcher(head, tmp_path):
    launcher = (
        "hydra/launcher=ray_cluster",
        f"hydra.launcher.ray.init.address={head.address}",
    )
    model = ("encoder=embedding", "graphs=seq", "syntax=none", "trainer.max_epochs=1")
    result = run_command(
        "train", "-m", *launcher, "seed=1,2", *model, "out=grid", cwd=tmp_path, timeout=240
    )
    assert result.returncode == 0, result.stderr
    runs = [path.parent for path in (tmp_path / "grid").glob("*/metrics.json")]
    assert len(runs) == 2
    for run in runs:
        assert json.loads((run / "metrics.json").read_text())
        assert (run / "model/model.json").is_file()


def test_a_fault_in_the_input_comes_after_the_parts_before_it():
    def parts():
        yield from ([Document(text)] for text in "abc")
        raise InputError("line 4")

    rounds = spreading.rounds(parts(), 2)
    assert [len(next(rounds)), len(next(rounds))] == [2, 1]
    with pytest.raises(InputError, match="line 4"):
        next(rounds)


class TestPool:
    machines = ({"CPU": 7.0}, {"CPU": 8.0, "GPU": 2.0}, {})

    @pytest.mark.parametrize(
        ("cluster", "device", "pool"),
        [
            (Cluster("auto"), "cpu", Pool(15, 1, 0, "cpu")),
            (Cluster("auto", cpus=4), "cpu", Pool(3, 4, 0, "cpu")),
            (Cluster("auto", workers=3), "cpu", Pool(3, 1, 0, "cpu")),
            (Cluster("auto"), "auto", Pool(2, 1, 1, "cuda")),
            (Cluster("auto", cpus=8), "cuda", Pool(1, 8, 1, "cuda")),
        ],
    )
    def test_it_fills_the_machines(self, cluster, device, pool):
        assert cluster.pool(self.machines, device) == pool

    def test_it_waits_only_for_workers_that_were_asked_for(self, caplog):
        with pytest.raises(ConfigError, match="has 1 CPU and a GPU"):
            Cluster("auto").pool([{"CPU": 2.0}], "cuda")
        assert Cluster("auto", workers=4).pool([{}], "cuda").workers == 4
        assert "room for 0 of 4 workers" in caplog.text

    def test_a_gpu_cannot_be_named(self):
        with pytest.raises(ConfigError, match="Use --device cuda"):
            Cluster("auto").pool(self.machines, "cuda:1")


def test_an_address_without_a_cluster_gets_one_message(tmp_path):
    with socket.socket() as closed:  # Bound, so that nothing else can listen there.
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        options = ("--model", MODEL, "--ray", address, "--out", tmp_path / "out.jsonl")
        result = run_command("extract", SAMPLE / "dev.jsonl", *options, timeout=60)
    (message,) = result.stderr.splitlines()
    assert message.startswith(f"Error: No Ray cluster answers at {address}")
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (1, "", [])


@pytest.mark.parametrize(
    ("options", "remedy"), [("--ray local", 'pip install ".[ray]"'), ("--workers 2", "need --ray")]
)
def test_a_mistake_in_the_options_gets_one_message(monkeypatch, options, remedy):
    monkeypatch.setattr("relweave.errors.find_spec", lambda name: None)
    result = invoke("extract", SAMPLE / "dev.jsonl", *options.split())
    (message,) = result.stderr.splitlines()
    assert (result.exit_code, remedy in message) == (1, True)
