"""Train flair's tagger and its relation extractor, each with an encoder of its own."""

import time
from pathlib import Path

import flair
from flair.data import Corpus, Dictionary, Relation, Sentence
from flair.embeddings import TransformerWordEmbeddings
from flair.models import RelationExtractor, SequenceTagger
from flair.trainers import ModelTrainer
from flair.trainers.plugins import TrainerPlugin

BATCH = 16
ENCODER_RATE = 2e-4
HEAD_RATES = {"tagger": 5e-3, "relations": 1e-3}


class EpochClock(TrainerPlugin):
    def __init__(self):
        super().__init__()
        self.seconds = []

    @TrainerPlugin.hook
    def before_training_epoch(self, **_):
        self.started = time.perf_counter()

    @TrainerPlugin.hook
    def after_training_epoch(self, **_):
        self.seconds.append(time.perf_counter() - self.started)


def train(*, kind, records, encoder, epochs, bf16, folder):
    """Each epoch's seconds. The model is saved as `final-model.pt` in `folder`."""
    flair.set_seed(1)
    corpus = Corpus([_sentence(record) for record in records], sample_missing_splits=False)
    embeddings = TransformerWordEmbeddings(encoder, layers="-1", fine_tune=True, use_context=False)
    model = {"tagger": _tagger, "relations": _extractor}[kind](embeddings, corpus, records)
    clock = EpochClock()
    ModelTrainer(model, corpus).fine_tune(
        folder,
        learning_rate=ENCODER_RATE,
        decoder_learning_rate=HEAD_RATES[kind],
        mini_batch_size=BATCH,
        max_epochs=epochs,
        embeddings_storage_mode="none",
        reduce_transformer_vocab=True,
        use_amp=bf16,
        fused=True,
        save_final_model=False,
        plugins=[clock],
    )
    model.model_card = None  # It would pickle the clock.
    model.save(Path(folder, "final-model.pt"))
    return clock.seconds


def _tagger(embeddings, corpus, records):
    """As in flair's recipe for fine-tuning, but with a CRF."""
    labels = corpus.make_label_dictionary("ner", add_unk=False)
    return SequenceTagger(
        embeddings,
        labels,
        "ner",
        use_crf=True,
        use_rnn=False,
        reproject_embeddings=False,
        locked_dropout=0.0,
    )


def _extractor(embeddings, corpus, records):
    """It looks only at pairs whose entity labels have a relation somewhere in training."""
    labels, related = Dictionary(add_unk=False), set()
    labels.add_item("O")  # Without it, a pair with no relation has no class.
    for record in records:
        for head, tail, label in record["relations"]:
            labels.add_item(label)
            related.add((record["mentions"][head][2], record["mentions"][tail][2]))
    return RelationExtractor(
        embeddings, "relation", "ner", entity_pair_filters=sorted(related), label_dictionary=labels
    )


def _sentence(record):
    sentence = Sentence(record["words"])
    spans = [sentence[start:end] for start, end, _ in record["mentions"]]
    for span, (*_, label) in zip(spans, record["mentions"], strict=True):
        span.add_label("ner", label)
    for head, tail, label in record["relations"]:
        Relation(spans[head], spans[tail]).add_label("relation", label)
    return sentence
