"""Joining a Ray cluster, and deciding what its workers get."""

import logging
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from relweave.errors import ConfigError, RelweaveError, first_line, require_extra

log = logging.getLogger(__name__)

CONNECT_SECONDS = 5
_REMEDY = "Start one with `ray start --head`, or use --ray local for this machine alone."


@dataclass(frozen=True)
class Pool:
    """How many workers there are, and what each has."""

    workers: int
    cpus: int
    gpus: int
    device: str


@dataclass(frozen=True)
class Cluster:
    """What the user has asked for. Without `workers`, as many as there is room for."""

    address: str
    workers: int | None = None
    cpus: int = 1

    @contextmanager
    def joined(self) -> Iterator[list[dict[str, float]]]:
        """The resources of each machine. Inside, `sys.stdout` leads to standard error."""
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        # Ray's core logs a false alarm about Ray Data's own actors as an error, on every run.
        os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
        if self.address == "local":  # Despite its name, this keeps Ray on loopback on Linux too.
            os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        import ray

        # Ray prints its notices, such as that of a dead worker, even without `log_to_driver`.
        with redirect_stdout(sys.stderr):
            try:
                _connect(self.address)
                yield [node["Resources"] for node in ray.nodes() if node["Alive"]]
            finally:
                ray.shutdown()

    def pool(self, machines: list[dict[str, float]], device: str) -> Pool:
        """`auto` takes the GPUs, if any, and leaves the other machines out: their scores differ."""
        if device.startswith("cuda:"):
            raise ConfigError(f"Ray chooses each worker's GPU. Use --device cuda, not {device}.")
        if device == "auto":
            device = "cuda" if any(machine.get("GPU") for machine in machines) else "cpu"
        gpus = int(device in ("cuda", "gpu"))
        room = 0
        for machine in machines:
            places = machine.get("CPU", 0) // self.cpus
            room += int(min(places, machine.get("GPU", 0)) if gpus else places)
        each = f"{self.cpus} CPU{'s' * (self.cpus > 1)}{' and a GPU' * gpus}"
        if not room and (self.workers is None or self.address == "local"):
            raise ConfigError(
                f"No machine of the Ray cluster has {each} for a worker. Change --device or "
                "--worker-cpus; or, if the cluster grows on demand, give --workers."
            )
        workers = self.workers or room
        if workers > room:
            log.warning(
                "The Ray cluster has room for %d of %d workers with %s. The others wait for it "
                "to grow.",
                *(room, workers, each),
            )
        return Pool(workers, self.cpus, gpus, device)


def requested(address: str | None, workers: int | None, cpus: int | None) -> Cluster | None:
    """The cluster that the command's options describe, if they do."""
    if address is None:
        if workers or cpus:
            raise ConfigError(
                "--workers and --worker-cpus need --ray. For this machine: --ray local."
            )
        return None
    for module in ("ray", "pyarrow", "pandas"):
        require_extra("--ray", module=module, extra="ray")
    return Cluster(address, workers, cpus or 1)


def _connect(address: str) -> None:
    import ray
    from ray._private.services import canonicalize_bootstrap_address

    if "://" in address:
        raise ConfigError(
            f"--ray takes auto, local or HOST:PORT, not {address}: Ray Data does not run through "
            "Ray Client. Run the command on a machine of the cluster."
        )
    try:
        found = canonicalize_bootstrap_address(address)
        if found:  # `ray.init` would try a dead address for minutes.
            host, _, port = found.rpartition(":")
            socket.create_connection((host.strip("[]"), int(port)), CONNECT_SECONDS).close()
    except ValueError, OverflowError:
        raise ConfigError(f"--ray takes auto, local or HOST:PORT, not {address}.") from None
    except OSError as error:
        cause = f" ({error.strerror})" if error.strerror else ""
        raise RelweaveError(f"No Ray cluster answers at {address}{cause}. {_REMEDY}") from None
    try:
        with _hushed():
            ray.init(
                found or "local",
                include_dashboard=False,
                log_to_driver=False,
                logging_level=logging.ERROR,
            )
    except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        raise RelweaveError(
            f"Could not join the Ray cluster at {address}: {first_line(error)}"
        ) from None


@contextmanager
def _hushed() -> Iterator[None]:
    """Ray's C++ core, and the processes that it starts, write straight to the descriptors."""
    kept = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        if os.environ["RAY_BACKEND_LOG_LEVEL"] == "fatal":  # It announces even that.
            os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        for descriptor, copy in kept.items():
            os.dup2(copy, descriptor)
            os.close(copy)
