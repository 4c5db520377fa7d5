import json
import os

import pytest
import yaml

import relweave
from relweave.errors import ConfigError, InputError, ModelError
from relweave.training.config import check
from tests.support import (
    CHECKOUT,
    SAMPLE,
    SMALL,
    compose,
    run_command,
    run_training,
    save_documents,
)

QUICK = ("encoder=embedding", "graphs=none", "trainer.max_epochs=1", *SMALL)
OPTIONS = [f"{path.parent.name}={path.stem}" for path in sorted(CHECKOUT.glob("conf/*/*.yaml"))]
NEEDS = {
    "data=files": "data.train=a",
    "syntax=spacy": "syntax.model=a",
    "features=productions": "classifier=svm",
    "syntax=none": "graphs=seq",
    **dict.fromkeys(
        ("data=ace04", "data=ace05", "data=bbn", "experiment=jiang_zhai"), "data.root=a"
    ),
}


@pytest.mark.parametrize("option", sorted(set(OPTIONS) - {"trainer=gpu"}))
def test_every_config_composes_and_passes_the_checks(option):
    check(compose(option, NEEDS.get(option, "seed=1")))


@pytest.mark.parametrize("recipe", [each for each in OPTIONS if each.startswith("experiment=")])
def test_a_choice_of_group_wins_over_a_recipe(recipe):
    config = compose(recipe, "features=unigram", "graphs=dep", "gnn=gin", "data=scierc")
    chosen = ({*config["features"].values()}, config["graphs"], config["gnn"]["kind"])
    assert (*chosen, config["data"]["name"]) == ({"unigram"}, ["dep"], "gin", "scierc")


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ("task=both", "Choose from: joint, entities"),
        ("pairs=packed", "Choose from: shared, markers"),
        ("pruning=[h5]", "Choose from: h1, h2, h3, h4"),
        ("pruning=h1", "a list"),
        ("pruning=[h1] graphs=seq", "choose from: h2, h4"),
        ("features=productions", "choose from: entity, unigram, bigram, trigram"),
        ("features.seq=productions classifier=svm", "features of the constituency tree"),
        ("features=productions classifier=svm graphs=dep", "with the syn graph"),
        ("classifier=tree_kernel graphs=dep", "Choose graphs=syn"),
        ("classifier=tree_kernel pruning=[h4]", "choose from: h1, h3"),
        ("classifier=svm pairs=markers", "Choose pairs=shared"),
        ("classifier=tree_kernel classifier.decay=2", "up to 1"),
        ("folds=1", "a whole number from 2"),
        ("folds=100", "there are 33"),
        ("data=ace04", "data.root=PATH"),
        ("features.dep=four", "features.dep=four is not known"),
        ("pairs=markers encoder=embedding", "pairs=shared"),
        ("trainer.max_epochs=0", "a whole number from 1"),
        ("trainer.precision=8", "Choose from: auto, fp32"),
        ("encoder.learning_rate=fast", "a number"),
        ("gnn.width=30", "a multiple of 4"),
        ("attributes.pos=maybe", "true or false"),
        ("data=files", "data.train=PATH"),
        ("syntax=spacy", "syntax.model=PIPELINE"),
        ("data.symmetric=[married] graphs=none", "Choose from: kin_of"),
    ],
)
def test_nonsense_is_refused_with_the_choices(tmp_path, overrides, cause):
    with pytest.raises(ConfigError, match=cause):
        run_training(tmp_path / "run", *overrides.split())
    assert not list(tmp_path.iterdir())


