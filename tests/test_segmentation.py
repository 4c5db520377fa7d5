from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relweave.document import Document, Relation, Sentence
from relweave.errors import ConfigError
from relweave.segmentation import Segmenter
from tests.support import mention_of

segment = Segmenter("en")


def sentences(text):
    return [
        text[e.offsets[0][0] : e.offsets[-1][1]] for e in segment(Document(text), annotated=False)
    ]


def covered(example):
    return [example.words[placed.start : placed.end] for placed in example.mentions]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Voss left.", "Bram stayed!"],
        ["Mr. Will Voss joined Norvane Ltd.", "He left the U.S.", "The Board met J. May in June."],
        ["We met Mrs. May in Tarsk.", "They hired Dr. He as chief, and Mr. Do, a lawyer."],
        ['She said, "Go."', '"Why?"', "(He went.)"],
        ["She left.", "“Stay,” he said."],
    ],
)
@pytest.mark.parametrize("gap", [" ", "  ", "\r\n"])
def test_sentences_keep_their_own_quotes(expected, gap):
    assert sentences(gap.join(expected)) == expected


def test_only_a_final_abbreviation_gives_up_its_full_stop():
    (example,) = segment(Document("Dr. Voss leads Norvane Ltd."), annotated=False)
    assert example.words == ["Dr.", "Voss", "leads", "Norvane", "Ltd", "."]


def test_a_blank_line_ends_a_headline_and_a_line_break_does_not():
    assert sentences("\n\nPort shut\r\n \r\nIlka\nleft.\n\n") == ["Port shut", "Ilka\nleft."]


@given(st.text(st.characters() | st.sampled_from(list(' \n."-\ud800')), max_size=80))
def test_tokens_cover_all_but_white_space_once_and_in_order(text):
    examples = segment(Document(text), annotated=False)
    tokens = [text[start:end] for example in examples for start, end in example.offsets]
    assert "".join(tokens) == "".join(text.split())
    assert all(example.words for example in examples)


def test_a_text_of_over_a_million_characters_is_split():
    assert len(sentences("Ilka left Tarsk today. " * 50_000)) == 50_000


def test_an_unbroken_run_is_tokenised_whole():
    text = "(" * 5000 + "Ilka"
    examples = segment(Document(text), annotated=False)
    assert "".join(word for example in examples for word in example.words) == text


def test_a_span_inside_a_token_splits_it_and_its_space_is_trimmed():
    text = "Ilka joined proTarsk/Velm"
    document = Document(text, mentions=[mention_of(text, "Tarsk"), mention_of(text, "Ilka ")])
    (example,) = segment(document, annotated=True)
    assert covered(example) == [["Ilka"], ["Tarsk"]]
    (blind,) = segment(document, annotated=False)
    assert "proTarsk" in blind.words
    assert not blind.mentions


def test_a_relation_stays_on_the_last_of_repeated_strings():
    text = "Velm Rovers left Velm, and Ilka moved to Velm"
    mentions = [
        mention_of(text, "Velm", after=30),
        mention_of(text, "Ilka"),
        mention_of(text, "Velm"),
    ]
    document = Document(text, mentions=mentions, relations=[Relation(1, 0, "in")])
    (example,) = segment(document, annotated=True)
    assert example.mentions[example.relations[0].tail].start == len(example.words) - 1


def test_a_mention_joins_the_sentences_that_it_spans():
    text = "We met. Ilka joined Hello! Systems today. It rained."
    document = Document(text, mentions=[mention_of(text, "Hello! Systems")])
    examples = segment(document, annotated=True)
    assert [covered(example) for example in examples] == [[], [["Hello", "!", "Systems"]], []]


def test_given_sentences_are_kept_and_the_text_between_them_is_not_lost():
    text = "Before. One. Two. After."
    examples = segment(Document(text, sentences=[Sentence(8, 17)]), annotated=False)
    assert [e.words for e in examples] == [
        ["Before", "."],
        ["One", ".", "Two", "."],
        ["After", "."],
    ]


def test_a_given_head_span_picks_the_head_word():
    text = "hundreds of Palestinians came"
    mention = replace(mention_of(text, text[:24]), head_span=(12, 24))
    (example,) = segment(Document(text, mentions=[mention]), annotated=True)
    assert example.mentions[0].head == 2


def test_an_unknown_language_is_refused():
    with pytest.raises(ConfigError, match="no tokenizer for the language 'qq'"):
        Segmenter("qq")


def test_compounds_stay_whole_and_other_dashes_do_not():
    text = "The U.S.-led, state-of-the-art plan - a well- known one--failed. Anti-war marches grew."
    examples = Segmenter("en", compounds=True)(Document(text), annotated=False)
    assert [" ".join(example.words) for example in examples] == [
        "The U.S.-led , state-of-the-art plan - a well- known one -- failed .",
        "Anti-war marches grew .",
    ]
    (example,) = Segmenter("en", compounds=True)(Document("a-" * 500 + "a"), annotated=False)
    assert max(map(len, example.words)) <= 200
