import relweave
from relweave.document import Document
from relweave.example import surround
from tests.support import example_of, mention_of, run_training, save_documents


def test_a_sentence_gets_the_nearest_words_of_its_neighbours():
    examples = [example_of([*words], []) for words in ("ab", "c", "def")]
    surround(examples, 2)
    assert ["".join(each.passage) for each in examples] == ["abcd", "abcde", "bcdef"]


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

    for words in (0, 3):
        run_training(tmp_path / str(words), *settings, "encoder=bilstm", f"context={words}")
    run_training(tmp_path / "next", *settings[:3], f"init={tmp_path / '3'}")
    assert labels(tmp_path / "3") == labels(tmp_path / "next") == [["agent"], ["location"]]
    first, second = labels(tmp_path / "0")
    assert first == second
