"""A `GraphEncoder` of relational convolutions as one compiled call, with int8 products."""

from typing import cast

import numpy as np
import torch
from numpy import float32
from torch import Tensor, nn

from relweave.nn.gnn import EDGE_TYPES, GraphEncoder
from relweave.nn.int8.layers import add_and_normalise
from relweave.nn.int8.linear import GROUP, Linears, aligned, apply, kernel, round_linears
from relweave.nn.int8.registers import BLOCK, UNSIGNED
from relweave.nn.intrinsics import LANES
from relweave.nn.relational import RelationalConv


class RoundedGraphEncoder(nn.Module):
    def __init__(self, plain: GraphEncoder) -> None:
        super().__init__()
        layers, norms = (
            cast(list[RelationalConv], plain.layers),
            cast(list[nn.LayerNorm], plain.norms),
        )
        weights = [torch.cat([*each.weight, each.root]).T.contiguous() for each in layers]
        self._maps = round_linears(
            [each.detach().numpy() for each in weights],
            [each.bias.detach().numpy() for each in layers],
        )
        gains = torch.stack([torch.stack([each.weight, each.bias]) for each in norms])
        self._norms, self._epsilon = gains.detach().numpy(), norms[0].eps

    @staticmethod
    def fits(plain: GraphEncoder) -> bool:
        first = next(iter(plain.layers), None)
        return isinstance(first, RelationalConv) and first.out_channels % BLOCK == 0

    def forward(self, x: Tensor, edge_index: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
        nodes, edges = x.detach().contiguous().numpy(), edge_index.contiguous().numpy()
        return torch.from_numpy(_convolve(nodes, edges, self._maps, self._norms, self._epsilon))


@kernel
def _convolve(
    nodes: np.ndarray, edges: np.ndarray, maps: Linears, norms: np.ndarray, epsilon: float
) -> np.ndarray:
    count, width = nodes.shape
    starts, members = _neighbours(edges, count)
    gathered, change = aligned(GROUP, (EDGE_TYPES + 1) * width), aligned(GROUP + LANES, width)
    rounded = np.zeros((len(change), gathered.shape[1]), UNSIGNED)
    x, before = np.zeros_like(nodes), np.empty_like(nodes)
    add_and_normalise(x, nodes, norms[0], epsilon)
    for layer in range(len(maps.biases)):
        x, before = before, x
        for first in range(0, count, GROUP):
            own = x[first : first + GROUP]
            gathered.fill(0)
            for row in range(len(own)):
                for kind in range(EDGE_TYPES):
                    bag, column = (first + row) * EDGE_TYPES + kind, np.uint64(kind * width)
                    for member in range(starts[bag], starts[bag + 1]):
                        node, share = members[member], float32(1 / (starts[bag + 1] - starts[bag]))
                        for index in range(np.uint64(width)):
                            gathered[row, column + index] += share * before[node, index]
                for index in range(np.uint64(width)):
                    gathered[row, np.uint64(EDGE_TYPES * width) + index] = before[
                        first + row, index
                    ]
            apply(change, gathered[: len(own)], maps, layer, rounded)
            for row in range(len(own)):
                for index in range(width):
                    own[row, index] = max(change[row, index], float32(0))
            add_and_normalise(own, before[first:], norms[layer + 1], epsilon)
    return x


@kernel
def _neighbours(edges: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Where each node's neighbours start, along the edges and then against them; and the nodes."""
    starts = np.zeros(count * EDGE_TYPES + 1, np.int64)
    for kind in range(EDGE_TYPES):
        for target in edges[1 - kind]:
            starts[target * EDGE_TYPES + kind] += 1
    starts, members = starts.cumsum(), np.empty(edges.size, np.int64)
    for kind in range(EDGE_TYPES):
        for edge in range(edges.shape[1]):
            bag = edges[1 - kind, edge] * EDGE_TYPES + kind
            starts[bag] -= 1
            members[starts[bag]] = edges[kind, edge]
    return starts, members
