"""Fetching a Hugging Face encoder without running any code of its own."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch

from relweave.errors import ModelError, first_line
from relweave.nn.encoders.attention import use_short_attention
from relweave.nn.int8.bert import read_bert


class Pretrained(NamedTuple):
    model: Any
    tokenizer: Any
    revision: str | None
    """The hub's commit, or None for a folder."""


def load_pretrained(name: str, revision: str | None, *, safetensors_only: bool) -> Pretrained:
    """The cache comes first: offline, the hub's client would retry each optional file at length."""
    with suppress(ModelError):
        return _load(name, revision, safetensors_only, cached=True)
    return _load(name, revision, safetensors_only, cached=False)


def load_small_bert(name: str, revision: str | None) -> Pretrained | None:
    """The encoder as one that can run in int8, if it is of that kind. `revision` is a commit."""
    folder = Path(name)
    if not folder.is_dir():
        from huggingface_hub import try_to_load_from_cache

        find = partial(try_to_load_from_cache, name, "model.safetensors", revision=revision)
        if not isinstance(find(), str):
            load_pretrained(name, revision, safetensors_only=True)  # It fetches the files.
        folder = Path(str(find())).parent
    found = read_bert(folder)
    return Pretrained(*found, revision) if found else None


def _load(name: str, revision: str | None, safetensors_only: bool, *, cached: bool) -> Pretrained:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from transformers import AutoModel, AutoTokenizer  # Seconds that a BiLSTM need not wait.

    is_folder = Path(name).is_dir()
    try:
        with quietly():
            if not is_folder:
                if not cached:  # Unlike a download, this fails at once without a connection.
                    get_hf_file_metadata(hf_hub_url(name, "config.json", revision=revision))
                config = hf_hub_download(
                    name, "config.json", revision=revision, local_files_only=cached
                )
                revision = Path(config).parent.name
            source = {"revision": revision, "trust_remote_code": False, "local_files_only": cached}
            model, report = AutoModel.from_pretrained(
                name,
                **source,
                adapter_kwargs={"local_files_only": cached},
                dtype=torch.float32,
                use_safetensors=safetensors_only or None,
                # On a CPU the fused attention kernels are the slower ones for sentences in bf16.
                attn_implementation=None if torch.cuda.is_available() else "eager",
                output_loading_info=True,
            )
            tokenizer = AutoTokenizer.from_pretrained(name, **source)
    except Exception as error:  # These libraries and their HTTP client share no base class.
        advice = "" if is_folder else " Check the name and the connection, or give a folder."
        raise ModelError(
            f"Could not load the encoder '{name}': {first_line(error).rstrip('.')}.{advice}"
        ) from None
    if model.config.is_encoder_decoder or not hasattr(tokenizer, "backend_tokenizer"):
        raise ModelError(f"'{name}' is not an encoder with a tokenizer.json, such as BERT.")
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise ModelError(
            f"The encoder '{name}' lacks {len(missing)} weights, such as {missing[0]}."
        )
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ModelError(f"The encoder '{name}' lacks its tokenizer's files.")
    if hasattr(model, "pooler"):
        model.pooler = None
    if not torch.cuda.is_available():
        use_short_attention(model)
    return Pretrained(model, tokenizer, None if is_folder else revision)


@contextmanager
def quietly() -> Iterator[None]:
    """Hide transformers' bars, and its reports on the pretraining heads that we do not use."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
