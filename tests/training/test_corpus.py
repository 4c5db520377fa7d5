from relweave.training.corpus import load
from tests.support import compose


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
