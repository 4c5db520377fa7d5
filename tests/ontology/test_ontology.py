import json
import re

import pytest

from relweave.document import Covers, Document, Mention, Relation
from relweave.errors import InputError
from relweave.ontology import load_ontology
from relweave.ontology.coding import choose_mapping, code
from relweave.ontology.reading import BUILT_IN, from_values, to_values

METAMATRIX = load_ontology()


def written(tmp_path, text, name="mine.yaml"):
    (tmp_path / name).write_text(text)
    return load_ontology(tmp_path / name)


def document_of(*labels, relations=()):
    mentions = [Mention(2 * i, 2 * i + 1, label) for i, label in enumerate(labels)]
    return Document("x " * len(labels), mentions=mentions, relations=[*relations])


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_saved_model_holds_an_ontology_whole(name):
    ontology = load_ontology(name)
    assert from_values(json.loads(json.dumps(to_values(ontology)))) == ontology


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        ("agent", "agent", "social"),
        ("organization", "agent", "membership"),
        ("resource", "knowledge", "training"),
        ("task", "agent", "assignment"),
        ("location", "location", "proximity"),
        ("time", "agent", "agent x time"),
        ("drug", "agent", "agent x drug"),
    ],
)
def test_networks_have_the_names_of_the_paper(first, second, name):
    assert METAMATRIX.network(first, second) == METAMATRIX.network(second, first) == name


def test_bbn_is_coded_as_in_the_appendix():
    document = document_of("PER_DESC", "GPE:CITY", "DISEASE", "PERCENT", "DATE:AGE", "NORP:OTHER")
    for name, labels in {
        "metamatrix": "agent location event time attribute",
        "metamatrix_detailed": "agent_general location_specific event_specific time attribute",
    }.items():
        ontology = load_ontology(name)
        (coded,) = code([document], ontology, choose_mapping([document], ontology))
        assert [mention.label for mention in coded.mentions] == labels.split()
        assert [mention.start for mention in coded.mentions] == [0, 2, 4, 8, 10]


def test_a_mapping_leaves_out_gives_a_choice_and_says_what_it_covers(caplog):
    caplog.set_level("INFO", "relweave")
    relations = [Relation(1, 2, "BelongsTo"), Relation(3, 2, "BelongsTo"), Relation(0, 1, "Likes")]
    document = document_of("Url", "Person", "Organisation", "Organisation", relations=relations)
    (coded,) = code([document], METAMATRIX, choose_mapping([document], METAMATRIX, "re3d"))
    assert coded.relations == [Relation(0, 1, "member_of"), Relation(2, 1, "part_of")]
    assert coded.mentions[1].alternatives == ["agent"]
    assert coded.covers.mention("location", None)
    assert not coded.covers.mention("event", None)
    assert not coded.covers.relation("kin_of")
    assert "Url mentions: 1; relations of such mentions: 1" in caplog.text


def test_a_label_that_nothing_accounts_for_is_named():
    with pytest.raises(InputError, match="lacks the labels drug"):
        choose_mapping([document_of("agent", "drug")], METAMATRIX)
    with pytest.raises(InputError, match="gum lacks the labels agent"):
        choose_mapping([document_of("agent", "person")], METAMATRIX, "gum")


def test_a_file_that_only_fits_a_mapping_covers_what_it_has():
    document = document_of("PER", "MISC")
    (coded,) = code([document], METAMATRIX, choose_mapping([document], METAMATRIX))
    assert (coded.covers, coded.mentions[0].named) == (Covers(["agent:named"], []), True)


def test_renames_add_up_and_any_name_survives_saving(tmp_path):
    written(tmp_path, "extends: metamatrix\nrename: {Agent: person}", "first.yaml")
    mine = written(tmp_path, "extends: first.yaml\nrename: {person: human}")
    assert mine.renamed == {"agent": "human", "person": "human"}
    awkward = mine.with_class("Party, political", "human").with_class("None", "human")
    (tmp_path / "model.json").write_text(json.dumps({"ontology": to_values(awkward)}))
    assert written(tmp_path, "extends: .").relations == awkward.relations


def test_an_ontology_extends_another(tmp_path):
    mine = written(
        tmp_path,
        """
        Extends: metamatrix
        rename: {agent: person, leads: heads}
        drop: [event, task, Kin_of]
        classes: NO, drug
        like: {party: Organization}
        relations:
          mixes_with: {head: drug, tail: [NO], symmetric: Yes}
        """,
    )
    assert {"person", "NO", "drug", "party"} < {*mine.classes}
    assert {"agent", "event", "kin_of", "participates_in"}.isdisjoint(
        [*mine.classes, *mine.relations]
    )
    assert mine.allows("heads", "person", "party")
    assert mine.allows("mixes_with", "NO", "drug")
    assert not mine.allows("heads", "party", "person")
    assert mine.network("person", "person") == "social"
    assert mine.mappings["gum"].mentions["event"] == []
    assert mine.mappings["redocred"].covers == Covers(
        ["person:named", "organization:named", "location:named"], []
    )
    assert from_values(to_values(mine)).relations == mine.relations


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no classes"),
        ("- agent", "name: value"),
        ("classes: [a", "not valid YAML"),
        ("classes: a\nclasses: b", "line 2: 'classes' is given twice"),
        ("clases: a", "'clases' is not known"),
        ("classes: [[a]]", "a list of names"),
        ("classes: a\nformat: 2", "Upgrade"),
        ("classes: a\nrelations: {r: {head: a, tail: b}}", "relations: r: 'b' is not known"),
        ("classes: a\nrelations: {r: {head: a}}", "its tail"),
        ("classes: a\nrelations: {r: {head: a, tail: a, symmetric: often}}", "'often'"),
        ("classes: a\nnetworks: {n: [a]}", "two classes"),
        ("classes: a\nmappings: {m: {mentions: {X: b}}}", "mappings: m: 'b'"),
        ("extends: mine.yaml", "extends itself"),
        ("extends: metamatrix\ndrop: agents", "'agents' is not known"),
        ("extends: other", "nor one of: conll04, metamatrix"),
    ],
)
def test_a_faulty_file_is_refused_with_its_place(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"mine\.yaml.*{re.escape(cause)}"):
        written(tmp_path, text)
