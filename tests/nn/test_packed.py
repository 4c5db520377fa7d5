from copy import deepcopy

import pytest
import torch

from relweave.nn.packed import pack_linears


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("bias", [True, False])
def test_packed_layers_and_their_copies_give_what_plain_ones_do(dtype, bias):
    torch.manual_seed(0)
    plain = torch.nn.Sequential(torch.nn.Linear(24, 40, bias=bias)).to(dtype)
    packed = deepcopy(plain)
    pack_linears(packed, dtype)
    with torch.inference_mode():
        for x in (torch.randn(3, 5, 24), torch.randn(0, 24), torch.randn(24, 70).T):
            x = x.to(dtype)
            torch.testing.assert_close(packed(x), plain(x))
        torch.testing.assert_close(deepcopy(packed)(x), plain(x))
    assert packed(x.clone()).requires_grad
