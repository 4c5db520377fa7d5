import json
import re
from collections import Counter

import pytest

import relweave
from relweave.corpora.named import fetch, load_bbn, load_corpus
from relweave.corpora.notices import collecting
from relweave.errors import InputError
from tests.corpora.samples import lines, load, quotes_of, save

GUM = """# global.Entity = GRP-etype-infstat
1 Her PRON PRP$ Poss=Yes|PronType=Prs 2 Entity=(1-object-new(2-person-giv)
2 boat NOUN NN _ 5 _
3 from ADP IN _ 4 _
4 Tarsk PROPN NNP _ 2 Entity=(3-place-new)1)|SpaceAfter=No
5 took VERB VBD _ 0 _
6 someone PRON NN PronType=Ind 5 Entity=(4-person-new)
7 there ADV RB PronType=Dem 5 Entity=(3-place-giv)
"""
GUM = re.sub(
    r"(?m)^(\d) (\S+) (\S+) (\S+) (\S+) (\d) ", r"\1\t\2\t_\t\3\t\4\t\5\t\6\tdep\t_\t", GUM
)


def test_entity_brackets_give_nested_mentions_with_heads_and_kinds(tmp_path):
    (document,), _ = load(tmp_path, {"a.conllu": GUM})
    assert [
        (document.quote(m), m.label, document.text[slice(*m.head_span)], m.mention_type, m.named)
        for m in document.mentions
    ] == [
        ("Her boat from Tarsk", "object", "boat", "NOM", False),
        ("Her", "person", "Her", "PRO", False),
        ("Tarsk", "place", "Tarsk", "NAM", True),
        ("someone", "person", "someone", "NOM", False),
        ("there", "place", "there", "PRO", False),
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(")1)", ")", "line 2: entity 1 is never closed"), (")1)", ")9)", "line 5: entity 9 closes")],
)
def test_unpaired_entity_brackets_are_named(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, {"a.conllu": GUM.replace(old, new)})


def test_a_real_gum_file_has_a_mention_for_each_bracket(public_data):
    path = public_data / "formats/conllu/gum/GUM_news_nasa.conllu"
    (document,) = relweave.read(path)
    document.check()
    opened = re.findall(r"\(\d+-([a-z]+)-", path.read_text(encoding="utf-8"))
    assert Counter(mention.label for mention in document.mentions) == Counter(opened)


def test_a_re3d_relation_joins_the_surer_label_and_doubt_is_kept(tmp_path):
    entities = [(0, 4, "Location", 0.2), (0, 4, "Person", 0.9), (10, 15, "Location", 1)]
    keys = ("begin", "end", "type", "confidence")
    relation = {"sourceBegin": 0, "sourceEnd": 4, "targetBegin": 10, "targetEnd": 15}
    files = {
        "documents.json": [{"_id": "d", "text": "Velm left Tarsk"}],
        "entities.json": [dict(zip(keys, e, strict=True), documentId="d") for e in entities],
        "relations.json": [relation | {"documentId": "d", "type": "Apart", "confidence": 0.7}],
    }
    files = {name: lines(*records)["a.jsonl"] for name, records in files.items()}
    (document,), (notice,) = load(tmp_path / "Press", files)
    (relation,) = document.relations
    assert (document.mentions[relation.head].label, relation.extra) == (
        "Person",
        {"confidence": 0.7},
    )
    assert (document.meta, len(document.mentions)) == ({"source": "Press"}, 3)
    assert notice == "entities.json: line 1: mentions with a confidence below 0.5, kept"


def test_all_of_re3d_is_kept_or_counted(public_data):
    with collecting() as notices:
        corpus = load_corpus("re3d")
    documents = corpus.train + corpus.dev + corpus.test
    assert {each.meta["source"] for each in corpus.dev} == {"Wikipedia"}
    assert {each.meta["source"] for each in corpus.test} == {"BBC Online"}
    reasons = Counter(notice.reason for notice in notices)
    assert reasons["relations with a confidence below 0.5, kept"] == 103
    assert reasons["mentions quoted with other spaces or punctuation, kept"] == 5
    lost = Counter(n.reason.split()[0] for n in notices if n.reason.endswith("left out"))
    assert sum(len(each.relations) for each in documents) + lost["relations"] == 1430
    assert sum(len(each.mentions) for each in documents) + lost["mentions"] == 4838
    assert len(documents) == len(relweave.read(public_data / "re3d")) == 98


def test_redocred_has_its_names(public_data):
    corpus = load_corpus("redocred")
    assert (len(corpus.train), len(corpus.test)) == (500, 500)
    records = json.loads(fetch("redocred/test_revised.json").read_bytes())
    for document, record in zip(corpus.test, records, strict=True):
        assert set(quotes_of(document)) == {
            (" ".join(record["sents"][item["sent_id"]][slice(*item["pos"])]), item["type"])
            for entity in record["vertexSet"]
            for item in entity
        }
        assert all(mention.named for mention in document.mentions)


BBN = """<ROOT>\r
<DOC>\r
<DOCNO> WSJ0001 </DOCNO>\r
  <ENAMEX TYPE="PERSON"> Ada  Quill </ENAMEX> left <TIMEX TYPE="DATE">Monday</NUMEX> .\r
<ENAMEX TYPE="ORGANIZATION:CORPORATION">A&amp;B & Co</ENAMEX> < 3 ex-<ENAMEX TYPE="PER_DESC">\
chief</ENAMEX>s\r
</DOC>\r
<DOC><DOCNO>WSJ0002</DOCNO>\r
<ENAMEX TYPE="GPE:CITY">Velm sells <ENAMEX TYPE="PRODCUT:OTHER">Zip</ENAMEX>\r
</DOC>\r
</ROOT"""


def test_bbn_with_its_known_faults(tmp_path):
    (first, second), notices = load(tmp_path, {"wsj00a.qa": BBN})
    assert (first.id, first.text) == ("WSJ0001", "Ada Quill left Monday . A&B & Co < 3 ex-chiefs")
    assert quotes_of(first) == [
        ("Ada Quill", "PERSON"),
        ("Monday", "DATE:OTHER"),
        ("A&B & Co", "ORGANIZATION:CORPORATION"),
        ("chief", "PER_DESC"),
    ]
    assert [mention.named for mention in first.mentions] == [True, True, True, False]
    assert (len(first.sentences), quotes_of(second)) == (2, [("Zip", "PRODUCT:OTHER")])
    assert [notice.split(": ")[1] for notice in notices] == ["line 4", "line 8", "line 8"]


def test_a_bbn_package_is_searched_for_its_entity_files(tmp_path):
    save(tmp_path / "docs", {"readme.txt": "About"})
    with pytest.raises(InputError, match=r"found no \.qa file"):
        load_bbn(tmp_path)
    save(tmp_path / "data/WSJtypes-subtypes", {"wsj00a.qa": BBN.replace("<ROOT>", "")})
    assert [document.id for document in load_bbn(tmp_path).train] == ["WSJ0001", "WSJ0002"]
