import io
import json
import re

import pytest
from hypothesis import given

import relweave
from relweave.corpora.brackets import format_tree, parse_tree
from relweave.corpora.conllu import read_conllu, write_conllu
from relweave.errors import InputError
from relweave.syntax import Phrase, Syntax
from tests.support import parsed_examples

SEMEVAL = """7\t"The <e1>flood</e1> came from "heavy" <e2>rain</e2>."
Cause-Effect(e2,e1)
Comment: invented

8\t"A <e1>cat</e1> saw a <e2>boat</e2>."
Other
Comment:
"""
SPERT = {
    "tokens": ["Ilka", "Voss", "leads", "Norvane"],
    "entities": [{"type": "GOV-UNIT", "start": 3, "end": 4}, {"type": "P", "start": 0, "end": 2}],
    "relations": [{"type": "leads", "head": 1, "tail": 0}],
}
DYGIE = {
    "doc_key": "d1",
    "sentences": [["Hello", "."], ["Ilka", "Voss", "leads", "Norvane"]],
    "ner": [[], [[2, 3, "P"], [5, 5, "O"]]],
    "relations": [[], [[2, 3, 5, 5, "leads"]]],
}
CONLLU = """# newdoc id = d1
# sent_id = s1
1-2\tIlka's\t_\t_\t_\t_\t_\t_\t_\t_
1\tIlka\t_\tPROPN\tNNP\t_\t3\tnmod:poss\t_\t_
2\t's\t_\tPART\tPOS\t_\t1\tcase\t_\t_
3\tboat\t_\tNOUN\tNN\t_\t0\troot\t_\t_
3.1\tsank\t_\t_\t_\t_\t_\t_\t_\t_
"""
TREES = """( (S (NP-SBJ-1 (NNP Ilka)) (VP (VBD left) (NP (-NONE- *T*)))
     (-LRB- -LRB-)) )

(ROOT (UH Yes))
"""


@pytest.fixture
def read(tmp_path):
    def read(name, text, newline="\n"):
        (tmp_path / name).write_text(text, encoding="utf-8", newline=newline)
        return relweave.read(tmp_path / name)

    return read


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_semeval(read, newline):
    first, second = read("TRAIN.TXT", SEMEVAL, newline)
    assert (first.id, first.text) == ("7", 'The flood came from "heavy" rain.')
    assert first.triples() == [("rain", "Cause-Effect", "flood")]
    assert ([second.quote(m) for m in second.mentions], second.relations) == (["cat", "boat"], [])


def test_spert_as_a_list_and_as_splits(read):
    (document,) = read("a.json", json.dumps([SPERT]))
    assert document.triples() == [("Ilka Voss", "leads", "Norvane")]
    assert document.mentions[0].label == "GOV-UNIT"
    documents = read("b.json", json.dumps({"train": [SPERT, SPERT], "test": [SPERT]}))
    assert [each.meta["split"] for each in documents] == ["train", "train", "test"]


def test_dygie(read):
    (document,) = read("a.json", json.dumps(DYGIE) + "\n")
    assert (document.id, document.text) == ("d1", "Hello . Ilka Voss leads Norvane")
    assert document.triples() == [("Ilka Voss", "leads", "Norvane")]
    assert len(document.sentences) == 2


