import json
import tracemalloc

import pytest

import relweave
from relweave import files, limits
from relweave.corpora.reading import stream
from relweave.document import Document, Mention, Relation, Sentence
from relweave.errors import InputError
from relweave.segmentation import Segmenter
from tests.support import run_training, save_documents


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


@pytest.mark.parametrize(
    ("name", "gap"), [("Ilka Voss", " and then "), ("Ilka van Voss", ", "), ("Ilka A Voss", "\n")]
)
def test_text_without_a_sentence_end_is_cut_between_its_names(name, gap):
    text = (name + gap) * 1_500
    examples = Segmenter("en")(Document(text), annotated=False)
    assert max(len(example.words) for example in examples) <= limits.LONGEST_SENTENCE
    assert "".join(word for example in examples for word in example.words) == "".join(text.split())
    assert sum(" ".join(example.words).count(name) for example in examples) == 1_500


def test_a_sentence_at_the_limit_stays_whole():
    segment, text = Segmenter("en"), "and " * limits.LONGEST_SENTENCE
    assert len(segment(Document(text), annotated=False)) == 1
    assert len(segment(Document(text + "so"), annotated=False)) == 2


def test_an_annotated_mention_survives_the_cut():
    text = "old port " * 1_500
    mentions = [Mention(at + 4, at + 12, "place") for at in range(0, len(text) - 9, 9)]
    examples = Segmenter("en")(Document(text, mentions=mentions), annotated=True)
    covered = [e.words[placed.start : placed.end] for e in examples for placed in e.mentions]
    assert covered == [["port", "old"]] * len(mentions)


def test_a_given_sentence_past_the_limit_is_refused_where_there_are_relations(sample_run, tmp_path):
    text = "Ilka and " * (limits.LONGEST_GIVEN_SENTENCE // 9 + 2)
    mentions = [Mention(0, 4, "agent"), Mention(9, 13, "agent")]
    document = Document(text, "long", sentences=[Sentence(0, len(text) - 1)], mentions=mentions)
    document.relations.append(Relation(0, 1, "kin_of"))
    refusal = r"document long: a sentence has 50,012 characters.*limit is 50,000"
    with pytest.raises(InputError, match=refusal):
        relweave.load(sample_run.folder)(document)
    data = save_documents(tmp_path / "a.jsonl", [document])
    settings = ("data=files", f"data.train={data}", "encoder=embedding", "trainer.max_epochs=1")
    with pytest.raises(InputError, match=refusal):
        run_training(tmp_path / "joint", *settings)
    tagger = run_training(tmp_path / "entities", *settings, "task=entities")
    assert relweave.load(tagger.folder)(document).sentences == document.sentences
