"""Whatever a file holds, reading gives sound documents or one clear error."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import relweave
from relweave.corpora.formats import FORMATS
from relweave.corpora.records import records
from relweave.errors import InputError
from tests.corpora import samples, test_columns, test_entity_corpora, test_formats, test_tools

JSON = {
    "label_studio": samples.task(),
    "doccano": json.loads(samples.doccano()["a.jsonl"]),
    "prodigy": json.loads(samples.prodigy()["a.jsonl"]),
    "tacred": test_tools.TACRED | {"relation": "r", "stanford_head": ["2", "3", "0", "3"]},
    "opennre": test_tools.opennre([0, 2], [3, 4], token=test_tools.WORDS, relation="r"),
    "spert": test_formats.SPERT,
    "dygie": test_formats.DYGIE,
    "docred": {"sents": [["a", "b"]], "vertexSet": [[{"sent_id": 0, "pos": [0, 1], "type": "P"}]]},
}
TEXTS = {
    "a.ann": samples.brat()["a.ann"],
    "a.conll": test_columns.columns(),
    "a.conllu": test_entity_corpora.GUM,
    "a.qa": test_entity_corpora.BBN,
    "a.ptb": test_formats.TREES,
    "b.txt": test_formats.SEMEVAL,
}
SCALARS = st.none() | st.booleans() | st.integers(-2, 50) | st.floats() | st.text(max_size=3)
VALUES = SCALARS | st.lists(SCALARS, max_size=3) | st.sampled_from([{}, [{}], [[]], 10**30])


def check(files, format=None):
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(
                content.encode() if isinstance(content, str) else content
            )
        try:
            documents = relweave.read(Path(folder, name), format=format)
        except InputError as error:
            documents, message = [], str(error)
        else:
            message = folder
    assert message.startswith(folder)
    for document in documents:
        document.check()


def slots(value):
    """Every place in a JSON value, as its container and its key."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


@given(st.text() | st.binary(), st.sampled_from([None, *FORMATS]))
@settings(max_examples=300)
def test_anything_in_any_format(content, format):
    check({"a.ann": content, "a.txt": content} if format == "brat" else {"a.txt": content}, format)


@pytest.mark.parametrize("format", JSON)
@given(data=st.data())
def test_a_record_with_any_value_in_any_place(format, data):
    record = json.loads(json.dumps(JSON[format]))
    container, key = data.draw(st.sampled_from(list(slots(record))))
    container[key] = data.draw(VALUES)
    check({"a.json": json.dumps(record)}, data.draw(st.sampled_from([None, format])))


@pytest.mark.parametrize("name", TEXTS)
@given(data=st.data())
def test_a_file_with_any_stretch_replaced(name, data):
    text = TEXTS[name]
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.integers(0, 12))
    new = data.draw(st.text("\t\n\r ()<>#-_=019", max_size=3) | st.text(max_size=3))
    check({"a.txt": samples.TEXT, name: text[:start] + new + text[end:]})


@pytest.mark.parametrize("tool", [samples.brat, samples.label_studio, samples.prodigy])
@given(before=st.text("a é\U0001f680\n"), after=st.text("a \U0001f680"), utf16=st.booleans())
def test_no_offset_shifts_whatever_lies_before_it(tool, before, after, utf16):
    start = len(before.encode("utf-16-le")) // 2 if utf16 else len(before)
    files = tool(before + "Ilka" + after, [(start, start + 4, "p")], [], quotes=["Ilka"])
    with tempfile.TemporaryDirectory() as folder:
        (document,), _ = samples.load(Path(folder), files)
    assert samples.spans_of(document) == [(len(before), len(before) + 4, "p")]


@given(
    st.lists(st.dictionaries(st.text(max_size=2), st.text() | st.none() | st.integers())),
    st.sampled_from([None, 1]),
    st.integers(1, 9),
)
def test_json_is_the_same_wherever_its_chunks_end(values, indent, size):
    text = "".join(json.dumps(value, indent=indent) + "\n" for value in values)
    found = list(records(text[at : at + size] for at in range(0, len(text), size)))
    assert found == list(records(text))
    assert [value for _, value in found] == values
