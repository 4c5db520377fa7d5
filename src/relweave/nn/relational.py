"""The relational graph convolution (Schlichtkrull et al. 2018) as one gather and one product.

torch-geometric's layer passes messages once for each edge type, and in fp32 alone. This subclass
has its weights and its results at four times its rate.
"""

from typing import Any, NamedTuple, Self

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from relweave.nn.geometric import geometric


class Bags(NamedTuple):
    """A sparse matrix by rows: each is a weighted sum of some rows of a table."""

    members: Tensor
    starts: Tensor
    weights: Tensor

    @classmethod
    def of(cls, rows: Tensor, members: Tensor, weights: Tensor, count: int) -> Self:
        order = rows.argsort(stable=True)
        sizes = rows.new_zeros(count).index_add_(0, rows, torch.ones_like(rows))
        return cls(members[order], sizes.cumsum(0) - sizes, weights[order])

    def sums(self, table: Tensor) -> Tensor:
        return embedding_bag(
            self.members, table, self.starts, mode="sum", per_sample_weights=self.weights
        )


class Neighbours(NamedTuple):
    """For each node: the mean over its neighbours of each edge type, and then itself."""

    bags: Bags
    transposed: Bags | None  # for the gradient

    @classmethod
    def of(
        cls, edge_index: Tensor, edge_type: Tensor, *, nodes: int, types: int, dtype: torch.dtype
    ) -> Self:
        own = torch.arange(nodes, device=edge_index.device)
        sources = torch.cat([edge_index[0], own])
        rows = torch.cat([edge_index[1] * (types + 1) + edge_type, own * (types + 1) + types])
        # oneDNN builds a kernel for each shape, so empty rows fill the nodes up to one of a few.
        step = max(32, 2 ** (nodes.bit_length() - 4))
        count = -(-nodes // step) * step * (types + 1)
        degrees = rows.new_zeros(count).index_add_(0, rows, torch.ones_like(rows))
        weights = (1 / degrees[rows]).to(dtype)
        back = Bags.of(sources, rows, weights, nodes) if torch.is_grad_enabled() else None
        return cls(Bags.of(rows, sources, weights, count), back)


class RelationalConv(geometric.RGCNConv):
    def forward(self, x: Tensor, neighbours: Neighbours) -> Tensor:
        """`x` is `[nodes, width]`. The sums are in the type of the neighbours' weights."""
        dtype = neighbours.bags.weights.dtype
        weight = torch.cat([*self.weight, self.root]).to(dtype)
        gathered = _Gather.apply(x.to(dtype), neighbours).view(-1, len(weight))
        return torch.addmm(self.bias.to(dtype), gathered, weight)[: len(x)]


class _Gather(torch.autograd.Function):
    """torch's own gradient would sort the edges again for each layer."""

    @staticmethod
    def forward(context: Any, x: Tensor, neighbours: Neighbours) -> Tensor:
        context.transposed = neighbours.transposed
        return neighbours.bags.sums(x.detach())

    @staticmethod
    def backward(context: Any, upstream: Tensor) -> tuple[Tensor, None]:
        return context.transposed.sums(upstream.contiguous()), None
