"""One training run, from its settings to its folder."""

import json
import logging
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from relweave.corpora.jsonl import write_documents
from relweave.corpora.named import Corpus
from relweave.corpora.reading import read
from relweave.document import Document
from relweave.errors import ConfigError
from relweave.files import read_text, replacing, writing
from relweave.ontology import Ontology
from relweave.scoring.counts import Metrics
from relweave.training import checkpoints, tracking
from relweave.training import corpus as corpora
from relweave.training.adaptation import Adaptation
from relweave.training.config import Config, check
from relweave.training.extraction import Extraction
from relweave.training.folder import METRICS, split_file
from relweave.training.folds import cross_validate, make_folds
from relweave.training.parsing import Parsing
from relweave.training.ranks import Ranks
from relweave.training.record import inputs, require_same, write_record
from relweave.training.task import Task

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    folder: Path
    metrics: Metrics
    predictions: list[Document]

    @classmethod
    def read(cls, folder: Path) -> Run:
        metrics = json.loads(read_text(folder / METRICS))
        return cls(folder, metrics, read(split_file(folder, "test", "predictions")))


def train(config: Config, origin: dict[str, Any] | None = None) -> Run:
    """Train, save, and score the saved model. Until then, only logs and checkpoints are written.

    `origin` is what to record of how the settings were given.
    """
    check(config)
    tracking.check_logger(config)
    folder, ranks = Path(str(config["out"])).expanduser(), Ranks.current()
    ranks.take_device(config["trainer"]["accelerator"])
    unscored = (folder / "model").is_dir() and not (folder / METRICS).exists()
    unfinished = config["resume"] and (unscored or (folder / checkpoints.FOLDER).is_dir())
    finished = config["resume"] and not unfinished and (folder / METRICS).is_file()
    may_replace = config["overwrite"] or unfinished
    if not finished and not ranks.rank:
        claim(folder, overwrite=may_replace)
    config, corpus, ontology = corpora.load(config, summarized=not finished)
    data = inputs(config, corpus, ontology)
    if finished:
        require_same(folder, config, data)
        log.info("The run in %s has already finished.", folder)
        run = Run.read(folder)
        if "test" in run.metrics or not config["score_test"] or not corpus.test or ranks.rank:
            return run
        return _scored(_task(config, ontology), folder, {"test": corpus.test}, run.metrics)

    task = prepared_task(config, corpus, ontology)
    task.checkpoints = checkpoints.Checkpoints(folder, config, data | {"test": ""})
    if ranks.rank:
        _fit(task, corpus)
        return Run(folder, {}, [])

    with tracking.Tracker(folder, config) as tracker:
        task.report = tracker.report
        model, metrics, held_out = _fit(task, corpus)
        if not may_replace and (folder / "model").exists():  # Another run got there first.
            folder = Path(tempfile.mkdtemp(prefix=f"{folder.name}-", dir=folder.parent))
        with replacing(folder / "model") as draft:
            task.save(model, draft)
            (folder / METRICS).unlink(missing_ok=True)  # It would be the old model's.
        write_record(folder, config, data, {"symmetric": task.symmetric, **(origin or {})})
        _write_split(folder, "dev", [], [])
        _write_split(folder, "test", corpus.train if held_out else [], held_out)
        splits = {"dev": corpus.dev, "test": corpus.test if config["score_test"] else []}
        run = _scored(task, folder, splits, metrics)
        tracker.report_scores(run.metrics)
    task.checkpoints.clear()
    return Run(folder, run.metrics, held_out or run.predictions)


def _task(config: Config, ontology: Ontology | None) -> Task[Any]:
    if config["task"] == "syntax":
        return Parsing(config)
    return (Extraction if config["init"] is None else Adaptation)(config, ontology)


def prepared_task(config: Config, corpus: Corpus, ontology: Ontology | None) -> Task[Any]:
    if config["folds"]:
        make_folds(len(corpus.train), config["folds"])  # Too many are refused before any work.
    task = _task(config, ontology)
    task.prepare(corpus.train, corpus.train if config["folds"] else corpus.dev, corpus.test)
    return task


def _fit(task: Task[Any], corpus: Corpus) -> tuple[Any, Metrics, list[Document]]:
    """The model, what is known of it so far, and the held-out predictions of any folds."""
    metrics: Metrics = {}
    held_out: list[Document] = []
    if folds := task.config["folds"]:
        metrics, held_out = cross_validate(task, corpus.train, make_folds(len(corpus.train), folds))
    started = time.perf_counter()
    model, history = task.train(corpus.train, corpus.dev)
    training = asdict(history) | {
        "seconds": time.perf_counter() - started,
        "parameters": model.size(),
        "words_per_second": history.words_per_second(),
    }
    return model, metrics | {"training": training}, held_out


def _scored(
    task: Task[Any], folder: Path, splits: dict[str, list[Document]], metrics: Metrics
) -> Run:
    """Score the saved model, and finish the folder."""
    predictions: list[Document] = []
    evaluate = task.evaluator(folder / "model") if any(splits.values()) else None
    for split, gold in splits.items():
        if gold and evaluate:
            started = time.perf_counter()
            metrics[split], found = evaluate(gold)
            words = sum(len(document.text.split()) for document in gold)
            metrics["prediction"] = {"words_per_second": words / (time.perf_counter() - started)}
            _write_split(folder, split, gold, found)
            predictions = found if split == "test" else predictions
    with writing(folder / METRICS) as stream:
        stream.write(json.dumps(metrics, indent=2) + "\n")
    return Run(folder, metrics, predictions)


def _write_split(folder: Path, split: str, gold: list[Document], found: list[Document]) -> None:
    for name, documents in (("gold", gold), ("predictions", found)):
        with writing(split_file(folder, split, name)) as stream:
            write_documents(documents, stream)


def claim(folder: Path, *, overwrite: bool) -> None:
    """Refuse now a folder that could not, or must not, be written after training."""
    held = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    if held - {tracking.FOLDER} and not overwrite:  # Logs are never replaced.
        resumable = ", add resume=true to go on with it" * (checkpoints.FOLDER in held)
        raise ConfigError(
            f"{folder} already exists. Choose another out=FOLDER{resumable}, or add "
            "overwrite=true to replace the run in it."
        )
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise ConfigError(f"out={folder} cannot be written: {error.strerror}.") from None
