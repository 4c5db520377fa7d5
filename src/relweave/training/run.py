"""One training run, from its settings to its folder."""

import json
import logging
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
import yaml

from relweave.corpora.jsonl import write_documents
from relweave.document import Document
from relweave.errors import ConfigError
from relweave.files import replacing, writing
from relweave.scoring.counts import Metrics
from relweave.training import corpus as corpora
from relweave.training.config import Config, check
from relweave.training.loop import Schedule, fit
from relweave.training.tasks import Extraction, Parsing

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    folder: Path
    metrics: Metrics
    predictions: list[Document]


def train(config: Config) -> Run:
    """Train, save, and score the saved model. Nothing is written until training has succeeded."""
    check(config)
    folder = Path(str(config["out"])).expanduser()
    _claim(folder, overwrite=config["overwrite"])
    corpus = corpora.load(config["data"])
    config = config | {"task": corpora.choose_task(corpus.train, config["task"])}
    log.info(
        "Task %s, on %d train, %d dev and %d test documents",
        *(config["task"], len(corpus.train), len(corpus.dev), len(corpus.test)),
    )
    torch.manual_seed(config["seed"])
    task = (Parsing if config["task"] == "syntax" else Extraction)(config, corpus)
    started = time.perf_counter()
    history = fit(
        task.model, task.examples, _schedule(config), task.score_dev if corpus.dev else None
    )
    training = asdict(history) | {"seconds": time.perf_counter() - started}

    if not config["overwrite"] and (folder / "model").exists():  # Another run got there first.
        folder = Path(tempfile.mkdtemp(prefix=f"{folder.name}-", dir=folder.parent))
    with replacing(folder / "model") as draft:
        task.save(draft)
    with writing(folder / "config.yaml") as stream:
        yaml.safe_dump(config, stream, sort_keys=False, allow_unicode=True)
    for name in ("metrics.json", "predictions.jsonl"):  # They would be the old model's.
        (folder / name).unlink(missing_ok=True)

    metrics: Metrics = {}
    predictions: list[Document] = []
    if corpus.dev:
        metrics["dev"], _ = task.evaluate(folder / "model", corpus.dev)
    if corpus.test and config["score_test"]:
        metrics["test"], predictions = task.evaluate(folder / "model", corpus.test)
    with writing(folder / "predictions.jsonl") as stream:
        write_documents(predictions, stream)
    with writing(folder / "metrics.json") as stream:
        stream.write(json.dumps(metrics | {"training": training}, indent=2) + "\n")
    return Run(folder, metrics, predictions)


def _claim(folder: Path, *, overwrite: bool) -> None:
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


def _schedule(config: Config) -> Schedule:
    trainer = {key: value for key, value in config["trainer"].items() if key != "devices"}
    return Schedule(
        **trainer,
        encoder_learning_rate=config["encoder"]["learning_rate"],
        seed=config["seed"],
    )
