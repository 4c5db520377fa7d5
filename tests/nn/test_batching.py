import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from relweave.nn.batching import ShuffledBuckets, by_length
from relweave.nn.dropout import Dropout


@given(st.lists(st.integers(1, 80)))
def test_batches_hold_each_sentence_once_within_their_limits(lengths):
    batches = by_length(lengths, words=64, sentences=5)
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    for batch in batches:
        assert len(batch) <= 5
        assert len(batch) == 1 or len(batch) * max(lengths[index] for index in batch) <= 64


def test_each_epoch_has_other_batches_of_like_length():
    lengths = [5 + index % 40 for index in range(400)]
    sampler = ShuffledBuckets(lengths, words=1000, sentences=8, seed=1)
    first = list(sampler)
    sampler.epoch = 1
    second = list(sampler)
    assert len(first) == len(second) == len(sampler)
    assert sorted(index for batch in second for index in batch) == list(range(400))
    assert {frozenset(batch) for batch in first} != {frozenset(batch) for batch in second}
    assert sum(len(batch) * max(lengths[i] for i in batch) for batch in first) < 1.15 * sum(lengths)


@given(st.lists(st.integers(1, 30), min_size=1), st.integers(1, 4))
def test_processes_get_as_many_batches_each_and_all_sentences_together(lengths, shards):
    samplers = [
        ShuffledBuckets(lengths, words=64, sentences=3, seed=1, shard=shard, shards=shards)
        for shard in range(shards)
    ]
    assert {len(list(sampler)) for sampler in samplers} == {len(samplers[0])}
    batches = [tuple(batch) for sampler in samplers for batch in sampler]
    assert sorted(index for batch in {*batches} for index in batch) == list(range(len(lengths)))
    assert len(batches) - len({*batches}) < shards


@pytest.mark.parametrize("share", [0.1, 0.5])
def test_dropout_drops_its_share_evenly_and_keeps_the_mean(share):
    torch.manual_seed(0)
    dropout, ones = Dropout(share), torch.ones(50_001, 4)
    output = dropout(ones)
    assert (output == 0).float().mean(0).tolist() == pytest.approx([share] * 4, abs=0.01)
    assert output.mean().item() == pytest.approx(1, abs=0.01)
    assert torch.equal(dropout.eval()(ones), ones)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16, torch.float64])
def test_dropout_follows_the_seed_and_passes_its_gradient(dtype):
    def draws():
        torch.manual_seed(0)
        return [Dropout(0.5)(ones) for _ in range(2)]

    ones = torch.ones(40, 500, dtype=dtype).T.requires_grad_()
    first, second = draws()
    assert torch.equal(first, draws()[0])
    assert (first == second).float().mean().item() == pytest.approx(0.5, abs=0.02)
    assert (first.dtype, first.unique().tolist()) == (dtype, [0, 2])
    assert torch.equal(torch.autograd.grad(first.sum(), ones)[0], first)
