"""flair from text to mentions and relations.

Each text is one sentence with spaces between its tokens, so flair splits at spaces only. Its
default tokenizer is slower, and cuts abbreviations and amounts otherwise than CoNLL04 does.
"""

from functools import partial
from pathlib import Path

import torch
from flair.data import Sentence
from flair.embeddings import TransformerDocumentEmbeddings
from flair.models import RelationClassifier, RelationExtractor, SequenceTagger

from benchmarks.speed.workers.clock import timed

BATCH = 32


def pipe(*, folder, bf16, warm_up, workloads):
    """The tagger and the `RelationExtractor`: each workload's seconds and predictions."""
    annotate = partial(_annotate, *_load(folder), bf16)
    if warm_up:
        annotate(warm_up)
    return {name: _measure(annotate, texts) for name, texts in workloads.items()}


def pipe_pairs(*, folder, encoder, bf16, warm_up, filtered, unfiltered):
    """The tagger and an untrained `RelationClassifier`, which costs what a trained one does.

    `filtered` gets its limits: on the entity labels, the distance and the context. `unfiltered`
    has every pair classified in its whole sentence.
    """
    tagger, extractor = _load(folder)
    embeddings = TransformerDocumentEmbeddings(encoder, layers="-1")
    unlimited = {
        "max_allowed_tokens_between_entities": None,
        "max_surrounding_context_length": None,
    }
    results = {}
    for name, texts, limits in (
        ("filtered", filtered, {"entity_pair_labels": extractor.entity_pair_filters}),
        ("unfiltered", unfiltered, unlimited),
    ):
        classifier = RelationClassifier(
            embeddings, extractor.label_dictionary, "relation", "ner", **limits
        ).eval()
        annotate = partial(_annotate, tagger, classifier, bf16)
        annotate(warm_up)
        results[name] = {"seconds": timed(annotate, texts)[0]}
    return results


def _load(folder):
    return (
        SequenceTagger.load(Path(folder, "tagger", "final-model.pt")),
        RelationExtractor.load(Path(folder, "relations", "final-model.pt")),
    )


def _annotate(tagger, relater, bf16, texts):
    """A text is a string or a list of tokens. `predict` sorts by length and keeps no vectors."""
    sentences = [Sentence(text, use_tokenizer=False) for text in texts]
    with torch.autocast("cpu", enabled=bf16):
        tagger.predict(sentences, mini_batch_size=BATCH)
        relater.predict(sentences, mini_batch_size=BATCH)
    return sentences


def _measure(annotate, texts):
    seconds, sentences = timed(annotate, texts)
    return {"seconds": seconds, "predictions": [_record(sentence) for sentence in sentences]}


def _record(sentence):
    spans = sentence.get_spans("ner")
    return {
        "mentions": [(s.start_position, s.end_position, s.get_label("ner").value) for s in spans],
        "relations": [
            (spans.index(each.first), spans.index(each.second), each.get_label("relation").value)
            for each in sentence.get_relations("relation")
        ],
    }
