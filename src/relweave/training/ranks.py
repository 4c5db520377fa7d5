"""This process's place among those that train one model together, as torchrun states it."""

import os
from typing import NamedTuple, Self

import torch

from relweave.errors import ConfigError
from relweave.nn.device import choose_device


class Ranks(NamedTuple):
    """The process of rank 0 scores, and writes all files."""

    rank: int = 0
    size: int = 1
    local_rank: int = 0
    local_size: int = 1

    @classmethod
    def current(cls) -> Self:
        if "LOCAL_WORLD_SIZE" not in os.environ:
            return cls()
        return cls(*(int(os.environ[name]) for name in _VARIABLES))

    def variables(self) -> dict[str, str]:
        """The environment in which `current` gives these ranks."""
        machine = self.rank // self.local_size
        return dict(zip((*_VARIABLES, "GROUP_RANK"), map(str, (*self, machine)), strict=True))

    def take_device(self, accelerator: str) -> None:
        """From here on, `cuda` means this process's own GPU."""
        if self.size > 1 and choose_device(accelerator).type == "cuda":
            torch.cuda.set_device(self.local_rank)


_VARIABLES = ("RANK", "WORLD_SIZE", "LOCAL_RANK", "LOCAL_WORLD_SIZE")


def process_count(accelerator: str, devices: int | str) -> int:
    """`auto` is every GPU, or two processes on a CPU."""
    if choose_device(accelerator).type != "cuda":
        return 2 if devices == "auto" else int(devices)
    gpus = torch.cuda.device_count()
    if devices != "auto" and int(devices) > gpus:
        raise ConfigError(f"trainer.devices={devices} is more than this machine's {gpus} GPUs.")
    return gpus if devices == "auto" else int(devices)
