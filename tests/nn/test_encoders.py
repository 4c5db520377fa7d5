import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from relweave import store
from relweave.errors import ModelError
from relweave.nn.encoders import ENCODERS, TransformerEncoder
from relweave.nn.encoders.vectors import PretrainedVectors
from tests.support import compose

SENTENCES = [["Ilka", "left"], ["Ilka", "\u200b", "visited", "\xad", "Tarsk"], ["Norvanesque"] * 9]


@pytest.fixture(params=["embedding", "bilstm", "minilm"])
def encoder(request, tiny_bert):
    spec = compose(f"encoder={request.param}")["encoder"]
    del spec["learning_rate"]
    if "name" in spec:
        spec["name"] = str(tiny_bert)
    return store.build(ENCODERS, spec | ENCODERS[spec["kind"]].survey(SENTENCES[:2])).eval()


@pytest.fixture(scope="module")
def bert(tiny_bert):
    return TransformerEncoder(name=str(tiny_bert), window=20).eval()


def encode(encoder, sentences):
    with torch.no_grad():
        return encoder(encoder.prepare(sentences))


def test_each_word_has_a_vector_that_its_batch_does_not_change(encoder):
    together = encode(encoder, SENTENCES)
    assert together.shape == (3, 9, encoder.width)
    for row, words in enumerate(SENTENCES):
        (alone,) = encode(encoder, [words])
        torch.testing.assert_close(together[row, : len(words)], alone, atol=1e-5, rtol=0)
        assert alone.abs().sum(1).all()


def test_only_the_embedding_encoder_ignores_context(encoder):
    first, second = encode(encoder, [["Ilka", "left"], ["Ilka", "visited"]])[:, 0]
    assert torch.equal(first, second) == (type(encoder) is ENCODERS["embedding"])


def test_a_pretrained_vector_is_the_mean_of_its_subwords_rows(bert, tiny_bert):
    vectors = PretrainedVectors.fetch(str(tiny_bert))
    table = bert.transformer.get_input_embeddings().weight
    rows = table[bert.tokenizer.convert_tokens_to_ids(["k", "##a", "!"])]
    found = vectors(vectors.prepare(["Il", "Ka!"]))[1]
    assert torch.corrcoef(torch.stack([found, rows.mean(0) - table.mean(0)]))[0, 1] > 0.9999


def test_a_word_is_the_mean_of_its_subwords(bert):
    inputs = bert.tokenizer(["Il", "ka!"], is_split_into_words=True, return_tensors="pt")
    (states,) = bert.transformer(**inputs).last_hidden_state
    expected = torch.stack([states[1:3].mean(0), states[3:6].mean(0)])
    torch.testing.assert_close(encode(bert, [["Il", "ka!"]])[0], expected)


@given(
    st.lists(st.lists(st.text("abc", min_size=1, max_size=30), min_size=1), min_size=1, max_size=3)
)
def test_windows_give_every_subword_once_with_context_on_both_sides(bert, sentences):
    batch = bert.prepare(sentences)
    expected = [bert.tokenizer(s, is_split_into_words=True).input_ids[1:-1] for s in sentences]
    assert batch["ids"].size(1) <= 20
    assert batch["ids"].flatten()[batch["source"]].tolist() == [i for ids in expected for i in ids]
    before = (batch["source"] % batch["ids"].size(1) - 1).split([len(ids) for ids in expected])
    assert all((each[3:] >= 3).all() and (each[:-3] < 15).all() for each in before)


def test_a_special_token_in_the_text_is_text(bert):
    (ids,) = bert.prepare([["[SEP]"]])["ids"].tolist()
    assert ids.count(bert.tokenizer.sep_token_id) == 1


def test_an_uncased_model_can_learn_casing(tiny_bert):
    encoder = TransformerEncoder(name=str(tiny_bert), window=20).eval()
    torch.nn.init.normal_(encoder.casings.weight[1:])
    assert not torch.allclose(*encode(encoder, [["Velm"], ["velm"]]))


def test_byte_level_vocabularies_get_their_spaces():
    from transformers import AutoTokenizer

    from relweave.nn.encoders.subwords import Subwords

    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    subwords = Subwords(tokenizer.backend_tokenizer, window=64, padding=1, unknown=3)
    batch = subwords([["Ilka", "leads", "Norvane"]])
    assert (
        batch["ids"][batch["attended"] > 0].tolist() == tokenizer(" Ilka leads Norvane").input_ids
    )
    assert not subwords.uncased


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(ModelError, match="Could not load the encoder"):
        TransformerEncoder(name=str(tmp_path), window=20)


def test_frozen_layers_get_no_gradient_and_without_dropout_passes_agree():
    name = "sentence-transformers/all-MiniLM-L6-v2"
    encoder = ENCODERS["transformer"](name=name, window=32, frozen_layers=4, regularised=False)
    inputs = encoder.prepare([["Ilka", "left"]])
    assert encoder.training
    assert torch.equal(encoder(inputs), encoder(inputs))
    encoder(inputs).sum().backward()
    moved = {name for name, p in encoder.transformer.named_parameters() if p.grad is not None}
    assert {name.split(".")[2] for name in moved} == {"4", "5"}


@pytest.mark.parametrize("kind", ["bert", "distilbert", "roberta", "xlm-roberta"])
@pytest.mark.parametrize("padding", [0, 3])
def test_short_attention_gives_what_transformers_own_does(kind, padding):
    from transformers import AutoConfig, AutoModel

    from relweave.nn.encoders.attention import use_short_attention

    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "num_hidden_layers": 2, "vocab_size": 20}
    model = AutoModel.from_config(AutoConfig.for_model(kind, initializer_range=0.5, **sizes)).eval()
    ids, attended = torch.randint(2, 20, (2, 7)), torch.ones(2, 7, dtype=torch.long)
    attended[0, 7 - padding :] = 0
    wanted = model(ids, attention_mask=attended).last_hidden_state
    use_short_attention(model)
    assert model.config._attn_implementation == "relweave"
    found = model(ids, attention_mask=attended).last_hidden_state
    torch.testing.assert_close(found, wanted, atol=1e-4, rtol=0)
