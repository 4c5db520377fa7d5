"""A saved model is data: `model.json` describes it and `weights.safetensors` fills it."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from relweave.errors import ModelError, first_line

FORMAT = 1
DESCRIPTION = "model.json"
WEIGHTS = "weights.safetensors"
SHIPPED = Path(__file__).parent / "shipped"
"""The extraction model that comes with the package, which is known as `default`."""

Spec = dict[str, Any]
"""Plain JSON values that say how to build a model or one of its parts."""


def write(folder: Path, spec: Spec, weights: Mapping[str, Tensor]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / DESCRIPTION).write_text(json.dumps({"format": FORMAT, **spec}), encoding="utf-8")
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in weights.items()}
    (folder / WEIGHTS).write_bytes(save(tensors))


def read_spec(folder: Path) -> Spec:
    with opening(folder):
        spec: Spec = json.loads((folder / DESCRIPTION).read_bytes())
        version = spec.pop("format")
    if version != FORMAT:
        raise ModelError(
            f"{folder} is a model of format {version}, and this relweave reads format {FORMAT}. "
            "Upgrade relweave."
        )
    return spec


def read_weights(folder: Path) -> dict[str, Tensor]:
    with opening(folder):
        return load_file(folder / WEIGHTS)


def digest(folder: Path) -> str:
    """A SHA-256 of a saved model's descriptions and weights."""
    content = hashlib.sha256()
    for file in sorted(folder.rglob("*")):
        if file.suffix in (".json", ".safetensors"):
            content.update(file.read_bytes())
    return content.hexdigest()


@contextmanager
def opening(folder: Path) -> Iterator[None]:
    """Report whatever does not fit, while a model is built from a folder, as damage."""
    damage = (OSError, ValueError, LookupError, TypeError, AttributeError, RuntimeError)
    try:
        yield
    except (*damage, SafetensorError) as error:
        raise ModelError(
            f"{folder} is damaged ({type(error).__name__}: {first_line(error)}). "
            "Copy or train the model again."
        ) from None


def build[Part](table: Mapping[str, type[Part]], spec: Spec, **given: Any) -> Part:
    """The part that `spec` describes. Its kind comes from a closed table, so no file names code."""
    settings = dict(spec)
    kind = settings.pop("kind")
    if kind not in table:
        raise ModelError(f"The kind '{kind}' is not known. This relweave has: {', '.join(table)}.")
    return table[kind](**settings, **given)


def find(model: str | Path) -> Path:
    """The folder of a model that is given by its folder, its run folder or its hub name."""
    path = SHIPPED if model == "default" else Path(model).expanduser()
    if not path.exists():
        path = _download(model)
    for folder in (path, path / "model"):
        if (folder / DESCRIPTION).is_file():
            return folder
    raise ModelError(f"{model} is not a relweave model: it has no {DESCRIPTION}.")


def _download(model: str | Path) -> Path:
    from huggingface_hub import snapshot_download

    parts = Path(model).parts
    if isinstance(model, Path) or len(parts) != 2 or Path(parts[0]).exists():
        raise ModelError(f"There is no model folder {model}.")
    try:
        return Path(
            snapshot_download(model, allow_patterns=["*.json", "*.safetensors", "*syntax/*"])
        )
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        raise ModelError(
            f"{model} is not a folder, and the Hugging Face hub did not serve it: "
            f"{first_line(error)}"
        ) from None
