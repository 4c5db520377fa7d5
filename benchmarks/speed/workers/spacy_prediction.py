"""spaCy's small English pipeline, whole, in one process."""

import spacy

from benchmarks.speed.workers.clock import median_each, timed

PIPELINE = "en_core_web_sm"


def pipe(*, warm_up, texts, batch_size):
    nlp = spacy.load(PIPELINE)
    list(nlp.pipe(warm_up, batch_size=batch_size))
    return timed(list, nlp.pipe(texts, batch_size=batch_size))[0]


def names(*, texts):
    docs = spacy.load(PIPELINE).pipe(texts)
    return [[(each.start_char, each.end_char, each.label_) for each in doc.ents] for doc in docs]


def one_by_one(*, warm_up, texts):
    nlp = spacy.load(PIPELINE)
    median_each(nlp, warm_up)
    return median_each(nlp, texts)
