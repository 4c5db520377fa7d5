from types import SimpleNamespace

import pytest
import torch
from transformers import AutoModel, BertConfig, DistilBertConfig

from relweave.training.optimizer import adamw

SIZES = {"vocab_size": 9, "hidden_size": 8, "num_hidden_layers": 3, "num_attention_heads": 1}


@pytest.mark.parametrize("config", [BertConfig, DistilBertConfig])
def test_each_layer_learns_at_a_share_of_the_rate_above_it(config):
    transformer = AutoModel.from_config(config(**SIZES))
    weights = dict(transformer.named_parameters(prefix="encoder.transformer"))
    new = ("encoder.casings.weight", "classifier.head.0.weight")
    weights |= {name: torch.zeros(1, requires_grad=True) for name in new}
    schedule = SimpleNamespace(
        learning_rate=100, encoder_learning_rate=8, layer_decay=0.5, weight_decay=0
    )
    groups = adamw(weights, schedule).param_groups
    rates = {id(weight): group["lr"] for group in groups for weight in group["params"]}
    assert len(rates) == len(weights)
    assert groups[0]["lr"] == 100
    expected = {".embeddings.": 1, "layer.0.": 2, "layer.1.": 4, "layer.2.": 8}
    for part, rate in (expected | dict.fromkeys(new, 100)).items():
        assert {rates[id(weight)] for name, weight in weights.items() if part in name} == {rate}
