import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities

import relweave
from relweave.corpora.columns import read_columns
from relweave.errors import InputError
from tests.corpora.samples import load, quotes_of

WORDS = ["The", "Tarsk", "Board", "Guard", "#", "Velm"]
FOUND = [("Tarsk Board", "GOV-UNIT"), ("Guard", "ARMY-UNIT"), ("Velm", "GOV-UNIT")]
BIO = "O B-GOV-UNIT I-GOV-UNIT B-ARMY-UNIT O B-GOV-UNIT"


def columns(tags=BIO, row="{word}\t{tag}"):
    pairs = enumerate(zip(WORDS, tags.split(), strict=True), 1)
    return "".join(row.format(number=n, word=word, tag=tag) + "\n" for n, (word, tag) in pairs)


@pytest.mark.parametrize(
    "tags",
    [
        BIO,
        "O I-GOV-UNIT I-GOV-UNIT I-ARMY-UNIT O I-GOV-UNIT",
        "O B-GOV-UNIT E-GOV-UNIT S-ARMY-UNIT O S-GOV-UNIT",
        "O B-GOV-UNIT L-GOV-UNIT U-ARMY-UNIT O U-GOV-UNIT",
        "O GOV-UNIT GOV-UNIT ARMY-UNIT O GOV-UNIT",
    ],
)
def test_every_scheme_gives_the_same_hyphenated_labels(tmp_path, tags):
    (document,), _ = load(tmp_path, {"a.conll": columns(tags)})
    assert (document.text, quotes_of(document)) == (" ".join(WORDS), FOUND)


@given(st.lists(st.sampled_from(["O", *(f"{p}-{c}" for p in "BIES" for c in "XY")]), min_size=1))
def test_any_tags_are_read_as_seqeval_reads_them(tags):
    (document,) = read_columns("".join(f"w {tag}\n" for tag in tags))
    found = [(mention.label, mention.start // 2, mention.end // 2) for mention in document.mentions]
    assert found == get_entities(tags)


@pytest.mark.parametrize(
    "text",
    [
        columns(row="{word} NN I-NP {tag}"),
        columns(row="{number}\t{word}\t{tag}\tO"),
        columns(row="  {word}   {tag}  \r"),
        columns(row="{word}\t{tag}\t"),
        "\n\nToken\tNER Tag\n" + columns() + "\t\n\n",
        "Monthly report\n\nLABEL\tNote\tWord\n" + columns(row="{tag}\tx\t{word}"),
        "# sent_id = 1\n# from Tarsk\n" + columns(),
        "-DOCSTART- -X- O\n" + columns(row="{word} -X- _ {tag}"),
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.conll"])
def test_layouts(tmp_path, text, name):
    (document,), notices = load(tmp_path, {name: text})
    assert (document.text, quotes_of(document), notices) == (" ".join(WORDS), FOUND, [])


def test_documents_are_those_that_docstart_divides_and_else_sentences():
    sentence, start = columns() + "\n", "-DOCSTART- O\n\n"
    assert [len(d.sentences) for d in read_columns((start + sentence * 2) * 2)] == [2, 2]
    assert [len(d.sentences) for d in read_columns(start + sentence * 2)] == [1, 1]


def test_invisible_tokens_keep_their_tags():
    (document,) = read_columns("Ilka B-P\n\u200b O\nvisited O\n\u00ad O\n\u00a0 O\nTarsk B-L\n")
    assert len(document.sentences[0].tokens) == 6
    assert quotes_of(document) == [("Ilka", "P"), ("Tarsk", "L")]


def test_a_line_without_its_tag_is_named(tmp_path):
    with pytest.raises(InputError, match=r"a\.txt: line 7: expected 2 columns.*'stray'"):
        load(tmp_path, {"a.txt": columns() + "stray\n" + columns()})


def test_a_second_column_of_entities_is_reported(tmp_path):
    (document,), (notice,) = load(tmp_path, {"a.txt": columns(row="{word} {tag} B-inner")})
    assert quotes_of(document) == FOUND
    assert "column 3" in notice


@pytest.mark.parametrize("text", ["They flew B-52 bombers", "Dear O\n", "A U-turn.\nE-mail me now"])
def test_prose_is_not_taken_for_columns(tmp_path, text):
    assert [document.text for document in load(tmp_path, {"a.txt": text})[0]] == [text]


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("header", ["", "Token|Tag\n"])
def test_a_spreadsheet_of_tokens_and_tags(tmp_path, separator, header):
    text = header + 'Ilka|B-PER\n"|"|O\n""""|O\n|\nNew|B-LOC\n"Tarsk"|"I-LOC"\n'
    (tmp_path / "tags.csv").write_text(text.replace("|", separator))
    documents = relweave.read(tmp_path / "tags.csv")
    assert [each.text for each in documents] == [f'Ilka {separator} "', "New Tarsk"]
    assert [each.quote(m) for each in documents for m in each.mentions] == ["Ilka", "New Tarsk"]


def test_a_column_of_sentence_numbers_divides_sentences(tmp_path):
    (tmp_path / "tags.csv").write_text("sentence_id;word;tag\n1;Ilka;B-PER\n1;left;O\n2;Bram;I-PER")
    assert [each.text for each in relweave.read(tmp_path / "tags.csv")] == ["Ilka left", "Bram"]
