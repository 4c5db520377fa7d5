"""One training run, from its settings to its folder."""

import json
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import yaml

from relweave.corpora.jsonl import write_documents
from relweave.document import Document
from relweave.errors import ConfigError
from relweave.files import replacing, writing
from relweave.scoring.counts import Metrics
from relweave.training import corpus as corpora
from relweave.training.config import Config, check
from relweave.training.extraction import Extraction
from relweave.training.folds import cross_validate, make_folds
from relweave.training.parsing import Parsing
from relweave.training.task import Task


@dataclass(frozen=True)
class Run:
    folder: Path
    metrics: Metrics
    predictions: list[Document]


def train(config: Config) -> Run:
    """Train, save, and score the saved model. Nothing is written until training has succeeded."""
    check(config)
    folder = Path(str(config["out"])).expanduser()
    claim(folder, overwrite=config["overwrite"])
    config, corpus = corpora.load(config)
    splits = make_folds(len(corpus.train), config["folds"]) if config["folds"] else None
    task: Task[Any] = (Parsing if config["task"] == "syntax" else Extraction)(config)
    task.prepare(corpus.train, corpus.train if splits else corpus.dev, corpus.test)

    metrics: Metrics = {}
    predictions: list[Document] = []
    if splits:
        metrics, predictions = cross_validate(task, corpus.train, splits)
    started = time.perf_counter()
    model, history = task.train(corpus.train, corpus.dev)
    training = asdict(history) | {"seconds": time.perf_counter() - started}

    if not config["overwrite"] and (folder / "model").exists():  # Another run got there first.
        folder = Path(tempfile.mkdtemp(prefix=f"{folder.name}-", dir=folder.parent))
    with replacing(folder / "model") as draft:
        task.save(model, draft)
    write_config(config, folder / "config.yaml")
    for name in ("metrics.json", "predictions.jsonl"):  # They would be the old model's.
        (folder / name).unlink(missing_ok=True)

    if corpus.dev:
        metrics["dev"], _ = task.evaluate(folder / "model", corpus.dev)
    if corpus.test and config["score_test"]:
        metrics["test"], predictions = task.evaluate(folder / "model", corpus.test)
    with writing(folder / "predictions.jsonl") as stream:
        write_documents(predictions, stream)
    with writing(folder / "metrics.json") as stream:
        stream.write(json.dumps(metrics | {"training": training}, indent=2) + "\n")
    return Run(folder, metrics, predictions)


def write_config(config: Config, path: Path) -> None:
    with writing(path) as stream:
        yaml.safe_dump(config, stream, sort_keys=False, allow_unicode=True)


def claim(folder: Path, *, overwrite: bool) -> None:
    """Refuse now a folder that could not, or must not, be written after training."""
    if folder.is_dir() and any(folder.iterdir()) and not overwrite:
        raise ConfigError(
            f"{folder} already exists. Choose another out=FOLDER, or add overwrite=true to "
            "replace the run in it."
        )
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise ConfigError(f"out={folder} cannot be written: {error.strerror}.") from None
