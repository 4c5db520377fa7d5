"""Word vectors from the embedding table of a Hugging Face model, without any of its layers."""

from collections.abc import Sequence
from itertools import accumulate, chain

import torch
from torch import Tensor, nn

from relweave.nn.device import Batch
from relweave.nn.encoders.pretrained import load_pretrained
from relweave.nn.encoders.subwords import Splitter
from relweave.store import Spec


class PretrainedVectors(nn.Module):
    """A word is the normalised mean of its subwords' rows, so none is unknown. They stay fixed.

    `description` builds it again with an empty table, so that a saved model needs no hub.
    """

    table: Tensor  # [subwords, width]

    def __init__(self, *, tokenizer: str, unknown: int, shape: Sequence[int]) -> None:
        super().__init__()
        self.description: Spec = {"tokenizer": tokenizer, "unknown": unknown, "shape": [*shape]}
        self.width = shape[1]
        self._split = Splitter(tokenizer, unknown)
        self.register_buffer("table", torch.empty(*shape))

    @classmethod
    def fetch(cls, name: str) -> PretrainedVectors:
        model, tokenizer, _ = load_pretrained(name, None, safetensors_only=False)
        table = model.get_input_embeddings().weight.detach()
        vectors = cls(
            tokenizer=tokenizer.backend_tokenizer.to_str(),
            unknown=tokenizer.unk_token_id or 0,
            shape=table.shape,
        )
        vectors.table = table - table.mean(0)
        return vectors

    def prepare(self, words: Sequence[str]) -> Batch:
        pieces = [own for own, _ in self._split(words)]
        return {
            "pieces": torch.tensor([*chain.from_iterable(pieces)]),
            "starts": torch.tensor([0, *accumulate(map(len, pieces[:-1]))]),
        }

    def forward(self, inputs: Batch) -> Tensor:
        """`[words, width]`."""
        means = nn.functional.embedding_bag(inputs["pieces"], self.table, inputs["starts"])
        # Halved, to be about as large as the character features that they stand beside.
        return nn.functional.layer_norm(means, [self.width]) / 2
