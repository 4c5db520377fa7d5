"""The model that comes with the package."""

import pytest

import relweave
from relweave import store
from relweave.corpora.named import load_corpus
from relweave.ontology import load_ontology
from tests.support import CHECKOUT, compose

EXAMPLE = (
    "Jan Pronk, the Special Representative of Secretary-General Kofi Annan to Sudan, today called "
    "for the immediate return of the vehicles to World Food Programme (WFP) and NGOs."
)


@pytest.fixture(scope="module")
def model():
    return relweave.load()


def test_it_finds_the_entities_of_diesner_and_carleys_example(model):
    document = model(EXAMPLE)
    assert {(document.quote(mention), mention.label) for mention in document.mentions} >= {
        ("Jan Pronk", "agent"),
        ("Kofi Annan", "agent"),
        ("Sudan", "location"),
        ("the vehicles", "resource"),
        ("World Food Programme", "organization"),
        ("NGOs", "organization"),
    }


@pytest.mark.parametrize(
    ("text", "triples"),
    [
        ("Ilka Voss joined Norvane.", [("Ilka Voss", "member_of", "Norvane")]),
        ("Ilka Voss never joined Norvane.", []),
        ("Maria Lopez is the sister of Juan Lopez.", [("Maria Lopez", "kin_of", "Juan Lopez")]),
        ("Maria Lopez is not related to Juan Lopez.", []),
        ("Peter Lang denied that he works for Gazprom.", []),
    ],
)
def test_it_keeps_quiet_on_a_denied_tie(model, text, triples):
    assert model(text).triples() == triples


def test_it_is_small_and_is_what_its_recipe_says(model):
    assert sum(file.stat().st_size for file in store.SHIPPED.iterdir()) < 15_000_000
    recipe, spec = compose("experiment=shipped"), store.read_spec(store.SHIPPED)
    assert recipe["classifier"].items() <= spec["classifier"].items()
    assert recipe["encoder"].items() - spec["encoder"].items() == {("learning_rate", 1.5e-3)}
    assert model.extractor.ontology == load_ontology()


@pytest.mark.usefixtures("public_data")
def test_its_corpus_holds_nothing_that_it_is_tested_on(model):
    news, re3d = load_corpus("news"), load_corpus("re3d")
    held_out = news.dev + news.test + re3d.dev + re3d.test + load_corpus("redocred").test
    assert {each.id for each in news.train}.isdisjoint(each.id for each in held_out)
    assert not any("Pronk" in each.text for each in news.train)
    assert model.evaluate(news.dev[:5])[0]["entity"]["f1"] > 85


def test_the_readmes_articles_become_a_network(model):
    network = relweave.weave(model.pipe(relweave.read(CHECKOUT / "examples/articles")))
    assert {"leads", "member_of", "located_in"} <= {edge.relation for edge in network.edges}
