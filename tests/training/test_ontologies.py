"""Training under an ontology, and from a model whose ontology changes."""

import json
from dataclasses import replace

import pytest

import relweave
from relweave.document import Covers, Document, Relation
from relweave.errors import ConfigError
from relweave.ontology import load_ontology
from relweave.training.adaptation import Adaptation
from relweave.training.corpus import load
from tests.support import SAMPLE, compose, mention_of, run_command, run_training, save_documents

TEXTS = [document.text for document in relweave.read(SAMPLE / "train.jsonl")[:6]]
FROZEN = ("trainer.max_epochs=1", "trainer.learning_rate=0", "encoder.learning_rate=0")


def files(tmp_path, documents):
    data = save_documents(tmp_path / "data.jsonl", documents)
    return ("data=files", f"data.train={data}", f"data.test={data}", "data.dev_share=0")


def related(head, tail, label=None, covers=None):
    text = f"{head[0]} joined {tail[0]}"
    mentions = [mention_of(text, *head), mention_of(text, *tail)]
    relations = [Relation(0, 1, label)] if label else []
    return Document(text, mentions=mentions, relations=relations, covers=covers)


def annotations(model, names=None):
    def name(each):
        return (names or {}).get(each.label, each.label)

    return [
        (
            [(m.start, m.end, name(m)) for m in d.mentions],
            [(r.head, r.tail, name(r)) for r in d.relations],
        )
        for d in model.pipe(TEXTS)
    ]


@pytest.mark.parametrize("classifier", ["gnn", "svm", "tree_kernel"])
def test_no_classifier_predicts_what_the_ontology_forbids(tmp_path, classifier):
    ilka, firm, town = ("Ilka", "agent"), ("Norvane", "organization"), ("Norvane", "location")
    documents = [related(ilka, firm, "member_of"), related(ilka, town, "member_of")] * 2
    settings = ("task=relations", "encoder=embedding", "trainer.max_epochs=30")
    settings += (*files(tmp_path, documents), f"classifier={classifier}")
    free = run_training(tmp_path / "free", *settings)
    bound = run_training(tmp_path / "bound", *settings, "ontology=metamatrix")
    assert [len(each.relations) for each in free.predictions] == [1, 1, 1, 1]
    assert [len(each.relations) for each in bound.predictions] == [1, 0, 1, 0]
    assert bound.metrics["test"]["unrepresentable"] == {"relations that the ontology forbids": 2}


@pytest.mark.parametrize("classifier", ["gnn", "svm"])
def test_a_relation_that_a_corpus_does_not_cover_is_no_negative(tmp_path, classifier):
    pair = ("Ilka", "agent"), ("Norvane", "firm")
    documents = [related(*pair, "member_of")] * 2 + [related(*pair, covers=Covers(None, []))] * 9
    settings = ("task=relations", "encoder=embedding", "graphs=none", f"classifier={classifier}")
    run = run_training(tmp_path / "run", *files(tmp_path, documents), *settings)
    assert all(each.relations for each in run.predictions)
    assert run.metrics["test"]["relation"]["f1"] == 100


def test_init_carries_every_weight_to_renamed_labels(sample_run, tmp_path):
    names = {"agent": "zealot", "location": "area", "leads": "runs"}
    old = relweave.load(sample_run.folder)
    classes = [names.get(label, label) for label in old.extractor.tagger.labels]
    anything = {"head": classes, "tail": classes}
    relations = {names.get(label, label): anything for label in old.extractor.classifier.labels}
    ontology = tmp_path / "mine.yaml"
    ontology.write_text(json.dumps({"classes": classes, "relations": relations, "rename": names}))
    data = files(tmp_path, [related(("Ilka", "zealot"), ("Tarsk", "area"))])
    run = run_training(
        tmp_path / "run", f"init={sample_run.folder}", f"ontology={ontology}", *data, *FROZEN
    )
    assert annotations(relweave.load(run.folder)) == annotations(old, names)
    assert any(relations for _, relations in annotations(old))


