"""Reading each batch twice, and learning from the second, harder pass."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

import torch
from torch import Tensor, nn

from relweave.nn.crf import RULED_OUT
from relweave.nn.device import Batch
from relweave.nn.model import Model


def twofold_loss(model: Model, batch: Batch, *, adversarial: float, consistency: float) -> Tensor:
    """A second pass's loss, plus `consistency` times its distance from a first (Liang et al. 2021).

    For the second pass, half of the sentences' input vectors move by the share `adversarial` of
    their length, in the direction that raised the loss most (Miyato et al. 2017). No weight learns
    from the first, which saves nearly a third of the work.
    """
    entrance = [model.encoder.entrance()] if adversarial else []
    inputs: list[Tensor] = []
    scores: list[Tensor] = []

    def tracked(vectors: Tensor) -> Tensor:
        inputs.append(vectors.requires_grad_())
        return vectors

    with _outputs(model.scorers() if consistency else [], scores.append):
        with _outputs(entrance, tracked):
            first = model.loss(batch)
        slopes: Sequence[Tensor] = ()
        if inputs:
            slopes = torch.autograd.grad(first, inputs, materialize_grads=True)
        pushes = map(_push, inputs, slopes, strict=True)
        with _outputs(entrance, lambda vectors: vectors + adversarial * next(pushes)):
            total = model.loss(batch)
    half = len(scores) // 2
    for one, other in zip(scores[:half], scores[half:], strict=True):
        total = total + consistency * _divergence(one.detach(), other) / batch["sentences"]
    return total


@contextmanager
def _outputs(
    modules: Sequence[nn.Module], change: Callable[[Tensor], Tensor | None]
) -> Iterator[None]:
    with ExitStack() as hooks:
        for module in modules:
            hooks.enter_context(module.register_forward_hook(lambda _, __, out: change(out)))
        yield


def _push(vectors: Tensor, slope: Tensor) -> Tensor:
    """The slope, scaled to each sentence's length; both are `[sentences, tokens, width]`."""
    read = vectors.detach() * slope.any(2, keepdim=True)  # Padding has no slope.
    length, steepness = (each.norm(dim=(1, 2), keepdim=True) for each in (read, slope))
    # A push depends on the gold labels, so a model that saw no plain sentence might rely on it.
    chosen = torch.rand_like(length) < 0.5
    return slope / steepness.clamp(min=1e-20) * length * chosen


def _divergence(first: Tensor, second: Tensor) -> Tensor:
    """The mean of both Kullback-Leibler divergences, summed over all but the last dimension."""
    one, other = (each.float().clamp(min=RULED_OUT).log_softmax(-1) for each in (first, second))
    return ((one.exp() - other.exp()) * (one - other)).sum() / 2
