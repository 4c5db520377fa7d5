"""Encoders: words in, one vector a word out."""

from relweave.nn.encoders.base import Encoder, NoEncoder
from relweave.nn.encoders.bilstm import BiLSTMEncoder
from relweave.nn.encoders.embedding import EmbeddingEncoder
from relweave.nn.encoders.transformer import TransformerEncoder

ENCODERS: dict[str, type[Encoder]] = {
    "embedding": EmbeddingEncoder,
    "bilstm": BiLSTMEncoder,
    "transformer": TransformerEncoder,
    "none": NoEncoder,
}
