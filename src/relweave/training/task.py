"""A task turns a run's settings and some documents into a trained model, and scores it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from relweave.document import Document
from relweave.example import Example
from relweave.nn.encoders import ENCODERS
from relweave.nn.model import Model
from relweave.scoring.counts import Metrics
from relweave.segmentation import Segmenter
from relweave.store import Spec
from relweave.training.checkpoints import Checkpoints
from relweave.training.config import Config
from relweave.training.learner import DevScore, History, Report
from relweave.training.loop import fit
from relweave.training.schedule import Schedule

Evaluator = Callable[[list[Document]], tuple[Metrics, list[Document]]]
_TIE_ITEMS = 3
"""Dev scores that differ by fewer gold items are a tie. On a small dev split that is chance."""


class Task[Trained: Model](ABC):
    """One task serves all the folds of a run."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.checkpoints: Checkpoints | None = None
        self.report: Report | None = None
        self.symmetric: list[str] = []
        self.language = str(config["data"]["language"]).lower()
        self.segmenter = Segmenter(self.language)
        # How the saved model is run: as `relweave.load` would, unless fp32 was asked for.
        trainer = config["trainer"]
        precision = "fp32" if "32" in str(trainer["precision"]) else "auto"
        self.running = {"device": trainer["accelerator"], "precision": precision}

    def train(self, train: list[Document], dev: Sequence[Document] = ()) -> tuple[Trained, History]:
        """The model of the epoch that is best on `dev`; without any, that of the last."""
        torch.manual_seed(self.config["seed"])
        model, examples = self._start(train)
        if not any(parameter.requires_grad for parameter in model.parameters()):
            return model.eval(), History()
        settings = {key: value for key, value in self.config["trainer"].items() if key != "devices"}
        rate, seed = self.config["encoder"]["learning_rate"], self.config["seed"]
        schedule = Schedule(
            **settings,
            encoder_learning_rate=rate,
            seed=seed,
            from_scratch=self.config["init"] is None,
        )

        def score_dev() -> DevScore:
            metrics = self.score(dev, self.predict(model, dev))
            fewest = min((each["gold"] for each in metrics.values() if each["gold"]), default=1)
            return DevScore(self.headline(metrics), min(100 * _TIE_ITEMS / fewest, 10))

        return model, fit(
            model,
            examples,
            schedule,
            score_dev if dev else None,
            self.checkpoints.next() if self.checkpoints else None,
            self.report,
        )

    def save(self, model: Trained, folder: Path) -> None:
        # An adapter is for passing around, and loses nothing measurable at half the size.
        small = model.spec["encoder"].get("adapter_rank")
        model.save(folder, torch.float16 if small else torch.float32)

    @abstractmethod
    def prepare(
        self, learnt: list[Document], scored: list[Document], unseen: list[Document]
    ) -> None:
        """Check all documents, and do once what those to be trained on and scored on will need."""

    @abstractmethod
    def predict(self, model: Trained, documents: Sequence[Document]) -> list[Document]: ...

    @abstractmethod
    def score(self, gold: Sequence[Document], predicted: Sequence[Document]) -> Metrics: ...

    @abstractmethod
    def headline(self, metrics: Metrics) -> float:
        """The one number by which an epoch or a setting is chosen."""

    @abstractmethod
    def evaluator(self, folder: Path) -> Evaluator:
        """What gives the scores and the predictions of the model that was saved in `folder`."""

    @abstractmethod
    def _start(self, documents: list[Document]) -> tuple[Trained, list[Example]]:
        """A new model for these documents, and the examples for its gradient steps."""

    def _encoder_spec(self, examples: Sequence[Example]) -> Spec:
        spec = {k: v for k, v in self.config["encoder"].items() if k != "learning_rate"}
        for key in (key for key in ("name", "vectors") if spec.get(key) is not None):
            spec[key] = str(Path(str(spec[key])).expanduser())
        return spec | ENCODERS[spec["kind"]].survey([example.words for example in examples])
