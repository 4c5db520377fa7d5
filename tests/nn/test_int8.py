import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from numba import njit
from torch import nn

import relweave
from relweave import store
from relweave.errors import ModelError
from relweave.nn.encoders import TransformerEncoder
from relweave.nn.encoders.pretrained import load_pretrained, load_small_bert
from relweave.nn.gnn import GraphEncoder
from relweave.nn.int8.bert import Bert, read_bert
from relweave.nn.int8.graphs import RoundedGraphEncoder
from relweave.nn.int8.heads import round_heads
from relweave.nn.int8.linear import RoundedLinear
from relweave.nn.int8.registers import IS_SUPPORTED, SIGNED, UNSIGNED, multiply_tile
from relweave.parser.sources import load_parser
from tests.support import CHECKOUT

pytestmark = pytest.mark.skipif(not IS_SUPPORTED, reason="needs a CPU with AVX2")


def error(found, wanted):
    """That of the worst row, as a share of its length."""
    return ((found - wanted).norm(dim=-1) / wanted.norm(dim=-1)).max()


@pytest.fixture(scope="module", params=[2, 4], ids="{} heads".format)
def small_bert(request, tiny_bert, tmp_path_factory):
    from transformers import BertConfig, BertModel

    folder = shutil.copytree(tiny_bert, tmp_path_factory.mktemp("small") / "bert")
    sizes = {"hidden_size": 128, "intermediate_size": 256, "max_position_embeddings": 202}
    shape = {"num_hidden_layers": 2, "num_attention_heads": request.param, **sizes}
    torch.manual_seed(0)
    model = BertModel(BertConfig.from_pretrained(tiny_bert, initializer_range=0.1, **shape))
    for weights in model.parameters():
        if weights.dim() == 1:
            weights.data += 0.2 * torch.randn_like(weights)
    model.save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def encoders(small_bert):
    both = [TransformerEncoder(name=str(small_bert), window=200, int8=each) for each in (0, 1)]
    for encoder in both:
        encoder.eval().requires_grad_(False).freeze(torch.float32)
    assert isinstance(both[1].transformer, Bert)
    return both


@given(st.lists(st.integers(1, 260), min_size=1, max_size=6))
def test_an_encoder_is_near_transformers_own_and_the_same_alone_as_in_a_batch(encoders, lengths):
    plain, rounded = encoders
    sentences = [[chr(97 + n * length % 26) for n in range(length)] for length in lengths]
    found, wanted = (each(each.prepare(sentences)) for each in (rounded, plain))
    for row, words in enumerate(sentences):
        assert error(found[row, : len(words)], wanted[row, : len(words)]) < 0.06
        assert torch.equal(found[row, : len(words)], rounded(rounded.prepare([words]))[0])


@pytest.mark.parametrize(
    ("file", "change"),
    [
        ("config.json", {"hidden_act": "relu"}),
        ("config.json", {"model_type": "roberta"}),
        ("config.json", {"is_decoder": True}),
        ("config.json", {"position_embedding_type": "relative_key"}),
        ("config.json", {"num_attention_heads": 8}),
        ("config.json", {"intermediate_size": 384}),
        ("config.json", {"num_hidden_layers": 3}),
        ("tokenizer_config.json", {"do_lower_case": False}),
    ],
)
def test_any_other_encoder_is_left_to_transformers(small_bert, tmp_path, file, change):
    path = shutil.copytree(small_bert, tmp_path / "other") / file
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    assert read_bert(path.parent) is None


def test_a_damaged_encoder_is_named(small_bert, tmp_path):
    folder = shutil.copytree(small_bert, tmp_path / "damaged")
    (folder / "model.safetensors").write_bytes(b"half a file")
    with pytest.raises(ModelError, match="Could not load the encoder"):
        TransformerEncoder(name=str(folder), window=20, int8=True)


def test_the_shipped_encoder_splits_words_as_in_training():
    spec = store.read_spec(store.SHIPPED)["encoder"]
    ours = load_small_bert(spec["name"], spec["revision"]).tokenizer
    theirs = load_pretrained(spec["name"], spec["revision"], safetensors_only=True).tokenizer
    text = "Zoë O'Neill's 東京 office\u200b cost $3.5m \N{SNOWMAN}"
    assert ours.unk_token_id == theirs.unk_token_id
    ours.backend_tokenizer.no_padding()
    assert ours.backend_tokenizer.encode(text).ids == theirs(text).input_ids


