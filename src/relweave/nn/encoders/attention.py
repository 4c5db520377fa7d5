"""Attention over sentences on a CPU, where torch's fused kernels are the slower ones.

Against transformers' eager attention it takes half the time: torch's bf16 softmax handles the end
of each row one number at a time, and the rows are short.
"""

from typing import Any

import torch
from torch import Tensor, nn

from relweave.nn.dropout import dropped

_NAME = "relweave"
_PLAIN_ATTENTION = ("bert", "distilbert", "roberta", "xlm-roberta")


def use_short_attention(model: Any) -> None:
    """Other architectures add terms of their own to the scores, and keep their attention."""
    from transformers import AttentionInterface
    from transformers.masking_utils import AttentionMaskInterface, eager_mask

    if model.config.model_type in _PLAIN_ATTENTION:
        AttentionInterface.register(_NAME, _attend)
        AttentionMaskInterface.register(_NAME, eager_mask)
        model.set_attn_implementation(_NAME)


def _attend(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    *,
    scaling: float,
    dropout: float = 0.0,
    **_: Any,
) -> tuple[Tensor, None]:
    """From `[batch, heads, tokens, width]` each, to `[batch, tokens, heads, width]`."""
    scores = query @ key.transpose(2, 3)
    if attention_mask is None:
        scores = scores * scaling
    else:
        scores = torch.add(attention_mask, scores, alpha=scaling)
    shares = scores.float().softmax(-1).to(value.dtype)
    return (dropped(shares, dropout) @ value).transpose(1, 2).contiguous(), None
