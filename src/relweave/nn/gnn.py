"""Graph encoders: a stack of one kind of torch-geometric layer."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch_geometric import nn as geometric

_HEADS = 4
EDGE_TYPES = 2
"""Along an edge of the instance graph, and against it."""

LAYERS: dict[str, Callable[[int], nn.Module]] = {
    "gcn": lambda width: geometric.GCNConv(width, width),
    "gat": lambda width: geometric.GATConv(width, width // _HEADS, heads=_HEADS),
    "gin": lambda width: geometric.GINConv(
        nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width)), train_eps=True
    ),
    "sage": lambda width: geometric.SAGEConv(width, width),
    "rgcn": lambda width: geometric.RGCNConv(width, width, EDGE_TYPES),
    "transformer": lambda width: geometric.TransformerConv(width, width // _HEADS, heads=_HEADS),
}


class GraphEncoder(nn.Module):
    """Residual layers that each pass messages over one edge, both ways. Only `rgcn` tells which."""

    def __init__(self, layer: str, *, width: int, depth: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(LAYERS[layer](width) for _ in range(depth))
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(depth + 1))

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        """`x` is `[nodes, width]` and `edge_index` is `[2, edges]`."""
        edge_type = torch.arange(EDGE_TYPES, device=x.device).repeat_interleave(edge_index.size(1))
        edge_index = torch.cat([edge_index, edge_index.flip(0)], dim=1)
        x = self.norms[0](x)
        for layer, norm in zip(self.layers, self.norms[1:], strict=True):
            typed = (edge_type,) if isinstance(layer, geometric.RGCNConv) else ()
            x = norm(x + layer(x, edge_index, *typed).relu())
        return x
