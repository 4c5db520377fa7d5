"""One training run, from its settings to its folder."""

import json
import logging
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import yaml

from relweave import store
from relweave.corpora.jsonl import write_documents
from relweave.corpora.reading import read
from relweave.document import Document
from relweave.errors import ConfigError
from relweave.files import read_text, replacing, writing
from relweave.ontology import Ontology
from relweave.ontology.reading import to_values
from relweave.scoring.counts import Metrics
from relweave.training import checkpoints
from relweave.training import corpus as corpora
from relweave.training.adaptation import Adaptation
from relweave.training.config import Config, check, inherited
from relweave.training.extraction import Extraction
from relweave.training.folds import cross_validate, make_folds
from relweave.training.parsing import Parsing
from relweave.training.task import Task

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    folder: Path
    metrics: Metrics
    predictions: list[Document]


def train(config: Config) -> Run:
    """Train, save, and score the saved model. Until then, only checkpoints are written."""
    check(config)
    folder = Path(str(config["out"])).expanduser()
    unscored = (folder / "model").is_dir() and not (folder / "metrics.json").exists()
    unfinished = config["resume"] and (unscored or (folder / checkpoints.FOLDER).is_dir())
    if config["resume"] and not unfinished and (folder / "metrics.json").is_file():
        log.info("The run in %s has already finished.", folder)
        return Run(
            folder,
            json.loads(read_text(folder / "metrics.json")),
            read(folder / "predictions.jsonl"),
        )
    claim(folder, overwrite=config["overwrite"] or unfinished)
    config, corpus, ontology = corpora.load(config)
    splits = make_folds(len(corpus.train), config["folds"]) if config["folds"] else None
    task = _task(config, ontology)
    task.prepare(corpus.train, corpus.train if splits else corpus.dev, corpus.test)
    contents = {
        "ontology": ontology and to_values(ontology),
        "init": config["init"] and store.read_spec(store.find(str(config["init"]))),
    }
    task.checkpoints = checkpoints.Checkpoints(folder, config | contents, corpus.train + corpus.dev)

    metrics: Metrics = {}
    predictions: list[Document] = []
    if splits:
        metrics, predictions = cross_validate(task, corpus.train, splits)
    started = time.perf_counter()
    model, history = task.train(corpus.train, corpus.dev)
    training = asdict(history) | {"seconds": time.perf_counter() - started}

    if not (config["overwrite"] or unfinished) and (folder / "model").exists():
        # Another run got there first.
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
    task.checkpoints.clear()
    return Run(folder, metrics, predictions)


def _task(config: Config, ontology: Ontology | None) -> Task[Any]:
    if config["task"] == "syntax":
        return Parsing(config)
    return (Extraction if config["init"] is None else Adaptation)(config, ontology)


def write_config(config: Config, path: Path) -> None:
    if config["init"] is not None:
        settled = inherited(config)
        rate = {"encoder": {"learning_rate": config["encoder"]["learning_rate"]}}
        config = {key: value for key, value in config.items() if key not in settled} | rate
    with writing(path) as stream:
        yaml.safe_dump(config, stream, sort_keys=False, allow_unicode=True)


def claim(folder: Path, *, overwrite: bool) -> None:
    """Refuse now a folder that could not, or must not, be written after training."""
    if folder.is_dir() and any(folder.iterdir()) and not overwrite:
        resumable = ", add resume=true to go on with it" * (folder / checkpoints.FOLDER).is_dir()
        raise ConfigError(
            f"{folder} already exists. Choose another out=FOLDER{resumable}, or add "
            "overwrite=true to replace the run in it."
        )
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise ConfigError(f"out={folder} cannot be written: {error.strerror}.") from None
