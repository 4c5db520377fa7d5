import pytest
from hypothesis import given
from hypothesis import strategies as st

from relweave import RelweaveError, weave
from relweave.network.lists import read_delete_list, read_thesaurus
from relweave.network.thesaurus import Entry, Thesaurus
from tests.network.marked import CLASSES, corpora, counts, marked, ties

ROWS = [("I. Voss", "Ilka Voss", "agent"), ("Voss, Ilka", "Ilka Voss", "agent")]


@pytest.fixture
def saved(tmp_path):
    def save(text, name="list.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        'term,concept,class\nI. Voss,Ilka Voss,agent\n"Voss, Ilka",Ilka Voss,agent\n',
        'I. Voss, Ilka Voss, agent\r\n\r\n"Voss, Ilka", Ilka Voss, Agent\r\n,,\r\n',
        "I. Voss;Ilka Voss;agent\nVoss, Ilka;Ilka Voss;agent",
        "\ufeffsep=;\nOur terms;;\n\nCLASS ;Term;Concept\nagent;I. Voss;Ilka Voss\n"
        "agent;Voss, Ilka;Ilka Voss",
        "frequency\tconceptFrom\tconceptTo\tmetaOntology\tmetaName\r3\tI._Voss\tIlka_Voss\tAgent\r"
        "1\tVoss, Ilka\tIlka_Voss\tagent\tspecific",
    ],
)
def test_a_thesaurus_is_read_as_it_was_saved(saved, text):
    entries = read_thesaurus([saved(text)], ["agent"]).entries
    assert [entry[:3] for entry in entries] == ROWS


def test_automap_s_two_files_make_one_thesaurus(saved):
    general = saved("harbour board,tarsk_port\nthe port authority,tarsk_port\n", "general.csv")
    meta = saved("tarsk_port,Organization\nwheat,resource\n", "meta.csv")
    thesaurus = read_thesaurus([general, meta], CLASSES.values())
    network = weave(
        [marked("The [L Harbour Board], or the port authority, has wheat.")], thesaurus=thesaurus
    )
    found = [(node.id, node.cls, node.count) for node in network.nodes]
    assert found == [("tarsk port", "organization", 2), ("wheat", "resource", 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("term,concept\nVoss,Ilka\nVoss,Bram", r"line 3.*'Bram' here, but 'Ilka' at .*line 2"),
        ("term,concept,class\nVoss, Ilka,Ilka Voss,agent", "line 2: 4 cells under a header of 3"),
        ('term,concept\n"Voss,Ilka\nBo,Bo', "line 2: the quotation marks"),
        ("a,b\nVoss\n", r"line 2 has \['Voss'\]"),
        ("agent,Ilka Voss,Voss", "the classes come first"),
        ("term,class\n,agent", "line 2 has no term"),
    ],
)
def test_a_faulty_thesaurus_names_its_line(saved, text, message):
    with pytest.raises(RelweaveError, match=message):
        read_thesaurus([saved(text)], ["agent"])


