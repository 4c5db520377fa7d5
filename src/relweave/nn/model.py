"""What the extractor and the parser share: built from a spec, trained alike, saved alike."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import ClassVar, Self

import torch
from torch import Tensor, nn

from relweave import store
from relweave.errors import ModelError
from relweave.example import Example
from relweave.nn.device import Batch, allows_int8, choose_device, choose_dtype
from relweave.nn.encoders import ENCODERS, TransformerEncoder
from relweave.nn.int8.bert import Bert
from relweave.nn.int8.heads import round_heads
from relweave.nn.memory import keep_freed_memory
from relweave.nn.packed import pack_linears
from relweave.store import Spec


class Model(nn.Module, ABC):
    """An encoder with heads. `spec` is all that is needed to build it again."""

    kind: ClassVar[str]

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        keep_freed_memory()
        self.spec = spec
        self.encoder = store.build(ENCODERS, spec["encoder"])

    @property
    def device(self) -> torch.device:
        return next(chain(self.parameters(), self.buffers())).device

    @property
    def is_int8(self) -> bool:
        """Whether the encoder is. It then uses one core, so batches should run side by side."""
        return isinstance(getattr(self.encoder, "transformer", None), Bert)

    def size(self) -> int:
        """The number of its weights, frozen ones included."""
        return sum(each.numel() for each in self.state_dict().values() if each.is_floating_point())

    @abstractmethod
    def collate(self, examples: Sequence[Example]) -> Batch:
        """The inputs and the targets of one training step."""

    @abstractmethod
    def loss(self, batch: Batch) -> Tensor: ...

    def scorers(self) -> list[nn.Module]:
        """The parts that give scores to choose from. With any, a batch counts its `sentences`."""
        return []

    def freeze(self, dtype: torch.dtype) -> None:
        """Give up training for faster prediction."""
        self.encoder.freeze(dtype)
        if self.is_int8:
            round_heads(self)  # What is left is too small to pay for a oneDNN kernel a shape.
        else:
            pack_linears(self, dtype)

    def save(self, folder: Path, dtype: torch.dtype = torch.float32) -> None:
        encoder_spec, elsewhere = self.encoder.export(self.spec["encoder"], folder)
        weights = {
            name: tensor.to(dtype) if tensor.is_floating_point() else tensor
            for name, tensor in self.state_dict().items()
            if name.removeprefix("encoder.") not in elsewhere
        }
        store.write(folder, {"kind": self.kind, **self.spec, "encoder": encoder_spec}, weights)

    @classmethod
    def load(cls, folder: Path, *, device: str = "auto", precision: str = "auto") -> Self:
        """The saved model, ready to predict."""
        place = choose_device(device)
        dtype = choose_dtype(precision, place)
        model = cls.restore(folder, trainable=False, int8=allows_int8(precision, place))
        model.freeze(dtype)
        return model.to(place).eval().requires_grad_(False)

    @classmethod
    def restore(cls, folder: Path, *, trainable: bool = True, int8: bool = False) -> Self:
        """The saved model, as training left it."""
        spec, weights = store.read_spec(folder), store.read_weights(folder)
        if (kind := spec.pop("kind", None)) != cls.kind:
            raise ModelError(f"{folder} holds a model of the kind '{kind}', not '{cls.kind}'.")
        # Building draws weights that are then replaced; the caller's random numbers stay theirs.
        with store.opening(folder), torch.random.fork_rng(devices=[]):
            part = ENCODERS[spec["encoder"]["kind"]]
            encoder = part.locate(spec["encoder"], folder)
            if int8 and part is TransformerEncoder:
                encoder = {**encoder, "int8": True}
            model = cls({**spec, "encoder": encoder if trainable else part.for_prediction(encoder)})
            names = [name for name in weights if name.startswith("encoder.")]
            model.encoder.restore({n.removeprefix("encoder."): weights.pop(n) for n in names})
            model.load_state_dict(model.encoder.state_dict(prefix="encoder.") | weights)
        return model
