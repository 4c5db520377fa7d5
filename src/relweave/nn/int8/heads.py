"""Rounding the parts of a model that follow its encoder."""

from torch import nn

from relweave.nn.gnn import GraphEncoder
from relweave.nn.int8.graphs import RoundedGraphEncoder
from relweave.nn.int8.linear import RoundedLinear


def round_heads(model: nn.Module) -> None:
    """Swap each part whose sizes allow it."""
    for name, part in model.named_children():
        if isinstance(part, GraphEncoder) and RoundedGraphEncoder.fits(part):
            setattr(model, name, RoundedGraphEncoder(part))
        elif isinstance(part, nn.Linear) and RoundedLinear.fits(part):
            setattr(model, name, RoundedLinear(part))
        else:
            round_heads(part)