@pytest.mark.parametrize("rows", [(0,), (1,), (3, 35)])
@pytest.mark.parametrize("outlier", [0, 100])
def test_a_linear_map_is_near_the_plain_one_despite_an_outlier(rows, outlier):
    torch.manual_seed(0)
    plain, x = nn.Linear(256, 96).requires_grad_(False), torch.randn(*rows, 256)
    x[..., 5], plain.weight[:, 5] = outlier, 0
    found = RoundedLinear(plain)(x)
    assert found.shape == (*rows, 96)
    assert not x.numel() or error(found, plain(x)) < (0.08 if outlier else 0.02)


def test_a_product_of_bytes_is_exact_even_at_their_extremes():
    random = np.random.default_rng(0)
    left = random.integers(0, 256, (8, 256)).astype(UNSIGNED)
    right = random.integers(-127, 128, (32, 256)).astype(SIGNED)
    left[0], right[0], right[1] = 255, 127, -127
    out = np.empty((8, 32), np.float32)
    multiply = njit(lambda out, left, right: multiply_tile(out, left, right, 0, 8, 2))
    multiply(out, left.view(np.int32), right.view(np.int32).T.copy())
    np.testing.assert_array_equal(out, left.astype(int) @ right.astype(int).T)


def test_zeros_give_the_bias():
    plain = nn.Linear(128, 32).requires_grad_(False)
    plain.weight[0] = 0
    torch.testing.assert_close(RoundedLinear(plain)(torch.zeros(1, 128))[0], plain.bias)


@given(st.integers(1, 250), st.integers(0, 400), st.integers(1, 3))
def test_a_graph_encoder_is_near_the_plain_one(nodes, edges, depth):
    torch.manual_seed(0)
    plain = GraphEncoder("rgcn", width=128, depth=depth).requires_grad_(False)
    for weights in plain.parameters():
        if weights.dim() == 1:
            weights += 0.2 * torch.randn_like(weights)
    x, edge_index = torch.randn(nodes, 128), torch.randint(nodes, (2, edges))
    assert error(RoundedGraphEncoder(plain)(x, edge_index), plain(x, edge_index)) < 0.03


def test_only_parts_that_fit_are_rounded():
    kinds = [("rgcn", 128, 1), ("rgcn", 128, 0), ("rgcn", 96, 1), ("gcn", 128, 1)]
    graphs = [GraphEncoder(layer, width=width, depth=depth) for layer, width, depth in kinds]
    linears = [nn.Linear(128, 32), nn.Linear(128, 9), nn.Linear(96, 32), nn.Linear(128, 32, False)]
    model = nn.ModuleList([nn.ModuleList(graphs), nn.ModuleList(linears)])
    round_heads(model)
    assert [type(each) for each in model[0]] == [RoundedGraphEncoder, *[GraphEncoder] * 3]
    assert [type(each) for each in model[1]] == [RoundedLinear, *[nn.Linear] * 3]


def test_the_shipped_model_finds_nearly_what_it_does_in_fp32():
    documents = relweave.read(CHECKOUT / "examples/articles")
    rounded, plain = (relweave.load(device="cpu", precision=each) for each in ("auto", "fp32"))
    assert (rounded.extractor.is_int8, plain.extractor.is_int8) == (True, False)
    scores, _ = rounded.evaluate(list(plain.pipe(documents)))
    assert scores["entity"]["f1"] > 98
    assert scores["relation"]["f1"] > 94


def test_a_named_precision_is_kept():
    assert not load_parser(device="cpu", precision="bf16").is_int8


def test_parses_are_the_same_in_streams_as_alone():
    parser, random = load_parser(device="cpu"), np.random.default_rng(0)
    words = ["The", "mayor", "of", "Tarsk", "opened", "a", "bridge", ","]
    sentences = [random.choice(words, length).tolist() for length in random.integers(1, 40, 150)]
    assert parser.parse(sentences)[:20] == [parser.parse([each])[0] for each in sentences[:20]]


def test_the_shipped_model_starts_without_transformers_model_code():
    loading = "import gc, relweave, sys; relweave.load(device='cpu')('Hi.')"
    script = f"{loading}; print(gc.isenabled(), *sys.modules)"
    said = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    collecting, *modules = said.stdout.split()
    assert collecting == "True"
    assert "transformers.modeling_utils" not in modules


def test_the_run_that_compiles_the_kernels_gives_the_same_numbers_as_later_ones(tmp_path):
    script = (
        "import relweave, sys; model = relweave.load(device='cpu'); "
        "print([(d.mentions, d.relations) for d in model.pipe(relweave.read(sys.argv[1]))])"
    )
    command = [sys.executable, "-c", script, CHECKOUT / "examples/articles"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, later = (subprocess.check_output(command, env=environment) for _ in range(2))
    assert b"score" in first
    assert first == later
