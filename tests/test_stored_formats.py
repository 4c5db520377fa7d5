"""What earlier versions stored must keep opening. A new format gets a new fixture."""

from pathlib import Path

import pytest

import relweave
from relweave.ontology import load_ontology

FORMAT_1 = Path(__file__).parent / "stored/format-1"


@pytest.mark.parametrize("name", ["gnn", "sparse"])
def test_a_model_of_format_1_predicts_as_it_did(name):
    model = relweave.load(FORMAT_1 / name, device="cpu", precision="fp32")
    stored = relweave.read(FORMAT_1 / f"{name}.jsonl")  # With their parses.
    assert all(sentence.syntax.has_tree for each in stored for sentence in each.sentences)
    assert any(each.relations for each in stored)
    for before, now in zip(stored, model.pipe(stored), strict=True):
        assert now.triples() == before.triples()
        for old, new in zip(
            before.mentions + before.relations, now.mentions + now.relations, strict=True
        ):
            assert new.score == pytest.approx(old.score, abs=1e-3)
            new.score = old.score
        assert now == before


def test_an_ontology_of_format_1_opens():
    ontology = load_ontology(FORMAT_1 / "ontology.yaml")
    assert ontology == relweave.load(FORMAT_1 / "gnn").extractor.ontology
    assert (ontology.symmetric, ontology.network("firm", "agent")) == (["meets"], "work")
    assert ontology.mappings["mine"].mentions == {
        "PER": ["agent"],
        "X": [],
        "GPE": ["location", "firm"],
    }
