"""A small BERT, read from its files without transformers, whose model code takes a second."""

import json
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from relweave.nn.int8.layers import Layers, encode
from relweave.nn.int8.linear import Linears, round_linears
from relweave.nn.int8.registers import BLOCK
from relweave.nn.intrinsics import LANES

WIDEST = 384
"""MiniLM's width. What rounding costs a larger model has not been measured."""
_PLAIN = {"hidden_act": "gelu", "position_embedding_type": "absolute", "is_decoder": False}
_NORMALISING = {  # Where tokenizer_config.json overrules tokenizer.json, and with what default.
    "lowercase": ("do_lower_case", True),
    "strip_accents": ("strip_accents", None),
    "handle_chinese_chars": ("tokenize_chinese_chars", True),
}
_PROJECTIONS = ("attention.self.query", "attention.self.key", "attention.self.value")
_DENSE = ("attention.output.dense", "intermediate.dense", "output.dense")
_NORMS = ("attention.output.LayerNorm", "output.LayerNorm")


class Output(NamedTuple):
    last_hidden_state: Tensor


class Vocabulary(NamedTuple):
    """What is read of a transformers tokenizer."""

    backend_tokenizer: Tokenizer
    pad_token_id: int
    unk_token_id: int | None


class Bert(nn.Module):
    """It has the weights' names of transformers' `BertModel` and, after `round`, its call."""

    def __init__(self, config: SimpleNamespace, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.config, width = config, config.hidden_size
        self.embeddings, self.encoder = nn.ModuleDict(), nn.ModuleDict()
        for name in ("word_embeddings", "position_embeddings", "token_type_embeddings"):
            self.embeddings[name] = nn.Embedding.from_pretrained(
                weights[f"embeddings.{name}.weight"]
            )
        self.embeddings["LayerNorm"] = nn.LayerNorm(width, config.layer_norm_eps)
        for number in range(config.num_hidden_layers):
            for part, shape in _shapes(width, config.intermediate_size).items():
                holder = _reach(self.encoder, f"layer.{number}.{part}")
                holder.register_buffer("weight", torch.empty(shape, device="meta"))
                holder.register_buffer("bias", torch.empty(shape[0], device="meta"))
        self.load_state_dict(
            {name: weights[name].float() for name in self.state_dict()}, assign=True
        )

    def get_input_embeddings(self) -> nn.Module:
        return self.embeddings["word_embeddings"]

    def round(self) -> None:
        """Replace the layers' weights with bytes."""
        heads = self.config.num_attention_heads
        scale = (self.config.hidden_size // heads) ** -0.5
        queries, keys, values = map(self._weights, _PROJECTIONS)
        queries = [[each * scale for each in kind] for kind in queries]
        joined = (
            [np.concatenate(layer) for layer in zip(*kind, strict=True)]
            for kind in zip(queries, keys, values, strict=True)
        )
        maps: list[Linears] = [round_linears(*joined)]
        maps += [round_linears(*self._weights(part)) for part in _DENSE]
        norms = np.array([self._weights(part) for part in _NORMS]).transpose(2, 0, 1, 3).copy()
        self._layers = Layers._make([*maps, norms, heads, float(self.config.layer_norm_eps)])
        self.encoder.clear()
        self.embeddings = deepcopy(self.embeddings)  # The last to keep the whole file mapped.

    def forward(
        self,
        *,
        attention_mask: Tensor,
        input_ids: Tensor | None = None,
        inputs_embeds: Tensor | None = None,
    ) -> Output:
        """The mask is a window's tokens, then padding. The padding's vectors mean nothing."""
        given = self.get_input_embeddings()(input_ids) if inputs_embeds is None else inputs_embeds
        places = self.get_parameter("embeddings.position_embeddings.weight")[: given.size(1)]
        first_type = self.get_parameter("embeddings.token_type_embeddings.weight")[0]
        states = self.embeddings["LayerNorm"](given + (places + first_type)).detach()
        mask, padded = attention_mask.numpy() > 0, states.numpy()
        tokens = padded[mask]
        encode(tokens, np.append(0, mask.sum(1).cumsum()), self._layers)
        padded[mask] = tokens
        return Output(states)

    def _weights(self, part: str) -> list[list[np.ndarray]]:
        """That part's weight in each layer, and its bias in each."""
        holders = [layer.get_submodule(part) for layer in self.encoder["layer"].children()]
        return [[getattr(each, kind).numpy() for each in holders] for kind in ("weight", "bias")]


def read_bert(folder: Path) -> tuple[Bert, Vocabulary] | None:
    """None for any other encoder, and for damaged files, which transformers then explains."""
    with suppress(Exception):  # tokenizers raises nothing more specific.
        config, settings = (
            json.loads((folder / name).read_bytes())
            for name in ("config.json", "tokenizer_config.json")
        )
        if _is_small_bert(config):
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            if all(
                getattr(tokenizer.normalizer, name) == settings.get(*setting)
                for name, setting in _NORMALISING.items()
            ):
                model = Bert(SimpleNamespace(**config), load_file(folder / "model.safetensors"))
                unknown = tokenizer.token_to_id(tokenizer.model.unk_token)
                return model, Vocabulary(tokenizer, 0, unknown)
    return None


def _is_small_bert(config: dict[str, Any]) -> bool:
    width = config["hidden_size"]
    return (
        config["model_type"] == "bert"
        and all(config.get(name, plain) == plain for name, plain in _PLAIN.items())
        and width <= WIDEST
        and width % BLOCK == config["intermediate_size"] % BLOCK == 0
        and width % (config["num_attention_heads"] * 2 * LANES) == 0
    )


def _shapes(width: int, inner: int) -> dict[str, tuple[int, ...]]:
    dense = zip(_DENSE, [(width, width), (inner, width), (width, inner)], strict=True)
    return {
        **dict.fromkeys(_PROJECTIONS, (width, width)),
        **dict(dense),
        **dict.fromkeys(_NORMS, (width,)),
    }


def _reach(module: nn.Module, path: str) -> nn.Module:
    """The submodule at a dotted path, made where there is none."""
    for name in path.split("."):
        if not hasattr(module, name):
            module.add_module(name, nn.Module())
        module = module.get_submodule(name)
    return module
