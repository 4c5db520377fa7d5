import numpy as np
import pytest
from typer.testing import CliRunner

import relweave
from relweave.cli.app import app
from relweave.corpora.semeval import from_markup
from relweave.relations.instances import Instances
from relweave.relations.sparse.explanation import explain
from tests.support import SAMPLE, run_training

SETTING = ("task=relations", "features=productions", "pruning=[h1,h4,path]")


@pytest.fixture(scope="module")
def svm(tmp_path_factory):
    return run_training(tmp_path_factory.mktemp("svm") / "run", "classifier=svm", *SETTING)


def explained(*arguments):
    return CliRunner().invoke(app, ["explain", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize("kind", ["maxent", "svm", "tree_kernel"])
def test_each_learns_the_sample_without_an_encoder(tmp_path, kind):
    run = run_training(tmp_path / "run", f"classifier={kind}", "task=relations", "pruning=[h1]")
    assert run.metrics["dev"]["relation"]["f1"] > 40
    assert not (run.folder / "model/encoder").exists()
    assert all(0 < each.score <= 1 for document in run.predictions for each in document.relations)


def test_a_lower_nil_bias_finds_more(svm, tmp_path):
    eager = run_training(tmp_path / "run", "classifier=svm", *SETTING, "classifier.nil_bias=-1")
    assert (
        eager.metrics["dev"]["relation"]["predicted"] > svm.metrics["dev"]["relation"]["predicted"]
    )


def test_the_reasons_of_a_prediction_are_the_terms_of_its_margin(svm):
    model = relweave.load(svm.folder)
    classifier = model.extractor.classifier
    document = relweave.read(SAMPLE / "dev.jsonl")[0]
    example = next(e for e in model.segmenter(document, annotated=True) if e.relations)
    (example.syntax,) = model.syntax([example])
    values = classifier.values(classifier.matrices(Instances.of([example]))).toarray()
    margins = values @ classifier.weights.numpy() + classifier.biases.numpy()
    for row, found in enumerate(explain(classifier, example, top=10**6)):
        assert [found.best, found.rival] == np.argsort(-margins[row])[:2].tolist()
        terms = (
            values[row]
            * (classifier.weights[:, found.best] - classifier.weights[:, found.rival]).numpy()
        )
        assert [reason.weight for reason in found.reasons] == pytest.approx(
            sorted(terms[terms > 0])[::-1]
        )


def test_explain_shows_a_relations_strongest_features(svm):
    lines = explained("--model", svm.folder, "--relation", "kin_of", "--top", 4).stdout.splitlines()
    assert lines[0] == "kin_of(arg1, arg2)"
    weights = [float(line.split()[0]) for line in lines[1:5]]
    assert weights == sorted(weights, reverse=True)
    assert "entity_type=agent/1 & entity_type=agent/2" in "\n".join(lines[1:5])


def test_explain_shows_why_a_marked_pair_got_its_class(svm):
    text = "<e1>Norvane</e1> is based in <e2>Tarsk</e2>."
    assert "--types" in explained(text, "--model", svm.folder).stderr
    output = explained(text, "--model", svm.folder, "--types", "organization,location").stdout
    assert output.startswith("arg1 = Norvane, arg2 = Tarsk\n")
    document = from_markup(text)
    document.mentions[0].label, document.mentions[1].label = "organization", "location"
    found = relweave.load(svm.folder)(document).relations
    best = f"{found[0].label}(arg1, arg2), score {found[0].score:.2f}" if found else "no relation"
    assert output.splitlines()[1].startswith(best)
    assert "located_in(arg1, arg2)" in output.splitlines()[1]


def test_explain_reads_plain_text_with_a_tagger_and_refuses_a_gnn(tmp_path, sample_run):
    run = run_training(
        tmp_path / "run", "classifier=maxent", "encoder=embedding", "trainer.max_epochs=6"
    )
    text = relweave.read(SAMPLE / "train.jsonl")[0].text
    found = relweave.load(run.folder)(text).relations
    assert explained(text, "--model", run.folder).stdout.count("arg1 = ") == len(found) > 0
    assert "classifier=maxent or svm" in explained("--model", sample_run.folder).stderr
