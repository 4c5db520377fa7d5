import copy
from itertools import combinations
from pathlib import Path

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from relweave import Document, Mention, Relation, RelweaveError, load, weave
from relweave.corpora.table import Layout
from relweave.network import centrality
from relweave.network.sources import CONTEXT
from tests.network.marked import counts, marked, news, ties


def test_edges_have_weight_score_network_and_evidence():
    documents = news()
    network = weave(iter(documents))
    assert documents == news()
    assert ties(network) == {
        ("Ilka Voss", "leads", "Norvane"): 2,
        ("Ilka Voss", "member_of", "Norvane"): 1,
        ("Ilka Voss", "located_in", "Tarsk"): 1,
        ("Bram Okoro", "communicates_with", "Ilka Voss"): 2,
        ("trucks", "located_in", "Tarsk"): 1,
        ("Bram Okoro", "member_of", "Velmark"): 1,
    }
    edge = next(edge for edge in network.edges if edge.symmetric)
    assert (edge.score, edge.network, network.edges[-1].score) == (0.8, "social", None)
    first = edge.evidence[0]
    assert (first.source.name, first.head.text, first.tail[1:]) == ("one", "Bram Okoro", (35, 39))
    assert first.sentence == "In Tarsk, Voss met Bram Okoro."
    graph = network.to_networkx()
    assert graph["Ilka Voss"]["Norvane"]["leads"]["weight"] == 2
    assert graph.nodes["Ilka Voss"].items() >= {"class": "agent", "count": 3}.items()


def test_a_tie_marked_both_ways_counts_once_and_one_with_itself_is_counted_out():
    relations = [(0, "kin_of", 1), (1, "kin_of", 0), (0, "opposes", 1), (1, "opposes", 0)]
    network = weave([marked("[A Ada Quill], [A Bo], [A Quill]", *relations, (0, "kin_of", 2))])
    assert list(ties(network).values()) == [1, 1, 1]
    assert network.left_out == {"ties of a node with itself": 1}


def test_any_labels_are_taken_and_the_ontology_says_which_are_symmetric(tmp_path):
    mentions = [Mention(0, 3, "Gene"), Mention(10, 13, "Drug")]
    documents = [Document("Abc binds Xyz", None, {}, mentions, [Relation(0, 1, "binds")])]
    (edge,) = weave(documents).edges
    assert (edge.network, edge.symmetric) == ("Drug x Gene", False)
    (tmp_path / "o.yaml").write_text(
        "format: 1\nclasses: [Gene, Drug]\nnetworks: {target: [Gene, Drug]}\n"
        "relations: {binds: {head: Gene, tail: Drug, symmetric: true}}"
    )
    (edge,) = weave(documents, ontology=tmp_path / "o.yaml").edges
    assert (edge.network, edge.symmetric) == ("target", True)


def test_a_model_brings_its_ontology_unless_one_is_given():
    mentions = [Mention(0, 3, "agent"), Mention(10, 13, "firm")]
    documents = [Document("Abc leads Xyz", None, {}, mentions, [Relation(0, 1, "leads")])]
    model = load(Path(__file__).parents[1] / "stored/format-1/gnn")
    assert weave(documents, model=model).edges[0].network == "work"
    assert weave(documents, model=model, ontology="metamatrix").edges[0].network != "work"


def test_evidence_is_the_whole_sentence_and_marks_what_an_overlong_one_leaves_out():
    text = 'It rained. "Dr. [A J. Voss] of the U.S. Navy met Mr. [A Bo]." He left.'
    (edge,) = weave([marked(text, (0, "met", 1))]).edges
    assert edge.evidence[0].sentence == '"Dr. J. Voss of the U.S. Navy met Mr. Bo."'
    far = " and" * 1000
    (edge,) = weave([marked(f"{far} [A Voss]{far} [A Bo]{far}", (0, "met", 1))]).edges
    sentence = edge.evidence[0].sentence
    assert (sentence.count("\u2026"), "Voss" in sentence, "Bo" in sentence) == (3, True, True)
    assert len(sentence) < 5 * CONTEXT


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        ("sentence", {"AlBo": 1}),
        ("paragraph", {"AlBo": 1, "AlCy": 1, "BoCy": 1}),
        (2, {"AlBo": 2, "AlCy": 1}),
    ],
)
def test_co_occurrence_is_kept_apart_from_relations(scope, expected):
    text = "[A Al] met [A Bo] and [A Al]. Then [A Cy] left.\n\n[A Di] came."
    found = ties(weave([marked(text, (0, "met", 1))], co_occurrence=scope))
    assert found.pop(("Al", "met", "Bo")) == 1
    assert found == {(pair[:2], "co_occurs", pair[2:]): n for pair, n in expected.items()}


