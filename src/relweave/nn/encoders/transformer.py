"""Any Hugging Face encoder, fine-tuned whole or through a low-rank adapter (Hu et al. 2022)."""

from collections.abc import Collection
from copy import deepcopy
from itertools import takewhile
from pathlib import Path

import torch
from torch import Tensor, nn

from relweave.errors import ConfigError
from relweave.nn.device import Batch
from relweave.nn.dropout import replace_dropout
from relweave.nn.encoders.base import CASINGS, Encoder, Sentences
from relweave.nn.encoders.pretrained import load_pretrained, load_small_bert, quietly
from relweave.nn.encoders.subwords import Subwords
from relweave.nn.int8.bert import Bert
from relweave.store import Spec

_FOLDER = "encoder"
_DOWN, _UP = "lora_A.default.weight", "lora_B.default.weight"


class TransformerEncoder(Encoder):
    """A word's vector is the mean of its subwords'. An uncased model is told each word's casing.

    The subword embeddings stay as pretrained: updating that table would take much of each step.
    """

    def __init__(
        self,
        *,
        name: str,
        window: int,
        adapter_rank: int = 0,
        frozen_layers: int = 0,
        regularised: bool = True,
        revision: str | None = None,
        safetensors_only: bool = False,
        int8: bool = False,
    ) -> None:
        """With `int8`, a small BERT is built for prediction alone; any other is built as ever."""
        super().__init__()
        small = load_small_bert(name, revision) if int8 else None
        model, self.tokenizer, self.revision = small or load_pretrained(
            name, revision, safetensors_only=safetensors_only or adapter_rank > 0
        )
        # RoBERTa numbers its positions from two.
        positions = getattr(model.config, "max_position_embeddings", window + 2) - 2
        padding = self.tokenizer.pad_token_id or 0
        self.subwords = Subwords(
            self.tokenizer.backend_tokenizer,
            window=min(window, positions),
            padding=padding,
            unknown=padding if self.tokenizer.unk_token_id is None else self.tokenizer.unk_token_id,
        )
        self.width = model.config.hidden_size
        table = model.get_input_embeddings().requires_grad_(False)
        self.casings = None
        if self.subwords.uncased:
            self.casings = nn.Embedding(CASINGS, table.embedding_dim, padding_idx=0)
            nn.init.zeros_(self.casings.weight)
        _freeze_below(model, frozen_layers)
        for module in model.modules():
            if isinstance(module, nn.Dropout) and not regularised:
                module.p = 0.0
        replace_dropout(model)
        self.adapted = adapter_rank > 0
        if self.adapted:
            from peft import LoraConfig, LoraModel

            adapter = LoraConfig(
                r=adapter_rank, lora_alpha=adapter_rank, target_modules="all-linear"
            )
            model = LoraModel(model, adapter, "default")
        self.transformer = model.train()

    def prepare(self, sentences: Sentences) -> Batch:
        return self.subwords(sentences)

    def entrance(self) -> nn.Module:
        return self.transformer.get_input_embeddings()

    def lengths(self, sentences: Sentences) -> list[int]:
        return self.subwords.lengths(sentences)

    def forward(self, inputs: Batch) -> Tensor:
        if self.casings is None:
            given = {"input_ids": inputs["ids"]}
        else:
            embedded = self.transformer.get_input_embeddings()(inputs["ids"])
            given = {"inputs_embeds": embedded + self.casings(inputs["casings"]).to(embedded.dtype)}
        states = self.transformer(**given, attention_mask=inputs["attended"]).last_hidden_state
        shares = states.flatten(0, 1).index_select(0, inputs["source"]) * inputs["share"][:, None]
        words = shares.new_zeros(inputs["words"].numel(), self.width)
        return words.index_add_(0, inputs["target"], shares).unflatten(0, inputs["words"].shape)

    @classmethod
    def locate(cls, spec: Spec, folder: Path) -> Spec:
        name = spec["name"] if spec["revision"] else str(folder / _FOLDER)
        return {**spec, "name": name, "safetensors_only": True}

    @classmethod
    def for_prediction(cls, spec: Spec) -> Spec:
        return {**spec, "adapter_rank": 0, "frozen_layers": 0}

    def export(self, spec: Spec, folder: Path) -> tuple[Spec, Collection[str]]:
        """An adapter names its hub encoder and commit; any other encoder is written whole."""
        if self.adapted and self.revision:
            return {**spec, "revision": self.revision}, self._borrowed()
        whole = deepcopy(self.transformer).merge_and_unload() if self.adapted else self.transformer
        with quietly():
            whole.save_pretrained(folder / _FOLDER)
            self.tokenizer.save_pretrained(folder / _FOLDER)
        spec = {**spec, "name": Path(spec["name"]).name, "revision": None, "adapter_rank": 0}
        return spec, self.transformer.state_dict(prefix="transformer.")

    def restore(self, weights: dict[str, Tensor]) -> None:
        """Built without an adapter, it adds a saved one to its weights, and so needs no peft."""
        weights, own = {name: each.float() for name, each in weights.items()}, self._borrowed()
        for name in [name for name in weights if name.endswith(_DOWN) and not self.adapted]:
            layer = name.removesuffix(_DOWN)
            down, up = weights.pop(name), weights.pop(layer + _UP)
            target = layer.replace("transformer.model.", "transformer.", 1) + "weight"
            own[target] = own[target].addmm(up, down)
        self.load_state_dict(own | weights, assign=True)

    def freeze(self, dtype: torch.dtype) -> None:
        if isinstance(self.transformer, Bert):
            self.transformer.round()
        else:
            self.transformer.to(dtype)

    def _borrowed(self) -> dict[str, Tensor]:
        """The weights that the constructor loads, which a saved model therefore leaves out."""
        weights = self.transformer.state_dict(prefix="transformer.")
        return {name: tensor for name, tensor in weights.items() if "lora_" not in name}


def _freeze_below(model: nn.Module, count: int) -> None:
    """Keep the embeddings and the lowest `count` layers as they are, with no gradient."""
    if not count:
        return
    layers = next((m for m in model.modules() if isinstance(m, nn.ModuleList)), nn.ModuleList())
    if count >= len(layers):
        raise ConfigError(
            f"encoder.frozen_layers must be below the encoder's {len(layers)} layers."
        )
    lowest_trained = next(layers[count].parameters())
    for parameter in takewhile(lambda each: each is not lowest_trained, model.parameters()):
        parameter.requires_grad_(False)
