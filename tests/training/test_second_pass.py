import pytest
import torch
from torch.nn.functional import kl_div

import relweave
from relweave.training.extraction import Extraction
from relweave.training.second_pass import twofold_loss
from tests.support import SAMPLE, SMALL, compose


def started(*overrides):
    """An untrained model without dropout, and a batch for it."""
    torch.manual_seed(0)
    task = Extraction(compose("task=joint", "graphs=seq", "syntax=none", *SMALL, *overrides))
    model, examples = task._start(relweave.read(SAMPLE / "dev.jsonl"))
    return model.eval(), model.collate([each for each in examples if each.relations][:4])


@pytest.mark.parametrize("encoder", ["embedding", "bilstm", "minilm"])
def test_the_push_raises_the_loss_more_than_any_random_one_of_its_size(encoder, tiny_bert):
    named = [f"encoder.name={tiny_bert}", "pairs=markers"] * (encoder == "minilm")
    model, batch = started(f"encoder={encoder}", *named)
    plain = model.loss(batch)
    pushed = max(twofold_loss(model, batch, adversarial=0.01, consistency=0) for _ in range(9))
    assert model.loss(batch) == plain
    model.encoder.entrance().register_forward_hook(
        lambda _, __, vectors: vectors + 0.01 * vectors.std() * torch.randn_like(vectors)
    )
    assert pushed - plain > 3 * max(abs(model.loss(batch) - plain) for _ in range(10)) > 0


def test_about_half_of_the_sentences_are_learnt_as_they_are():
    model, batch = started("encoder=bilstm")
    read = []
    model.encoder.rightward[0].register_forward_pre_hook(lambda _, given: read.extend(given))
    for _ in range(25):
        twofold_loss(model, batch, adversarial=0.01, consistency=0)
    plain = (torch.stack(read[::2]) == torch.stack(read[1::2])).flatten(2).all(2)
    assert 0.35 < plain.float().mean() < 0.65


@pytest.mark.parametrize("settings", [(1e-6, 0), (0, 1)])
def test_under_autocast_every_weight_learns_as_from_one_pass(settings, tiny_bert):
    model, batch = started(f"encoder.name={tiny_bert}")
    weights = [each for each in model.parameters() if each.requires_grad]
    with torch.autocast("cpu", torch.bfloat16):
        twofold = twofold_loss(model, batch, adversarial=settings[0], consistency=settings[1])
        plain = model.loss(batch)
    found, wanted = (
        torch.autograd.grad(loss, weights, materialize_grads=True) for loss in (twofold, plain)
    )
    torch.testing.assert_close(found, wanted, rtol=0.05, atol=0.05)
    assert [each.any() for each in found] == [each.any() for each in wanted]


def test_consistency_adds_the_divergence_of_two_passes_with_dropout():
    model, batch = started("encoder=bilstm", "task=relations")
    same = twofold_loss(model, batch, adversarial=0, consistency=1)
    torch.testing.assert_close(same, model.loss(batch))

    scores, losses = [], []
    model.train().classifier.register_forward_hook(lambda _, __, logits: scores.append(logits))
    for weight in (0, 3):
        torch.manual_seed(1)
        losses.append(twofold_loss(model, batch, adversarial=0, consistency=weight))
    one, other = (each.log_softmax(1) for each in scores[:2])
    both = (kl_div(*p, log_target=True, reduction="sum") for p in ((one, other), (other, one)))
    expected = 3 * sum(both).item() / 2 / 4
    assert (losses[1] - losses[0]).item() == pytest.approx(expected, rel=1e-2)
    assert expected > 1e-3
