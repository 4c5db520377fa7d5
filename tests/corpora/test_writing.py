import json
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import relweave
from relweave.corpora.writing import write
from relweave.document import Document, Mention, Relation
from relweave.errors import InputError
from relweave.segmentation import Segmenter
from tests.corpora.samples import LINKS, SPANS, TEXT, links_of, quotes_of, spans_of

SEGMENTER = Segmenter("en")


def there_and_back(documents, format, folder):
    out = Path(folder, "out")
    notices = list(write(documents, format, out, lambda each: SEGMENTER(each, annotated=True)))
    return relweave.read(out, format=format), notices


def content(document):
    fragments = [(each.named, each.extra.get("fragments")) for each in document.mentions]
    return repr((document.text, spans_of(document), fragments, links_of(document)))


def squeezed(documents):
    return [("".join(quote.split()), label) for d in documents for quote, label in quotes_of(d)]


def check_round_trips(documents, folder):
    assert there_and_back(documents, "documents", Path(folder, "a")) == (documents, [])
    again, _ = there_and_back(documents, "brat", Path(folder, "b"))
    assert sorted(map(content, again)) == sorted(map(content, documents))
    again, notices = there_and_back(documents, "conll", Path(folder, "c"))
    assert "".join("".join(d.text for d in again).split()) == "".join(
        "".join(d.text for d in documents).split()
    )
    assert set(squeezed(again)) <= set(squeezed(documents))
    assert len(squeezed(again)) + len(notices) == sum(
        len(each.mentions) + len(each.relations) for each in documents
    )


@st.composite
def annotated(draw):
    text = draw(st.text(st.sampled_from("ab.# \t\r\n\x0c\xa0é\u2028\U0001f680"), min_size=1))
    offsets = st.integers(0, len(text))
    spans = draw(st.lists(st.tuples(offsets, offsets), unique=True, max_size=6))
    mentions = [
        Mention(a, b, draw(st.sampled_from(["P", "GOV-UNIT"])), draw(st.none() | st.booleans()))
        for a, b in spans
        if text[a:b].strip() and text[a:b] == text[a:b].strip("\r\n")
    ]
    relations = [Relation(number, 0, "of") for number in range(1, len(mentions))]
    return Document(text, draw(st.sampled_from(["a", "A", "../a", 3])), {}, mentions, relations)


@given(st.lists(annotated(), min_size=1, max_size=3))
def test_any_documents_go_there_and_back(documents):
    with tempfile.TemporaryDirectory() as folder:
        check_round_trips(documents, folder)


def _strings(pattern):
    return lambda text: [json.loads(each) for each in re.findall(pattern, text)]


# For each folder, its mentions as patterns find them in the files: their quotes, or their number.
QUOTED = {
    "brat": lambda text: re.findall(r"(?m)^T\d+\t[^\t]*\t([^\r\n]*)", text),
    "label_studio": _strings(r'"end":\d+,"text":("[^"]*"),"labels"'),
    "prodigy": _strings(r'\{"text": ?("[^"]*"), ?"start": ?\d+, ?"token_start"'),
    "opennre": _strings(r'"name": ("[^"]*")'),
}
COUNTED = {
    "conll/label_studio_export": 172,
    "conll/wnut17": 836,
    "conll/sec_filings/FIN3.txt": 318,
    "conllu/ewt": 0,
    "conllu/gum": 336,
    "doccano": 8,
    "tacred_json": 1599,  # One record marks the same token twice.
}


@pytest.mark.parametrize("name", [*QUOTED, *COUNTED])
def test_real_files_load_as_they_quote_and_go_there_and_back(public_data, tmp_path, name):
    path = public_data / "formats" / name
    documents = relweave.read(path)
    found = [
        "".join(
            "".join(d.text[a:b] for a, b in m.extra.get("fragments", [[m.start, m.end]])).split()
        )
        for d in documents
        for m in d.mentions
    ]
    if name in QUOTED:
        texts = [file.read_text(encoding="utf-8") for file in path.rglob("*.*")]
        quotes = ["".join(quote.split()) for text in texts for quote in QUOTED[name](text)]
        assert sorted(found) == sorted(filter(None, quotes))
    else:
        assert len(found) == COUNTED[name]
    check_round_trips(documents, tmp_path)


def test_columns_keep_the_outer_mention_and_name_what_they_lose(tmp_path):
    mentions, relations = [Mention(*s) for s in SPANS], [Relation(*link) for link in LINKS]
    (again,), notices = there_and_back(
        [Document(TEXT, "a", {}, mentions, relations)], "conll", tmp_path
    )
    assert quotes_of(again) == [("Velm Rovers", "team"), ("Zoë", "person"), ("Velm", "town")]
    assert [notice.detail for notice in notices] == ["'Velm'", "named_after", "lives_in"]


def test_brat_gets_ids_as_names_and_its_labels_and_never_overwrites(tmp_path):
    document = Document("Ilka\nVoss", "news 1", mentions=[Mention(0, 9, "head of state")])
    _, (notice,) = there_and_back([document], "brat", tmp_path)
    assert (tmp_path / "out/news_1.ann").read_text() == "T1\thead_of_state 0 4;5 9\tIlka Voss\n"
    assert "[entities]\nhead_of_state\n" in (tmp_path / "out/annotation.conf").read_text()
    assert "underscores" in notice.reason
    with pytest.raises(InputError, match="may hold corrections"):
        there_and_back([document], "brat", tmp_path)
