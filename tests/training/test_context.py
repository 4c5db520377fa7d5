import pytest

import relweave
from relweave.document import Document
from relweave.example import join_sentences, passages
from tests.support import example_of, mention_of, run_training, save_documents


@pytest.mark.parametrize(
    ("words", "wanted"),
    [(0, "ab c def gh"), (1, "ab c def gh"), (7, "abc defgh"), (8, "abcdefgh")],
)
def test_passages_hold_whole_sentences_and_are_of_like_length(words, wanted):
    examples = [example_of([*each], []) for each in ("ab", "c", "def", "gh")]
    join_sentences(examples, words)
    assert " ".join("".join(group[0].passage) for group in passages(examples)) == wanted
    for each in examples:
        assert each.passage[each.start :][: len(each.words)] == each.words


def test_only_with_context_does_a_neighbour_settle_a_class(tmp_path):
    texts = {
        "agent": "Meet my friend. Tarsk is old.",
        "location": "Then visit a town. Tarsk is old.",
    }
    gold = [Document(text, mentions=[mention_of(text, "Tarsk", c)]) for c, text in texts.items()]
    data = save_documents(tmp_path / "data.jsonl", gold)
    settings = ("data=files", f"data.train={data}", "data.dev_share=0", "trainer.max_epochs=80")

    def labels(model):
        return [[m.label for m in d.mentions] for d in relweave.load(model).pipe(texts.values())]

    for words in (0, 20):
        run_training(tmp_path / str(words), *settings, "encoder=bilstm", f"context={words}")
    run_training(tmp_path / "next", *settings[:3], f"init={tmp_path / '20'}")
    assert labels(tmp_path / "20") == labels(tmp_path / "next") == [["agent"], ["location"]]
    first, second = labels(tmp_path / "0")
    assert first == second
