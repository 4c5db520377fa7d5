"""torch-geometric's layers, without the traces of its TorchScript support, which is not used."""

import sys
import warnings
from pathlib import Path

from torch import nn

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "`torch.jit.script` is")
    from torch_geometric import nn as geometric

__all__ = ["geometric", "remove_generated_source"]


def remove_generated_source(layer: nn.Module) -> None:
    """A process's first layer of a class leaves the source of these methods in temporary files."""
    kind = type(layer)
    for method in ("propagate", "edge_updater"):
        module = sys.modules.get(f"{kind.__module__}_{kind.__name__}_{method}")
        if module and module.__file__:
            Path(module.__file__).unlink(missing_ok=True)
