import json

import pytest

import relweave
from relweave.document import Relation
from relweave.scoring.extraction import score_extraction
from relweave.training.folds import make_folds
from tests.corpora.test_ace import write_ace_corpus
from tests.support import SAMPLE, SMALL, run_training, save_documents


def test_each_document_is_held_out_once_and_never_trained_on_then():
    splits = make_folds(23, 5)
    assert sorted(index for split in splits for index in split.held) == list(range(23))
    assert {len(split.held) for split in splits} == {4, 5}
    assert all(sorted(split.train + split.held) == list(range(23)) for split in splits)


@pytest.mark.parametrize(
    "model",
    [
        ("classifier=svm", "task=relations"),
        ("classifier=tree_kernel", "task=relations"),
        ("encoder=embedding", "graphs=seq", "trainer.max_epochs=4", *SMALL),
    ],
)
def test_a_run_scores_the_pooled_folds_of_train_and_dev(tmp_path, model):
    run = run_training(tmp_path / "run", "folds=3", *model)
    gold = relweave.read(SAMPLE / "train.jsonl") + relweave.read(SAMPLE / "dev.jsonl")
    predicted = relweave.read(run.folder / "predictions.jsonl")
    assert [each.id for each in predicted] == [each.id for each in gold]
    metrics = json.loads((run.folder / "metrics.json").read_text())
    scores = metrics["test"]["relation"]
    assert scores == score_extraction(gold, predicted, task="relations")["relation"]
    assert scores["f1"] > 0
    assert (
        sum(fold["relation"]["gold"] for fold in metrics["cross_validation"]["folds"])
        == scores["gold"]
    )
    assert relweave.load(run.folder).evaluate(gold)[0]["relation"]["f1"] > scores["f1"]


def test_what_only_one_document_has_cannot_be_learnt(tmp_path):
    documents = relweave.read(SAMPLE / "dev.jsonl")
    for each in documents:
        each.relations = [Relation(r.head, r.tail, each.id) for r in each.relations]
    data = save_documents(tmp_path / "data.jsonl", documents)
    settings = ("classifier=svm", "classifier.least_count=1", "task=relations", "folds=5")
    run = run_training(tmp_path / "run", "data=files", f"data.train={data}", *settings)
    assert run.metrics["test"]["relation"]["f1"] == 0
    assert relweave.load(run.folder).evaluate(documents)[0]["relation"]["f1"] > 90


@pytest.mark.parametrize(("year", "spans"), [(2004, "heads"), (2005, "extents")])
def test_the_papers_recipe_runs_on_files_in_aces_format(tmp_path, year, spans):
    root = write_ace_corpus(tmp_path / "ace", year, documents=10)
    data = (f"data=ace{year % 100:02}", f"data.root={root}", f"data.spans={spans}")
    run = run_training(tmp_path / "run", "experiment=jiang_zhai", *data)
    assert (run.metrics["test"]["relation"]["gold"], run.metrics["test"]["relation"]["f1"]) == (
        20,
        100,
    )
    assert [each.id for each in relweave.read(root)] == [each.id for each in run.predictions]
    assert relweave.load(run.folder).extractor.classifier.attributes.values["subtype"]
