"""Graph encoders: a stack of one kind of torch-geometric layer."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from relweave.nn.geometric import geometric, remove_generated_source
from relweave.nn.relational import Neighbours, RelationalConv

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
    "rgcn": lambda width: RelationalConv(width, width, EDGE_TYPES),
    "transformer": lambda width: geometric.TransformerConv(width, width // _HEADS, heads=_HEADS),
}


class GraphEncoder(nn.Module):
    """Residual layers that each pass messages over one edge, both ways. Only `rgcn` tells which."""

    def __init__(self, layer: str, *, width: int, depth: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(LAYERS[layer](width) for _ in range(depth))
        for each in self.layers:
            remove_generated_source(each)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(depth + 1))

    def forward(self, x: Tensor, edge_index: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
        """`x` is `[nodes, width]` and `edge_index` is `[2, edges]`. Only `rgcn` uses `dtype`."""
        edges: Tensor | Neighbours
        edges = both = torch.cat([edge_index, edge_index.flip(0)], dim=1)
        if any(isinstance(layer, RelationalConv) for layer in self.layers):
            edge_type = torch.arange(both.size(1), device=x.device) >= edge_index.size(1)
            edges = Neighbours.of(both, edge_type, nodes=len(x), types=EDGE_TYPES, dtype=dtype)
        x = self.norms[0](x)
        for layer, norm in zip(self.layers, self.norms[1:], strict=True):
            x = norm(x + layer(x, edges).relu())
        return x
