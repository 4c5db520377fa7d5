import pytest

import relweave
from relweave.document import Document
from relweave.training.corpus import load
from tests.support import compose, mention_of, run_training, save_documents


def test_a_share_of_the_training_documents_is_the_same_for_every_seed():
    def splits(*overrides):
        corpus = load(compose(*overrides), summarized=False)[1]
        return [[each.id for each in split] for split in (corpus.train, corpus.dev, corpus.test)]

    whole, half, quarter = (splits(f"data.train_share={share}") for share in (1, 0.5, 0.25))
    assert [len(each[0]) for each in (whole, half, quarter)] == [28, 14, 7]
    assert {*quarter[0]} < {*half[0]} < {*whole[0]}
    assert quarter[0] != whole[0][:7]
    assert quarter[1:] == whole[1:]
    assert splits("data.train_share=0.25", "seed=2") == quarter
    assert len(splits("data.train_share=0.001")[0]) == 1


@pytest.mark.parametrize("name", [["Baden-Tarsk"], ["Baden", "-", "Tarsk"]])
def test_a_model_splits_raw_text_as_its_corpus_was_split(tmp_path, name):
    document = Document.from_tokens([["Visit", *name, "soon"]])
    document.mentions = [mention_of(document.text, " ".join(name), "location")]
    data = save_documents(tmp_path / "data.jsonl", [document])
    settings = ("data=files", f"data.train={data}", "data.dev_share=0", "trainer.max_epochs=1")
    run_training(tmp_path / "first", *settings, "encoder=embedding")
    run_training(tmp_path / "next", *settings, f"init={tmp_path / 'first'}")
    for run in ("first", "next"):
        segmenter = relweave.load(tmp_path / run).segmenter
        (example,) = segmenter(Document("Visit Baden-Tarsk soon"), annotated=False)
        assert example.words == ["Visit", *name, "soon"]
