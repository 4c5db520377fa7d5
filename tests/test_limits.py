import json
import time
import tracemalloc

import pytest

import relweave
from relweave import files, limits
from relweave.corpora.reading import stream
from relweave.document import Document, Mention
from relweave.errors import InputError
from relweave.segmentation import Segmenter


def test_a_document_past_the_limit_is_refused_wherever_it_comes_from(tmp_path):
    text = "a " * (limits.LONGEST_DOCUMENT // 2) + "b"
    (tmp_path / "a.txt").write_text(text)
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": text}))
    for name in ("a.txt", "a.jsonl"):
        with pytest.raises(InputError, match=f"{name}: .*limit of 20,000,000 characters"):
            relweave.read(tmp_path / name)
    with pytest.raises(InputError, match="limit of 20,000,000"):
        Segmenter("en")(Document(text), annotated=False)


def brackets(depth):
    return "(S " * depth + "(NN a)" + ")" * depth


def chain(depth):
    return "".join(f"{n + 1}\ta\t_\t_\t_\t_\t{n}\tdep\t_\t_\n" for n in range(depth))


@pytest.mark.parametrize(("name", "tree"), [("a.ptb", brackets), ("a.conllu", chain)])
def test_a_tree_is_read_up_to_the_limit_and_refused_far_beyond(tmp_path, name, tree):
    (tmp_path / name).write_text(tree(limits.DEEPEST_TREE))
    relweave.read(tmp_path / name)[0].check()
    for depth in (limits.DEEPEST_TREE + 1, 5_000):
        (tmp_path / name).write_text(tree(depth))
        with pytest.raises(InputError, match=f"{name}: line 1: .*limit of 400 levels"):
            relweave.read(tmp_path / name)


def test_json_lines_are_streamed(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_CHUNK", 20_000)
    path = tmp_path / "a.jsonl"
    line = json.dumps({"text": "Zoë left. " * 200}, ensure_ascii=False) + "\n"
    path.write_text(line * 4_000, encoding="utf-8")
    next(stream(path, [path]))  # What the first call imports is not the file's cost.
    tracemalloc.start()
    count = sum(document.text.count("Zoë") for document in stream(path, [path]))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 800_000
    assert peak < path.stat().st_size / 4


@pytest.mark.parametrize("unit", ["Ilka joined Norvane Ltd. The board met. ", "Ilka and more, "])
def test_a_document_on_one_line_takes_linear_time(tmp_path, unit):
    def seconds(repeats):
        mentions = [Mention(at * len(unit), at * len(unit) + 4, "p") for at in range(repeats)]
        records = [{"start": each.start, "end": each.end, "label": "p"} for each in mentions]
        (tmp_path / "a.jsonl").write_text(json.dumps({"text": unit * repeats, "mentions": records}))
        started = time.process_time()
        examples = segmenter(relweave.read(tmp_path / "a.jsonl")[0], annotated=True)
        assert sum(len(example.mentions) for example in examples) == repeats
        return time.process_time() - started

    segmenter = Segmenter("en")
    assert seconds(20_000) < 40 * seconds(2_000)  # A quadratic cost would give 100.
