"""One trial of a sweep: train and score on dev. It saves no model, and has no test split."""

from pathlib import Path

from optuna import TrialPruned

from relweave.corpora.named import Corpus
from relweave.errors import ConfigError
from relweave.ontology import Ontology
from relweave.training import corpus as corpora
from relweave.training.config import Config, check
from relweave.training.folds import cross_validate, make_folds
from relweave.training.learner import Report
from relweave.training.run import prepared_task
from relweave.training.tracking import Tracker


def load_without_test(
    config: Config, *, summarized: bool
) -> tuple[Config, Corpus, Ontology | None]:
    held_out = config | {"data": config["data"] | {"train_on_dev": False}}
    config, corpus, ontology = corpora.load(held_out, tested=False, summarized=summarized)
    if not corpus.dev and not config["folds"]:
        raise ConfigError("A sweep needs held-out documents. Give a dev split, or set folds=5.")
    return config, corpus, ontology


def score_on_dev(config: Config, folder: Path, watch: Report) -> float:
    """The score by which an epoch is chosen; with `folds`, its mean over them."""
    check(config)
    config, corpus, ontology = load_without_test(config, summarized=False)
    task = prepared_task(config, corpus, ontology)
    with Tracker(folder, config, planned=(TrialPruned,)) as tracker:

        def report(step: int, values: dict[str, float]) -> None:
            tracker.report(step, values)
            watch(step, values)

        task.report = report
        if config["folds"]:
            splits = make_folds(len(corpus.train), config["folds"])
            return cross_validate(task, corpus.train, splits)[0]["cross_validation"]["mean"]
        model, _ = task.train(corpus.train, corpus.dev)
        return task.headline(task.score(corpus.dev, task.predict(model, corpus.dev)))
