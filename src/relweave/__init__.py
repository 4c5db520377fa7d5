"""Find the entities in text, classify their relations, and weave both into a network."""

import gc
import sys
from contextlib import contextmanager
from typing import TYPE_CHECKING

from relweave.corpora.reading import read
from relweave.document import Document, Mention, Relation, Sentence
from relweave.errors import RelweaveError
from relweave.network.weaving import weave

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from relweave.pipeline import Pipeline

__all__ = ["Document", "Mention", "Relation", "RelweaveError", "Sentence", "load", "read", "weave"]


def load(
    model: str | Path | None = None, *, device: str = "auto", precision: str = "auto"
) -> Pipeline:
    """Load a trained model from its folder, its run folder or the Hugging Face hub.

    `precision` is `fp32`, `bf16`, or `auto`. That is int8 for a MiniLM on a CPU with AVX2,
    and otherwise bf16 where the device has it natively.
    """
    with _one_collection():
        from relweave.pipeline import Pipeline  # Here, so that `import relweave` needs no torch.

        return Pipeline.load(model, device=device, precision=precision)


@contextmanager
def _one_collection() -> Iterator[None]:
    """Look for garbage once after the first load's imports, not many times during them."""
    if "relweave.pipeline" in sys.modules or not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
        gc.collect()