@given(st.text('ab,;"\t\n\r _') | st.text())
def test_any_file_gives_a_thesaurus_or_a_message(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    for content in (text, f"term,concept,class\n{text}"):
        path.write_bytes(content.encode())
        try:
            weave([marked("[A a] b, ab")], thesaurus=path, delete=read_delete_list(path))
        except RelweaveError as error:
            print(error)


def with_entries(texts, *entries, **options):
    documents = [marked(text) if isinstance(text, str) else text for text in texts]
    return weave(documents, thesaurus=Thesaurus(Entry(*entry) for entry in entries), **options)


def test_it_overrides_merges_and_classes():
    text = "[A Ilka Voss], [A Voss], [L Norvane], [a the rebels]"
    entries = [("Voss", "Bram Voss"), ("norvane", None, "organization"), ("rebel", "Kessim Front")]
    network = with_entries([text, "[a Rebels]"], *entries)
    assert counts(network) == {"Ilka Voss": 1, "Bram Voss": 1, "Norvane": 1, "Kessim Front": 2}
    assert (network.nodes[2].cls, network.nodes[3].named) == ("organization", True)


def test_short_names_follow_a_renamed_entity_and_rows_choose_by_class_or_document():
    texts = ["[A Ilka Voss] [A Voss] [A Velm] [L Velm] [o the firm]", "[o the firm]"]
    entries = [
        ("Ilka Voss", "The Director"),
        ("Velm", "Jo Velm", "agent"),
        ("Velm", "Velm City", "location"),
        ("firm", "Norvane", None, None, "2"),
    ]
    expected = {"The Director": 2, "Jo Velm": 1, "Velm City": 1, "firm (1)": 1, "Norvane": 1}
    assert counts(with_entries(texts, *entries)) == expected


def test_missed_terms_are_added_longest_first_and_only_as_whole_words(caplog):
    text = (
        "The [L Tarsk] harbour-board told us, in the U.S. and [O Velm Rovers], of Velmark, a bush, "
        "Bush, AT&T, C++ and \u5317\u4eac\u5e02 sand."
    )
    terms = ["Tarsk Harbour Board", "Tarsk", "US", "Velm", "Bush", "AT&T", "C++", "\u5317\u4eac"]
    network = with_entries([text], *((t, t, "location") for t in [*terms, "Zed"]), ("sand", "grit"))
    found = sorted(m for node in network.nodes for m in ((o.start, o.text) for o in node.mentions))
    assert [quote for _, quote in found] == [
        *("Tarsk harbour-board", "U.S.", "Velm Rovers", "Bush", "AT&T", "C++", "\u5317\u4eac")
    ]
    assert network.left_out == {"thesaurus terms in the text that have no class, or several": 1}
    assert "'Zed'" in caplog.text
    assert "--model" in caplog.text


def test_a_term_is_not_found_across_a_break_that_it_lacks():
    text = "Ask Ilka. Voss, Ilka and Ilka, Voss or Ilka\n\nVoss or Ilka\nVoss."
    (node,) = with_entries([text], *ROWS).nodes
    assert [mention.text for mention in node.mentions] == ["Voss, Ilka", "Ilka\nVoss"]


def test_an_annotator_s_relation_survives_a_longer_term():
    document = marked("[A Voss] of [L Tarsk] Harbour", (0, "located_in", 1))
    network = with_entries([document], ("Tarsk Harbour", None, "organization"))
    assert ties(network) == {("Voss", "located_in", "Tarsk"): 1}
    assert "Tarsk Harbour" in counts(network)


@given(corpora())
def test_the_merges_given_back_unedited_change_nothing(tmp_path_factory, documents):
    path = tmp_path_factory.getbasetemp() / "merges.csv"
    first = weave(documents)
    first.save_merges(path)
    second = weave(documents, thesaurus=path)
    assert (counts(second), ties(second)) == (counts(first), ties(first))
    assert [n.attributes() for n in second.nodes] == [n.attributes() for n in first.nodes]


def test_every_merge_is_listed_and_can_be_undone(tmp_path):
    documents = [
        marked("[A Ilka Voss], [A Voss], [O Pe\u00f1a], [O Pena]"),
        marked("[A Bram Voss], [A Voss]"),
    ]
    path = tmp_path / "merges.csv"
    weave(documents).save_merges(path)
    text = path.read_text("utf-8")
    assert "\nVoss,Ilka Voss,agent,agent,1,1,short name\n" in text
    text = text.replace("\nVoss,Ilka Voss", "\nVoss,Voss").replace("Pena,Pe\u00f1a", "Pena,Pena")
    path.write_text(text, "utf-8")
    expected = {"Ilka Voss": 1, "Voss": 1, "Pe\u00f1a": 1, "Pena": 1, "Bram Voss": 2}
    assert counts(weave(documents, thesaurus=path)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Voss, Ilka\nrebel\n",
        '\ufeff"Voss, Ilka";;\r\n\r\n rebel ;;\r\n;;\r\n',
        'Dropped\nfrequency,conceptFrom\n3,"Voss, Ilka"\n1,rebel',
    ],
)
def test_a_delete_list_is_read_as_it_was_saved(saved, text):
    assert read_delete_list(saved(text)) == ["Voss, Ilka", "rebel"]


def test_a_tilde_in_a_path_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    documents = [marked("[A Ilka Voss], [A Voss]")]
    weave(documents).save_merges("~/merges.csv")
    assert weave(documents, thesaurus="~/merges.csv").save("~/n.gexf") == [tmp_path / "home/n.gexf"]
    assert read_delete_list("~/merges.csv") == ["Ilka Voss", "Voss"]
    assert not (tmp_path / "~").exists()


def test_deleting_a_node_takes_its_short_forms_and_ties(caplog):
    text = "[A Ilka Voss], [A Voss], [a the rebels], [L US], [O Norvane]"
    document = marked(text, (1, "leads", 4), (4, "located_in", 3))
    network = weave([document], delete=["ilka_voss", "rebel", "us", "Zed"])
    assert counts(network) == {"US": 1, "Norvane": 1}
    assert list(network.left_out.values()) == [3, 1]
    assert "'Zed'" in caplog.text
