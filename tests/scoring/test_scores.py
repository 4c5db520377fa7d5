from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import classification_report
from seqeval.metrics.sequence_labeling import get_entities

from relweave.corpora.named import load_corpus
from relweave.corpora.semeval import relations_of
from relweave.document import Covers, Document, Mention, Relation
from relweave.scoring.extraction import score_extraction
from relweave.scoring.parsing import score_parses
from relweave.syntax import Phrase, Syntax

tags = st.sampled_from(["O", "B-A", "I-A", "B-B", "I-B", "B-C"])
sentences = st.lists(st.lists(st.tuples(tags, tags), min_size=1, max_size=8), max_size=4)


@given(sentences)
def test_entity_scores_are_seqevals(pairs):
    sides = [[["B-A"], *([pair[side] for pair in row] for row in pairs)] for side in (0, 1)]
    documents = [
        [
            Document(
                "x" * len(row), mentions=[Mention(a, b + 1, t) for t, a, b in get_entities(row)]
            )
            for row in side
        ]
        for side in sides
    ]
    ours = score_extraction(*documents, task="entities")["entity"]
    theirs = classification_report(*sides, output_dict=True, zero_division=0)
    for rate, name in (("precision", "precision"), ("recall", "recall"), ("f1", "f1-score")):
        assert ours[rate] == pytest.approx(100 * theirs["micro avg"][name])
        assert ours[f"macro_{rate}"] == pytest.approx(100 * theirs["macro avg"][name])
        for label, scores in ours["labels"].items():
            assert scores[rate] == pytest.approx(100 * theirs[label][name])


def test_macro_f1_is_semevals_official_measure(public_data):
    gold = load_corpus("semeval").test
    lines = (public_data / "semeval/sample_answers.txt").read_text().splitlines()
    answers = dict(line.split("\t") for line in lines)
    predicted = [replace(each, relations=relations_of(answers[each.id])) for each in gold]
    scores = score_extraction(gold, predicted, task="relations")["relation"]
    rates = [round(scores[f"macro_{rate}"], 2) for rate in ("precision", "recall", "f1")]
    assert rates == [77.74, 81.74, 79.64]


@pytest.mark.parametrize(
    ("first", "relation", "symmetric", "expected"),
    [
        (Mention(0, 4, "agent"), Relation(0, 1, "met"), [], (100, 100)),
        (Mention(0, 4, "place"), Relation(0, 1, "met"), [], (0, 100)),
        (Mention(0, 3, "agent"), Relation(0, 1, "met"), [], (0, 0)),
        (Mention(0, 4, "agent"), Relation(0, 1, "left"), [], (0, 0)),
        (Mention(0, 4, "agent"), Relation(1, 0, "met"), [], (0, 0)),
        (Mention(0, 4, "agent"), Relation(1, 0, "met"), ["met"], (100, 100)),
    ],
)
def test_what_a_strict_and_a_boundaries_only_match_need(first, relation, symmetric, expected):
    second = Mention(9, 13, "agent")
    gold = Document("Ilka met Bram", mentions=[Mention(0, 5, "agent"), second])
    gold.relations = [Relation(0, 1, "met")]
    predicted = replace(gold, mentions=[first, second], relations=[relation])
    scores = score_extraction([gold], [predicted], task="joint", symmetric=symmetric)
    assert (scores["relation"]["f1"], scores["relation_boundaries"]["f1"]) == expected


def test_parse_scores():
    phrases = [Phrase(0, 4, "S"), Phrase(0, 2, "NP"), Phrase(0, 2, "NP")]
    gold = Syntax(list("abcd"), [1, -1, 1, 1], list("wxyz"), phrases)
    predicted = Syntax(list("abcc"), [1, -1, 1, 2], list("wxzz"), phrases[:2])
    scores = score_parses([(gold, predicted)])
    assert [scores[name].get("accuracy") for name in scores] == [75, 75, 50, None]
    assert scores["bracket"]["f1"] == 80


def test_identification_classification_and_their_confusion():
    def marked(*labels):
        mentions = [Mention(2 * i, 2 * i + 1, label) for i, label in enumerate(labels) if label]
        return Document("x " * len(labels), mentions=mentions)

    gold, found = marked("a", "a", "b", "", "a", ""), marked("a", "b", "", "b", "b", "c")
    gold.mentions[-1].alternatives, gold.covers = ["b"], Covers(["a", "b"])
    scores = score_extraction([gold], [found], task="entities")
    assert (scores["identification"]["f1"], scores["classification"]["f1"]) == (75, 50)
    assert scores["classification"]["confusion"] == {
        "a": {"a": 1, "b": 1},
        "b": {"b": 1, "(none)": 1},
        "(none)": {"b": 1},
    }