@given(st.lists(st.sampled_from(["Al", "Bo", "Cy", "and"]), max_size=15), st.integers(1, 5))
def test_a_window_counts_the_pairs_that_counting_by_hand_gives(words, window):
    text = " ".join(word if word == "and" else f"[A {word}]" for word in words)
    expected = {}
    for (i, one), (j, other) in combinations(enumerate(words), 2):
        if j - i <= window and one != other and "and" not in (one, other):
            key = (min(one, other), "co_occurs", max(one, other))
            expected[key] = expected.get(key, 0) + 1
    assert ties(weave([marked(text)], co_occurrence=window)) == expected


def test_a_paragraph_with_too_many_entities_is_refused():
    text = " ".join(f"[L Town{number}]" for number in range(1001))
    with pytest.raises(RelweaveError, match=r"1001 entities in one paragraph.*window"):
        weave([marked(text)], co_occurrence="paragraph")


def test_filters():
    network = weave(news())
    assert set(counts(network.filter(classes=["agent", "task"]))) == {"Ilka Voss", "Bram Okoro"}
    assert set(counts(network.filter(named=False))) == {"company (two)", "trucks"}
    strong = network.filter(min_score=0.7, min_weight=2, isolates=False)
    assert ties(strong) == {("Bram Okoro", "communicates_with", "Ilka Voss"): 2}
    assert strong.left_out["nodes that the filters removed"] == len(network.nodes) - 2
    sure = network.filter(relations=["leads", "member_of"], min_score=0.7)
    assert list(ties(sure).values()) == [1, 1]
    assert ties(network)["Ilka Voss", "leads", "Norvane"] == 2
    with pytest.raises(RelweaveError, match=r"agnet is not known.*agent"):
        network.filter(classes=["agnet"])


@pytest.mark.parametrize(
    ("unit", "periods"),
    [("month", ["2020-01", "2020-04"]), ("quarter", ["2020-Q1", "2020-Q2"]), ("year", ["2020"])],
)
def test_slices_divide_the_weights(unit, periods):
    network = weave(news())
    slices = network.sliced(unit).slices()
    assert list(slices) == [*periods, "undated"]
    for tie, weight in ties(network).items():
        assert sum(ties(part).get(tie, 0) for part in slices.values()) == weight


def test_dates_come_from_meta_other_keys_or_the_file_s_name(caplog):
    documents = [
        marked("a", date="03/02/2020"),
        Document("b", extra={"Date": "March 2020"}),
        Document("c", "news/2020-05-06-strike.txt"),
        marked("d", date="soon"),
    ]
    with pytest.raises(RelweaveError, match=r"document 1: 03/02/2020.*--date-order"):
        weave(copy.deepcopy(documents))
    network = weave(documents, layout=Layout(date_order="mdy"))
    assert [s.date for s in network.sources] == ["2020-03-02", "2020-03", "2020-05-06", None]
    assert "'soon'" in caplog.text
    with pytest.raises(RelweaveError, match="No document has a date"):
        weave([marked("a")]).sliced("year")


@pytest.mark.parametrize("given", ["Some text.", Document("ab", mentions=[Mention(0, 9, "x")])])
def test_what_is_not_a_sound_document_is_refused(given):
    with pytest.raises(RelweaveError):
        weave([given])


def network_of(pairs):
    return weave(marked(f"[L N{a}] [L N{b}]", (0, "near", 1)) for a, b in pairs)


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=25))
def test_centrality_agrees_with_networkx(pairs):
    network = network_of(pairs).filter(isolates=False)
    graph = network.to_networkx()
    found = centrality.centrality(network.edges)
    assert {n.id: degree for n, degree in found.degree.items()} == dict(
        graph.degree(weight="weight")
    )
    expected = networkx.betweenness_centrality(networkx.Graph(graph))
    assert {node.id: share for node, share in found.betweenness.items()} == pytest.approx(expected)


def test_betweenness_of_a_large_network_is_an_estimate_that_says_so(monkeypatch):
    monkeypatch.setattr(centrality, "STEPS", 1)
    network = network_of((0, leaf) for leaf in range(1, 500))
    found = centrality.centrality(network.edges)
    assert found.sample == 50
    assert found.betweenness[network.nodes[0]] == pytest.approx(1, abs=0.03)