def test_init_drops_what_the_ontology_lacks(sample_run, tmp_path):
    (tmp_path / "mine.yaml").write_text("extends: metamatrix\ndrop: [time, leads]")
    data = files(tmp_path, [related(("Ilka", "agent"), ("Tarsk", "location"))])
    settings = (f"init={sample_run.folder}", f"ontology={tmp_path / 'mine.yaml'}", *data, *FROZEN)
    model = relweave.load(run_training(tmp_path / "run", *settings).folder)
    labels = {each[2] for sides in annotations(model) for side in sides for each in side}
    assert {"agent", "member_of"} < labels < {*load_ontology().classes, *load_ontology().relations}
    assert labels.isdisjoint({"time", "leads"})


def test_a_new_class_is_learnt_from_documents_that_mark_nothing_else(sample_run, tmp_path):
    documents = relweave.read(SAMPLE / "train.jsonl")
    marked = [
        replace(
            each,
            mentions=[replace(m, label="body") for m in each.mentions if m.label == "organization"],
            relations=[],
        )
        for each in documents
    ]
    settings = (f"init={sample_run.folder}", *files(tmp_path, marked), "trainer.max_epochs=4")
    run = run_training(tmp_path / "run", *settings)
    assert [*run.metrics["test"]["entity"]["labels"]] == ["body"]
    assert run.metrics["test"]["entity"]["f1"] > 70
    assert "relation" not in run.metrics["test"]
    before, after = (
        relweave.load(each.folder).evaluate(documents, given_mentions=False)[0]
        for each in (sample_run, run)
    )
    for part, label in (("entity", "agent"), ("entity", "location"), ("relation", "kin_of")):
        assert after[part]["labels"][label]["f1"] > before[part]["labels"][label]["f1"] - 10


def test_what_the_old_model_fills_in_and_what_stays_open(sample_run, tmp_path):
    first, second = relweave.read(SAMPLE / "train.jsonl")[:2]
    for document, label in ((first, "PERSON"), (second, "drug")):
        document.mentions = [
            replace(m, label=label) for m in document.mentions if m.label == "agent"
        ]
        document.relations, document.covers = [], Covers([label], ["member_of"])
    settings = (f"init={sample_run.folder}", "task=joint", *files(tmp_path, [first, second]))
    config, corpus, ontology = load(compose(*settings))
    task = Adaptation(config, ontology)
    task.prepare(corpus.train, [], [])
    completed, _ = task._completed(corpus.train)
    assert {"PERSON", "organization"} <= {mention.label for mention in completed.mentions}
    assert "member_of" in {relation.label for relation in completed.relations}
    assert completed.covers.mention("organization", True)
    assert not completed.covers.mention("drug", True)


def test_a_new_label_is_not_taken_for_that_of_a_known_corpus(tmp_path):
    data = files(tmp_path, [related(("Ilka", "DISEASE"), ("Tarsk", "DISEASE"))])
    _, corpus, _ = load(compose("init=default", *data))
    assert corpus.train[0].covers == Covers(["DISEASE"], [])


@pytest.mark.usefixtures("public_data")
def test_re3d_trains_under_the_metamatrix(tmp_path):
    quick = ("encoder=embedding", "graphs=none", "trainer.max_epochs=3", "score_test=false")
    run = run_training(tmp_path / "run", "data=re3d", "ontology=metamatrix", *quick)
    assert run.metrics["dev"]["entity"]["labels"]["location"]["f1"] > 10


def test_init_refuses_what_it_cannot_honour(sample_run, tmp_path):
    result = run_command("train", f"init={sample_run.folder}", "gnn=gat", cwd=tmp_path)
    assert result.returncode == 1
    assert "brings its own gnn" in result.stderr
    sparse = run_training(tmp_path / "sparse", "tagger=crfsuite", "task=entities")
    with pytest.raises(ConfigError, match="needs a neural model"):
        run_training(tmp_path / "run", f"init={sparse.folder}")
