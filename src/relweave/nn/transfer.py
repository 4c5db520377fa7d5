"""Carrying weights over to a model with other labels."""

from collections.abc import Callable, Hashable, Mapping, Sequence

import torch
from torch import nn

Axes = Mapping[str, Sequence[Sequence[Hashable]]]
"""For a weight or a layer, what each index means along its leading dimensions."""


@torch.no_grad()
def transfer(old: nn.Module, new: nn.Module, origin: Callable[[Hashable], list[Hashable]]) -> None:
    """Copy `old`'s weights into `new`: by meaning where a module's `axes()` name it, else whole.

    `origin` gives the old meanings that a new one may start from, the best first.
    """
    before: Axes = getattr(old, "axes", dict)()
    after: Axes = getattr(new, "axes", dict)()
    weights = old.state_dict()
    for name, target in new.state_dict().items():
        if name not in weights:
            continue
        key = name if name in after else name.rpartition(".")[0]
        source, places = weights[name], []
        for dimension, meanings in enumerate(after.get(key, ())):
            numbers = {meaning: number for number, meaning in enumerate(before[key][dimension])}
            found = [[numbers[o] for o in origin(each) if o in numbers] for each in meanings]
            places.append([number for number, own in enumerate(found) if own])
            picked = torch.tensor([own[0] for own in found if own], dtype=torch.long)
            source = source.index_select(dimension, picked)
        grid = (torch.tensor(each, dtype=torch.long) for each in places)
        target[torch.meshgrid(*grid, indexing="ij") if places else ...] = source
