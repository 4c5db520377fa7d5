import pytest
from hypothesis import given

from relweave import Document, Mention, weave
from tests.network.marked import corpora, counts, marked, ties


def merged(*texts, **options):
    return counts(weave(map(marked, texts), **options))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("[A Prime Minister Ilka Voss], [A Ilka Voss's], [A Dr. Voss], [A Ilka]", "Ilka Voss"),
        ("[A Voss], [A US Secretary of State Ilka Voss]", "Ilka Voss"),
        ("[A Ilka M. Voss], [A Ilka Voss], [A Ilka Voss], [A Voss]", "Ilka Voss"),
        ("[A Zoe Pena], [A ZOE PENA], [A Zo\u00eb Pe\u00f1a]", "Zo\u00eb Pe\u00f1a"),
        ("[A Van Dorn], [A Van Dorn], [A Leon van Dorn]", "Leon van Dorn"),
        ("[A Stephen King], [A King]", "Stephen King"),
        ("[A Otto van der Meer Jr.], [A Meer]", "Otto van der Meer Jr."),
        ("[O Norvane\u2019s], [O Norvane\u2019s], [O Norvane], [O the Norvane Ltd.]", "Norvane"),
        ("[O THB] and [O the Tarsk Harbour\nBoard]", "Tarsk Harbour Board"),
        ("[O Federal Security Service] ([O FSB]), [O F.S.B.]", "Federal Security Service"),
        ("[O DoJ], [O Department of Justice]", "Department of Justice"),
        ("[L U.S.], [L US], [L United States]", "United States"),
        ("[r The lorries], [r a lorry], [r a lorry], [r a lorry], [r 30 lorries]", "lorry"),
        ("[a a woman], [a two women]", "woman (1)"),
    ],
)
def test_spellings_of_one_entity_merge(text, name):
    assert merged(text) == {name: text.count("[")}


@pytest.mark.parametrize(
    "text",
    [
        "[A Velm] of [L Velm]",
        "[A Ilka Voss], [A Bram Voss] and [A Voss]",
        "[A Bram Voss] and [A Bram Voss Jr]",
        "[A Ilka and Bram Voss], [A Bram Voss]",
        "[A Bram Voss], [A Mr Voss] and [A Mrs Voss]",
        "[O Tarsk Harbour Board], [O Tarsk Housing Bureau] and [O THB]",
        "[O Tarsk Harbour Board] and [L THB]",
        "[L New Tarsk] ([L UK])",
        "[O Velm Rovers] and [O Rovers]",
        "[r a plan], [r planes], [r the arm], [r arms], [r 3 million], [r 4 million]",
        "[a his son] and [a her son]",
        "[t two days] and [t three days]",
        "[O Nor\x07vane], [O Norvane], [O Nor\x0cvane], [O Nor vane], [O Nor\u2407vane]",
    ],
)
def test_different_entities_stay_apart(text):
    assert list(merged(text).values()) == [1] * text.count("[")


def test_a_short_name_means_what_its_own_document_says():
    found = merged("[A Ilka Voss], [A Voss]", "[A Voss], [A Bram Voss]", "[A Voss]", "[A Voss]")
    assert found == {"Ilka Voss": 2, "Bram Voss": 2, "Voss (3)": 1, "Voss (4)": 1}


def test_across_documents_a_surname_or_acronym_merges_but_no_first_name():
    texts = ("[A Ilka Voss], [O Tarsk Harbour Board], [O Awami Party]", "[A Voss] [O THB] [O AP]")
    assert merged(*texts, "[A Ilka]") == {
        "Ilka Voss": 2,
        "Tarsk Harbour Board": 2,
        "Awami Party": 1,
        "AP": 1,
        "Ilka (3)": 1,
    }


def test_unnamed_actors_belong_to_their_document_and_concepts_do_not():
    texts = ("[o The company] has [r oil]. [o the company]", "[o the company] sells [r oil]")
    assert merged(*texts) == {"company (1)": 2, "oil": 2, "company (2)": 1}
    assert merged(*texts, local=()) == {"company": 3, "oil": 2}


def test_documents_with_one_id_are_still_two():
    network = weave([marked("[o the firm]", id="a"), marked("[o the firm]", id="a")])
    assert counts(network) == {"firm (a)": 1, "firm (a #2)": 1}


def test_pronouns_are_no_nodes_and_their_ties_are_counted():
    text = "[a She] left [O WHO] for the [L US], [a who] told [A us]"
    network = weave([marked(text, (0, "member_of", 1), (1, "located_in", 2))])
    assert ties(network) == {("WHO", "located_in", "US"): 1}
    assert network.left_out == {"pronouns": 3, "ties with a pronoun": 1}


def test_another_corpus_s_labels_merge_without_saying_what_is_named():
    spans = [(0, 9, "PER"), (11, 15, "PER"), (17, 25, "ORG")]
    documents = [
        Document("Ilka Voss, Voss, the firm", n, {}, [Mention(*s) for s in spans]) for n in "ab"
    ]
    assert counts(weave(documents)) == {"Ilka Voss": 4, "firm (a)": 1, "firm (b)": 1}


@given(corpora())
def test_every_mention_is_in_one_node_or_counted_whatever_the_order(documents):
    def groups(network):
        return {frozenset((m.source.name, m.start) for m in n.mentions) for n in network.nodes}

    network = weave(documents)
    mentions = sum(len(document.mentions) for document in documents)
    assert sum(counts(network).values()) + network.left_out["pronouns"] == mentions
    assert groups(network) == groups(weave(reversed(documents)))
