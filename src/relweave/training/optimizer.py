"""AdamW, with a rate for the heads and one for each layer of the encoder."""

import re
from collections.abc import Mapping

import torch
from torch import Tensor

from relweave.training.schedule import Schedule

_LAYER = re.compile(r"encoder\.transformer\..*?\.(\d+)\.")


def adamw(weights: Mapping[str, Tensor], schedule: Schedule) -> torch.optim.AdamW:
    """`weights` are a model's, by name and in order. The heads are the first group."""
    heights, height = {}, 0
    for name in weights:
        # The casing table is new, so it learns at the heads' rate, even inside the encoder.
        if name.startswith("encoder.") and ".casings." not in name:
            layer = _LAYER.match(name)
            heights[name] = height = int(layer[1]) + 1 if layer else height
    top = max(heights.values(), default=0)
    groups: dict[float, list[Tensor]] = {schedule.learning_rate: []}
    for name, weight in weights.items():
        rate = schedule.learning_rate
        if name in heights:
            rate = schedule.encoder_learning_rate * schedule.layer_decay ** (top - heights[name])
        groups.setdefault(rate, []).append(weight)
    return torch.optim.AdamW(
        [{"params": own, "lr": rate} for rate, own in groups.items()],
        weight_decay=schedule.weight_decay,
        fused=True,
    )
