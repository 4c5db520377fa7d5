"""torch-geometric's layers, without torch's warning about a part that relweave does not use."""

import warnings

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "`torch.jit.script` is")
    from torch_geometric import nn as geometric

__all__ = ["geometric"]