@pytest.mark.parametrize("name", ["a.conllu", "a.txt"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_conllu(read, name, newline):
    first, second = read(name, CONLLU + "\n\n" + CONLLU.replace("d1", "d2"), newline)
    assert (first.id, second.id, first.text) == ("d1", "d2", "Ilka 's boat")
    expected = Syntax(["NNP", "POS", "NN"], [2, 0, -1], ["nmod:poss", "case", "root"])
    assert first.sentences[0].syntax == expected


@pytest.mark.parametrize("name", ["a.mrg", "a.txt"])
def test_trees_lose_wrappers_function_tags_and_empty_elements(read, name):
    (document,) = read(name, TREES)
    assert document.text == "Ilka left ( Yes"
    first, second = (sentence.syntax for sentence in document.sentences)
    assert first.pos == ["NNP", "VBD", "-LRB-"]
    assert first.phrases == [Phrase(0, 3, "S"), Phrase(0, 1, "NP"), Phrase(1, 2, "VP")]
    assert second.phrases == [Phrase(0, 1, "X")]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", SEMEVAL.replace("(e2,e1)", ""), "line 2: expected Other or a label"),
        ("a.txt", SEMEVAL.replace("<e2>boat", "boat"), "line 5: the sentence must hold"),
        ("a.json", json.dumps([SPERT, {**SPERT, "tokens": ["a"]}]), "item 2: the GOV-UNIT entity"),
        ("a.json", json.dumps({**DYGIE, "ner": [[], []]}), "line 1: .*not listed in 'ner'"),
        ("a.conllu", CONLLU.replace("\t1\tcase", "\t0\tcase"), "sentence s1: .*2 roots"),
        ("a.conllu", CONLLU.replace("\t3\tnmod", "\t2\tnmod"), "sentence s1: .*cycle"),
        ("a.conllu", CONLLU.replace("\t1\tcase", "\tx\tcase"), "line 1: .*head"),
        ("a.conllu", CONLLU.replace("\t", " "), "line 1: expected ten columns"),
        ("a.conllu", CONLLU.replace("\t1\tcase", "\t_\tcase"), "sentence s1: word 2 has no HEAD"),
        ("a.conllu", CONLLU + CONLLU, "is a blank line missing"),
        ("a.ptb", TREES + "\n(S (NN a)", "line 6: expected a tree whose brackets all close"),
        ("a.ptb", TREES + "\n(S (NN a) b)", "line 6: the word 'b'"),
    ],
)
def test_a_malformed_file_is_named_with_its_place(read, name, text, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(name, text)


def test_a_label_may_start_like_a_comment(read):
    first, _ = read("a.txt", SEMEVAL.replace("Cause-Effect", "Comments-On"))
    assert first.triples() == [("rain", "Comments-On", "flood")]


@pytest.mark.parametrize("record", [SPERT, DYGIE])
def test_a_text_key_does_not_hide_a_token_formats_annotations(read, record):
    (document,) = read("a.json", json.dumps([{**record, "text": "Ilka Voss leads Norvane"}]))
    assert document.triples() == [("Ilka Voss", "leads", "Norvane")]


def test_a_treebank_has_one_tag_set(read):
    (document,) = read("a.conllu", CONLLU.replace("\tPOS\t", "\t_\t"))
    assert document.sentences[0].syntax.pos == ["NNP", "_", "NN"]
    (document,) = read("a.conllu", re.sub(r"\t(NNP|POS|NN)\t", "\t_\t", CONLLU))
    assert document.sentences[0].syntax.pos == ["PROPN", "PART", "NOUN"]


@given(parsed_examples())
def test_trees_are_written_and_read_back(example):
    words, syntax = example.words, example.syntax
    read_words, read_syntax = parse_tree(format_tree(words, syntax.pos, syntax.phrases))
    assert (read_words, read_syntax.phrases) == (words, syntax.phrases)
    document = relweave.Document.from_tokens([words], "d")
    document.sentences[0].syntax = syntax
    stream = io.StringIO()
    write_conllu([document], stream)
    (again,) = read_conllu(stream.getvalue())
    assert (again.text, again.sentences[0].syntax) == (document.text, syntax)


def test_a_folder_is_read_in_order_and_what_is_left_out_is_named(tmp_path, caplog):
    (tmp_path / "sub").mkdir()
    for name in ("b.TXT", "a.txt", "sub/a.txt", ".hidden.txt", "scan.png"):
        (tmp_path / name).write_text("(AP) Ilka left.")
    assert [document.id for document in relweave.read(tmp_path)] == ["a.txt", "b.TXT", "sub/a.txt"]
    assert "scan.png" in caplog.text


def test_real_treebank_files_load(public_data):
    for path in (public_data / "formats/conllu").rglob("*.conllu"):
        (document,) = relweave.read(path)
        assert len(document.sentences) == path.read_text(encoding="utf-8").count("# sent_id")
        assert all(sentence.syntax.heads for sentence in document.sentences)
