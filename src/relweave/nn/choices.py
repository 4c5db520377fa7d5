"""Cross entropy where several classes may be right."""

import torch
from torch import Tensor


def choice_loss(logits: Tensor, right: Tensor) -> Tensor:
    """The summed -log probability of any right class; both are `[items, classes]`."""
    return (logits.logsumexp(1) - logits.masked_fill(~right, -torch.inf).logsumexp(1)).sum()
