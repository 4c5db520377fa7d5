import os
import string
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support import SMALL, run_training

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RELWEAVE_CACHE", str(tmp_path_factory.mktemp("cache")))
        if data := os.environ.get("RELWEAVE_DATA"):
            patch.setenv("RELWEAVE_DATA", str(Path(data).resolve()))
        yield


@pytest.fixture(scope="session")
def public_data(_own_cache):
    if not os.environ.get("RELWEAVE_DATA"):
        pytest.skip("needs the public corpora: set RELWEAVE_DATA to the folder that holds them")
    return Path(os.environ["RELWEAVE_DATA"])


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """An untrained, uncased BERT whose subwords are single characters."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("tiny-bert")
    letters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "max_position_embeddings": 66}
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=1, num_attention_heads=2, **sizes)
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def sample_run(tmp_path_factory, _own_cache):
    """A BiLSTM with all three graphs, which knows the sample's training split well."""
    out = tmp_path_factory.mktemp("runs") / "sample"
    return run_training(out, "encoder=bilstm", "trainer.max_epochs=14", *SMALL)
