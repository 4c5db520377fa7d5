"""What a run says of itself: its settings, the versions it ran on, and a hash of its data."""

import hashlib
import json
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch
import yaml

from relweave import store
from relweave.corpora.jsonl import encoded
from relweave.corpora.named import SPLITS, Corpus
from relweave.errors import ConfigError
from relweave.files import read_text, writing
from relweave.nn.device import choose_device
from relweave.ontology import Ontology
from relweave.ontology.reading import to_values
from relweave.training.config import Config, inherited
from relweave.training.folder import CONFIG, RECORD
from relweave.training.keys import essential
from relweave.training.ranks import Ranks

_PACKAGES = ("relweave", "torch", "torch-geometric", "transformers", "lightning", "spacy", "numpy")


def inputs(config: Config, corpus: Corpus, ontology: Ontology | None) -> dict[str, str]:
    """A SHA-256 of each split, and of whatever else the settings name only by its path."""
    found = {split: hashlib.sha256(encoded(getattr(corpus, split))).hexdigest() for split in SPLITS}
    if ontology:
        found["ontology"] = hashlib.sha256(json.dumps(to_values(ontology)).encode()).hexdigest()
    if config["init"] is not None:
        found["init"] = store.digest(store.find(str(config["init"])))
    return found


def write_config(config: Config, path: Path) -> None:
    if config["init"] is not None:
        settled = inherited(config)
        rate = {"encoder": {"learning_rate": config["encoder"]["learning_rate"]}}
        config = {key: value for key, value in config.items() if key not in settled} | rate
    with writing(path) as stream:
        yaml.safe_dump(config, stream, sort_keys=False, allow_unicode=True)


def write_record(folder: Path, config: Config, data: dict[str, str], more: dict[str, Any]) -> None:
    write_config(config, folder / CONFIG)
    device = choose_device(config["trainer"]["accelerator"])
    record = {
        "versions": {"python": platform.python_version()} | {p: version(p) for p in _PACKAGES},
        "seed": config["seed"],
        "data": data,
        "device": torch.cuda.get_device_name(device) if device.type == "cuda" else device.type,
        "processes": Ranks.current().size,
    }
    with writing(folder / RECORD) as stream:
        stream.write(json.dumps(record | more, indent=2) + "\n")


def require_same(folder: Path, config: Config, data: dict[str, str]) -> None:
    """Raise unless the finished run in `folder` is the one that is asked for."""
    before, now = essential(yaml.safe_load(read_text(folder / CONFIG))), essential(config)
    changed = [key for key in now if before.get(key, now[key]) != now[key]]
    recorded = json.loads(read_text(folder / RECORD))["data"]
    changed += [f"the content of {name}" for name in data if recorded.get(name) != data[name]]
    if changed:
        raise ConfigError(
            f"{folder} holds a finished run that differs in {', '.join(changed)}. Choose another "
            "out=FOLDER, or add overwrite=true to replace it."
        )
