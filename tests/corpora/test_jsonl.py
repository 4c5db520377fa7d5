import io
import json

import pytest

import relweave
from relweave.corpora.jsonl import read_documents, write_documents
from relweave.errors import InputError

RECORD = {
    "id": "a1",
    "text": "Ilka Voss leads Norvane.\u2028\ud800",
    "meta": {"date": "2020-01-01"},
    "mentions": [
        {"start": 0, "end": 9, "label": "agent", "named": True, "head_span": [5, 9], "kb": "Q1"},
        {"start": 16, "end": 23, "label": "organization", "named": False, "score": 0.97},
    ],
    "relations": [{"head": 0, "tail": 1, "label": "leads", "score": 1, "source": "desk"}],
    "sentences": [
        {
            "start": 0,
            "end": 9,
            "tokens": [[0, 4], [5, 9]],
            "heads": [1, -1],
            "phrases": [[0, 2, "NP"]],
        }
    ],
    "desk": {"page": 4},
}


def test_a_record_survives_whole_and_on_one_line():
    stream = io.StringIO()
    write_documents(read_documents(json.dumps(RECORD)), stream)
    (line,) = stream.getvalue().encode("utf-8").decode().splitlines()
    assert json.loads(line) == RECORD


@pytest.mark.parametrize(
    "text",
    [
        '{"text": "a"}\n{"text": "b"}',
        '\r\n{"text": "a"}\r\n\r\n{"text": "b", "mentions": null}\r\n',
        '[\n {\n  "text": "a"\n },\n {"text": "b"}\n]',
    ],
)
def test_only_text_is_required_however_the_file_is_laid_out(text):
    assert [document.text for document in read_documents(text)] == ["a", "b"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "Ilka"', "not valid JSON"),
        ('{"id": 1}', "'text' is missing"),
        ('{"text": 4}', "'text' must be of type str"),
        ('"Ilka"', "expected a JSON object"),
        ('{"text": "Ilka", "mentions": [{"start": 0, "end": 4}]}', "mention 0: 'label' is missing"),
        ('{"text": "Ilka", "mentions": [{"start": 0, "end": 5, "label": "a"}]}', "4 characters"),
        ('{"text": "Ilka", "mentions": [{"start": true, "end": 4, "label": "a"}]}', "type int"),
        ('{"text": "I a", "mentions": [{"start": 1, "end": 2, "label": "a"}]}', "white space"),
        ('{"text": "Ilka", "relations": [{"head": 0, "tail": -1, "label": "a"}]}', "0 mentions"),
        ('{"text": "Ilka", "sentences": [{"start": 0, "end": 2, "tokens": [[0, 4]]}]}', "order"),
        (
            '{"text": "🚀🚀 Ilka left", "mentions": [{"start": 5, "end": 9, "label": "a", '
            '"text": "Ilka"}]}',
            "quotes 'Ilka', but its offsets give 'ka l'",
        ),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, line, cause):
    path = tmp_path / "bad.jsonl"
    path.write_text('{"text": "fine"}\n\n' + line + "\n", encoding="utf-8")
    with pytest.raises(InputError, match=f"bad.jsonl: line 3: .*{cause}"):
        relweave.read(path)
