"""Find the entities in text, classify their relations, and weave both into a network."""

from __future__ import annotations

from typing import TYPE_CHECKING

from relweave.corpora.reading import read
from relweave.document import Document, Mention, Relation, Sentence
from relweave.errors import RelweaveError
from relweave.network.weaving import weave

if TYPE_CHECKING:
    from pathlib import Path

    from relweave.pipeline import Pipeline

__all__ = ["Document", "Mention", "Relation", "RelweaveError", "Sentence", "load", "read", "weave"]


def load(
    model: str | Path | None = None, *, device: str = "auto", precision: str = "auto"
) -> Pipeline:
    """Load a trained model from its folder, its run folder or the Hugging Face hub.

    `precision` is `fp32`, `bf16`, or `auto` for bf16 where the device has it natively.
    """
    from relweave.pipeline import Pipeline  # Here, so that `import relweave` needs no torch.

    return Pipeline.load(model, device=device, precision=precision)
