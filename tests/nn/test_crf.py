from itertools import product

import numpy as np
import pytest
import torch
import torchcrf
from hypothesis import given
from hypothesis import strategies as st

from relweave.entities.tags import legal_tags, tag_count, to_tags
from relweave.nn.batching import length_mask
from relweave.nn.crf import ConstrainedCRF, Legal

seeds = st.integers(0, 10_000)


def random_crf(legal, seed):
    torch.manual_seed(seed)
    crf = ConstrainedCRF(legal).double()
    for parameter in crf.parameters():
        torch.nn.init.normal_(parameter)
    return crf


def enumerate_paths(crf, legal, emissions):
    """Each legal path and its log probability."""
    paths = [
        path
        for path in product(range(crf.num_tags), repeat=len(emissions))
        if legal.start[path[0]] and legal.end[path[-1]] and legal.steps[path[:-1], path[1:]].all()
    ]
    scores = [
        crf.start_transitions[path[0]]
        + crf.end_transitions[path[-1]]
        + emissions[range(len(path)), path].sum()
        + crf.transitions[path[:-1], path[1:]].sum()
        for path in paths
    ]
    return paths, torch.stack(scores).log_softmax(0)


@given(seeds, st.lists(st.integers(1, 7), min_size=1, max_size=4))
def test_without_constraints_it_is_pytorch_crf(seed, lengths):
    everything = torch.ones(5, 5, dtype=torch.bool)
    ours = random_crf(Legal(everything[0], everything, everything[0]), seed)
    theirs = torchcrf.CRF(5, batch_first=True).double()
    theirs.load_state_dict(ours.state_dict())
    emissions = torch.randn(len(lengths), max(lengths), 5, dtype=torch.double, requires_grad=True)
    tags, mask = (
        torch.randint(5, emissions.shape[:2]),
        length_mask(torch.tensor(lengths), max(lengths)),
    )
    assert ours.decode(emissions, mask) == theirs.decode(emissions, mask)
    for reduction in ("none", "sum", "mean", "token_mean"):
        results = []
        for crf in (ours, theirs):
            value = crf(emissions, tags, mask, reduction)
            inputs = [emissions, *crf.parameters()]
            gradients = torch.autograd.grad((value**2).sum(), inputs, materialize_grads=True)
            results.append((value, *gradients))
        torch.testing.assert_close(*results)


@given(seeds, st.integers(1, 4), st.sampled_from([1, 5, 2000]))
def test_it_agrees_with_enumeration_however_confident(seed, length, scale):
    legal = legal_tags(1)
    crf = random_crf(legal, seed)
    emissions = (scale * torch.randn(1, length, 5, dtype=torch.double)).requires_grad_()
    paths, expected = enumerate_paths(crf, legal, emissions[0])

    gold = seed % len(paths)
    ours = crf(emissions, torch.tensor([paths[gold]]))
    torch.testing.assert_close(ours, expected[gold])
    inputs = [emissions, *crf.parameters()]
    gradients = [
        torch.autograd.grad(v, inputs, materialize_grads=True) for v in (ours, expected[gold])
    ]
    torch.testing.assert_close(*gradients)

    best = paths[expected.argmax()]
    decoded = crf.decode_segments(emissions, torch.ones(1, length, dtype=torch.bool))
    assert crf.decode(emissions) == decoded.paths.tolist() == [list(best)]
    for first, last in zip(*np.triu_indices(length), strict=True):
        agrees = [path[first : last + 1] == best[first : last + 1] for path in paths]
        wanted = expected[agrees].exp().sum().item()
        assert decoded.probability(0, first, last) == pytest.approx(wanted, abs=1e-8)


def test_scores_that_favour_illegal_tags_still_decode_legally():
    _, inside, _ = to_tags(3, [(0, 3, 1)])
    emissions = torch.zeros(1, 5, tag_count(2))
    emissions[0, [0, 3], inside] = emissions[0, 2, 0] = 1000
    legal = legal_tags(2)
    (path,) = ConstrainedCRF(legal).decode(emissions)
    assert legal.start[path[0]]
    assert legal.end[path[-1]]
    assert legal.steps[path[:-1], path[1:]].all()


def test_padding_changes_nothing():
    crf = random_crf(legal_tags(2), 0)
    emissions = torch.randn(2, 9, tag_count(2), dtype=torch.double)
    emissions[0, 2:] = 1e6
    tags = torch.tensor([to_tags(9, [(0, 2, 0)]), to_tags(9, [(3, 8, 1)])])
    together = crf(emissions, tags, length_mask(torch.tensor([2, 9]), 9), "none")
    alone = [crf(emissions[:1, :2], tags[:1, :2]), crf(emissions[1:], tags[1:])]
    torch.testing.assert_close(together, torch.stack(alone))
    assert (together < 0).all()


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_long_and_confident_in_half_precision_stays_finite(dtype):
    crf = random_crf(legal_tags(3), 0).float()
    emissions = (1000 * torch.randn(2, 300, tag_count(3))).to(dtype).requires_grad_()
    loss = -crf(emissions, torch.tensor([to_tags(300, [(5, 200, 2)])] * 2))
    loss.backward()
    assert 0 < loss < torch.inf
    assert all(each.grad.isfinite().all() for each in (emissions, *crf.parameters()))


def test_a_mask_with_a_hole_is_refused():
    with pytest.raises(ValueError, match="hole"):
        ConstrainedCRF(legal_tags(1)).decode(torch.zeros(1, 3, 5), torch.tensor([[1, 0, 1]]))


@given(seeds, st.lists(st.integers(1, 12), min_size=1, max_size=70), st.integers(1, 6))
def test_a_batch_in_fp32_decodes_as_pytorch_crf_does_without_the_illegal_steps(
    seed, lengths, kinds
):
    legal = legal_tags(kinds)
    ours, theirs = random_crf(legal, seed).float(), torchcrf.CRF(tag_count(kinds), batch_first=True)
    for name, allowed in zip(("start_", "", "end_"), legal, strict=True):
        name += "transitions"
        getattr(theirs, name).data = getattr(ours, name).data.masked_fill(~allowed, -1e4)
    emissions = torch.randn(len(lengths), max(lengths), ours.num_tags)
    mask = length_mask(torch.tensor(lengths), max(lengths))
    assert ours.decode(emissions, mask) == theirs.decode(emissions, mask)
