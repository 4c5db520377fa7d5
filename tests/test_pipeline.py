import itertools
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import relweave
from relweave.document import Document, Mention, Relation
from relweave.errors import InputError, ModelError
from tests.support import SAMPLE, mention_of


@pytest.fixture(scope="module")
def model(sample_run):
    return relweave.load(sample_run.folder, precision="fp32")


@pytest.fixture(scope="module")
def known():
    return relweave.read(SAMPLE / "train.jsonl")


def test_raw_text_gets_scored_mentions_and_relations(model, known):
    found = list(model.pipe(document.text for document in known))
    assert [document.text for document in found] == [document.text for document in known]
    wanted = {triple for document in known for triple in document.triples()}
    assert len(wanted & {t for document in found for t in document.triples()}) > len(wanted) / 2
    assert all(0 < each.score <= 1 for d in found for each in d.mentions + d.relations)
    named = {(d.id, m.start, m.end): m.named for d in known for m in d.mentions}
    agreed = [
        named.get((gold.id, m.start, m.end), m.named) == m.named
        for gold, document in zip(known, found, strict=True)
        for m in document.mentions
    ]
    assert sum(agreed) > 0.9 * len(agreed)


def test_gold_annotations_have_no_influence_and_are_not_changed(model, known):
    before = deepcopy(known[0])
    from_document, from_text = model(known[0]), model(known[0].text)
    assert (from_document.mentions, from_document.relations) == (
        from_text.mentions,
        from_text.relations,
    )
    assert (from_document.id, from_document.meta, known[0]) == (before.id, before.meta, before)


def test_empty_texts_keep_their_places(model, known):
    texts = [known[0].text, "", "\t", known[1].text]
    results = list(model.pipe(texts))
    assert [result.text for result in results] == texts
    assert [bool(result.mentions) for result in results] == [True, False, False, True]


def test_pipe_is_lazy(model):
    assert next(model.pipe(itertools.repeat("It rained. " * 100))).text.startswith("It rained.")


def test_the_end_of_a_very_long_sentence_is_read(model, known):
    name = next(known[0].quote(m) for m in known[0].mentions if m.named and m.label == "agent")
    text = "and then it was said that " * 150 + f"{name} joined Norvane Ltd"
    document = model(text)
    assert len(document.sentences) == 1
    assert text.index(name) in [mention.start for mention in document.mentions]


def test_far_apart_arguments_are_classified(model, monkeypatch):
    text = "Ilka Voss " + ", " * 600 + "runs Norvane"
    mentions = [mention_of(text, "Norvane", "organization"), mention_of(text, "Ilka Voss")]
    bias = model.extractor.classifier.head[-1].bias
    monkeypatch.setattr(bias, "data", bias.index_fill(0, bias.new_zeros(1).long(), -1e4))
    document = model(Document(text, mentions=mentions), given_mentions=True)
    assert (document.mentions, len(document.relations)) == (mentions, 1)


def test_skipped_pairs_are_counted_and_their_gold_is_a_miss(model, caplog):
    mentions = [Mention(5 * index, 5 * index + 4, "agent") for index in range(70)]
    gold = Document("Ilka " * 70, mentions=mentions, relations=[Relation(0, 69, "kin_of")])
    metrics, _ = model.evaluate([gold], given_mentions=True)
    assert "820 far-apart pairs were not classified" in caplog.text
    assert metrics["unrepresentable"] == {"relations too far apart in a crowded sentence": 1}
    assert (metrics["relation"]["gold"], metrics["relation"]["recall"]) == (1, 0)


def test_gold_out_of_reach_is_counted_and_scored_as_missed(model):
    text = "Tarsk Harbour Board hired Ilka and Bram. The proVelm camp left."
    quotes = ["Tarsk Harbour Board", "Tarsk", "Ilka", "Bram", "Velm"]
    mentions = [*(mention_of(text, quote) for quote in quotes), mention_of(text, "camp", "tent")]
    ties = [(0, 1), (2, 4), (2, 2), (2, 3), (3, 2)]
    relations = [*(Relation(*tie, "kin_of") for tie in ties), Relation(0, 2, "hired")]
    metrics, _ = model.evaluate([Document(text, mentions=mentions, relations=relations)])
    assert (metrics["entity"]["gold"], metrics["relation"]["gold"]) == (6, 6)
    assert metrics["unrepresentable"] == {
        "mentions that cross, repeat or lie too deep in another": 1,
        "mentions that start or end inside a token": 1,
        "mentions with a label not seen in training": 1,
        "relations across sentences": 1,
        "relations of a mention to itself": 1,
        "relations on a pair that has another": 1,
        "relations with such a mention": 1,
        "relations with a label not seen in training": 1,
    }


@settings(max_examples=25)
@given(st.lists(st.text(max_size=12) | st.sampled_from(["the port", "\ud800", "\u200b", "Tarsk."])))
def test_any_text_gives_a_valid_document(model, parts):
    document = model(" ".join(parts))
    document.check()
    assert document.text == " ".join(parts)


def test_misuse_is_explained(model):
    with pytest.raises(InputError, match="call the model"):
        model.pipe("One text.")
    with pytest.raises(InputError, match="Expected a str or a Document, found None"):
        list(model.pipe([None]))
    with pytest.raises(InputError, match="documents that have them"):
        model("Raw text.", given_mentions=True)
    with pytest.raises(InputError, match="document d1: mention 0"):
        model(Document("a", "d1", mentions=[Mention(0, 9, "agent")]))
    with pytest.raises(ModelError, match="no model folder"):
        relweave.load("/no/such/folder")
