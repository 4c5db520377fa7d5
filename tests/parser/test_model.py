import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relweave.corpora.named import load_corpus
from relweave.parser.documents import evaluate_parser
from relweave.parser.sources import ENGLISH, load_parser
from relweave.syntax import ROOT, Phrase


@pytest.fixture(scope="module")
def parser():
    return load_parser()


def test_the_shipped_parser_is_small():
    assert sum(file.stat().st_size for file in ENGLISH.iterdir()) < 5_000_000


def test_a_plain_sentence(parser):
    (syntax,) = parser.parse([["The", "mayor", "opened", "a", "bridge", "."]])
    assert syntax.pos == ["DT", "NN", "VBD", "DT", "NN", "."]
    assert syntax.heads == [1, 2, ROOT, 4, 2, 2]
    assert syntax.dependencies == ["det", "nsubj", "root", "det", "obj", "punct"]
    spans = [(0, 6, "S"), (0, 2, "NP"), (2, 5, "VP"), (3, 5, "NP")]
    assert syntax.phrases == [Phrase(*span) for span in spans]


@settings(max_examples=15)
@given(st.lists(st.lists(st.text(max_size=6), min_size=1, max_size=12), min_size=1, max_size=3))
def test_any_words_get_well_formed_trees(parser, sentences):
    for words, syntax in zip(sentences, parser.parse(sentences), strict=True):
        syntax.check(len(words))
        assert [head == ROOT for head in syntax.heads] == [d == "root" for d in syntax.dependencies]


def test_a_very_long_sentence_is_one_tree(parser):
    long, short = parser.parse([["and", "Ilka", "left"] * 301, ["Yes"]])
    long.check(903)
    assert (len(long.pos), long.dependencies.count("root"), short.heads) == (903, 1, [ROOT])


def test_its_scores_on_gum(parser, public_data):
    scores, _ = evaluate_parser(parser, load_corpus("gum").test)
    assert scores["pos"]["accuracy"] >= 96.5
    assert scores["unlabelled_attachment"]["accuracy"] >= 89
    assert scores["bracket"]["f1"] >= 86