def test_the_run_folder(sample_run):
    folder = sample_run.folder
    scored = {f"{dev}{name}.jsonl" for dev in ("", "dev_") for name in ("gold", "predictions")}
    names = {"config.yaml", "run.json", "metrics.json", "model", "logs", *scored}
    assert {path.name for path in folder.iterdir()} == names
    assert yaml.safe_load((folder / "config.yaml").read_text())["task"] == "joint"
    gold, predicted = (
        relweave.read(SAMPLE / "test.jsonl"),
        relweave.read(folder / "predictions.jsonl"),
    )
    assert [(d.id, d.text, d.meta) for d in predicted] == [(d.id, d.text, d.meta) for d in gold]
    scores = json.loads((folder / "metrics.json").read_text())["test"]
    assert (scores, predicted) == relweave.load(folder).evaluate(gold)
    assert scores["entity"]["f1"] > 40
    assert {"precision", "recall", "f1", "macro_f1", "labels"} < scores["relation"].keys()


def test_the_epoch_that_is_best_on_dev_is_the_one_saved(tmp_path):
    # Dev has the same text with other labels, so learning the training data makes it worse.
    documents = relweave.read(SAMPLE / "dev.jsonl")
    for mention in (mention for document in documents for mention in document.mentions):
        mention.label = "agent"
    files = (
        f"data.train={SAMPLE / 'dev.jsonl'}",
        f"data.dev={save_documents(tmp_path / 'd.jsonl', documents)}",
    )
    longer = ("task=entities", "trainer.max_epochs=25", "trainer.precision=fp32")
    run = run_training(tmp_path / "run", "data=files", *files, *QUICK, *longer)
    scores = [
        epoch["dev"]
        for epoch in json.loads((run.folder / "metrics.json").read_text())["training"]["epochs"]
    ]
    tie = 100 * 3 / run.metrics["dev"]["entity"]["gold"]
    latest = [score for score in scores if score >= max(scores) - tie][-1]
    assert run.metrics["dev"]["entity"]["f1"] == latest > scores[-1]
    assert "test" not in run.metrics


def test_dev_can_be_trained_on_and_test_left_unscored(tmp_path, caplog):
    caplog.set_level("INFO", "relweave")
    run = run_training(tmp_path / "run", *QUICK, "data.train_on_dev=true", "score_test=false")
    assert "33 train, 0 dev" in caplog.text
    assert (list(run.metrics), run.predictions) == (["training"], [])


def test_a_run_is_not_overwritten_unasked(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ConfigError, match="overwrite=true"):
        run_training(tmp_path, *QUICK)
    run_training(tmp_path, *QUICK, "overwrite=true")
    before = (tmp_path / "model/weights.safetensors").read_bytes()
    with pytest.raises(ModelError, match=r"The loss became (nan|inf)"):
        run_training(tmp_path, *QUICK, "overwrite=true", "trainer.learning_rate=1e30")
    assert (tmp_path / "model/weights.safetensors").read_bytes() == before
    assert (tmp_path / "notes.txt").read_text() == "mine"
    with pytest.raises(ConfigError, match="cannot be written"):
        run_training(tmp_path / "notes.txt", *QUICK)


def test_the_task_must_be_annotated(tmp_path):
    (tmp_path / "raw.txt").write_text("Ilka left.")
    with pytest.raises(InputError, match="no mentions, relations or trees"):
        run_training(tmp_path / "run", "data=files", f"data.train={tmp_path / 'raw.txt'}")
    with pytest.raises(InputError, match="Choose from: joint, relations, entities"):
        run_training(tmp_path / "run", "task=syntax")


def test_a_batch_without_a_pair_does_not_stop_training(tmp_path):
    run = run_training(tmp_path / "run", *QUICK, "trainer.batch_size=1")
    assert run.metrics["dev"]["entity"]["f1"] > 0


def test_the_same_seed_gives_the_same_model_in_another_process(tmp_path):
    for name in "12":
        changed = {"PYTHONHASHSEED": name, "RELWEAVE_CACHE": str(tmp_path / "cache")}
        settings = ("encoder=bilstm", "trainer=cpu", "trainer.max_epochs=2", *SMALL)
        run_command(
            "train", f"out={tmp_path / name}", *settings, env=os.environ | changed, check=True
        )
    for file in ("model/model.json", "model/weights.safetensors", "predictions.jsonl"):
        assert (tmp_path / "1" / file).read_bytes() == (tmp_path / "2" / file).read_bytes()
