import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from relweave.nn.geometric import geometric
from relweave.nn.relational import Neighbours, RelationalConv


@st.composite
def typed_graphs(draw):
    nodes = draw(st.integers(1, 40))
    node = st.integers(0, nodes - 1)
    edges = draw(st.lists(st.tuples(node, node, st.integers(0, 2)), min_size=1))
    return nodes, torch.tensor(edges).T


@pytest.mark.parametrize(("dtype", "error"), [(torch.float32, 1e-4), (torch.bfloat16, 0.3)])
@given(typed_graphs())
def test_it_has_the_results_and_the_gradients_of_torch_geometrics_layer(dtype, error, graph):
    nodes, edges = graph
    torch.manual_seed(0)
    ours, theirs = RelationalConv(8, 8, 3), geometric.RGCNConv(8, 8, 3)
    torch.nn.init.normal_(ours.bias)
    theirs.load_state_dict(ours.state_dict())
    x, upstream = torch.randn(nodes, 8, requires_grad=True), torch.randn(nodes, 8)
    neighbours = Neighbours.of(edges[:2], edges[2], nodes=nodes, types=3, dtype=dtype)
    found, wanted = ours(x, neighbours).float(), theirs(x, edges[:2], edges[2])
    torch.testing.assert_close(found, wanted, atol=error, rtol=0)
    gradients = (
        torch.autograd.grad(output, [x, *layer.parameters()], upstream)
        for output, layer in ((found, ours), (wanted, theirs))
    )
    torch.testing.assert_close(*gradients, atol=error, rtol=0)
