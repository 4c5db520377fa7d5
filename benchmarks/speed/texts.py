"""The texts that are timed, and the scores of what is predicted for them."""

import random
from dataclasses import replace
from functools import cache

import relweave
from relweave import Document, Mention, Relation
from relweave.corpora.jsonl import write_documents
from relweave.corpora.named import fetch, load_corpus
from relweave.scoring.extraction import score_extraction

SHORT_WORDS = 12
CROWDED_MENTIONS = 7
SENTENCES = [
    "Ilka Voss, who leads Norvane, met the dockers' union in Rotterdam on Monday.",
    "Tomas Reyl of the Harbour Trust accused the mayor of Gdansk of delaying the inquiry.",
    "Two lorries owned by Kestrel Freight reached Lyon with Anna Brandt's relief team.",
    "Mara Quill joined the Northern League in March, and will speak for it in Oslo.",
    "The health ministry of Peru signed an agreement with Daniel Okoro's foundation.",
    "Police in Leeds questioned Peter Halden, a former director of Ashby Steel.",
]

corpus = cache(load_corpus)


@cache
def news(year):
    """Wikinews articles. The shipped model was trained on some of 2019, and on none of 2020."""
    return [document.text for document in relweave.read(fetch(f"wikinews/wikinews_{year}.csv"))]


def news_sentences():
    """The distinct sentences of the 2020 articles that the `news` corpus has as its test split."""
    quotes = (each.quote(sentence) for each in corpus("news").test for sentence in each.sentences)
    return list(dict.fromkeys(quotes))


def mixed_articles():
    """Some 400,000 words of distinct news and Wikipedia text, in a fixed random order."""
    redocred = corpus("redocred")
    wikipedia = [document.text for document in redocred.train + redocred.test]
    articles = list(dict.fromkeys(news(2019) + news(2020) + wikipedia))
    random.Random(0).shuffle(articles)
    return articles


def short_and_crowded():
    """Re-DocRED's test sentences of few words, and those with many people, bodies and places."""
    short, crowded = [], []
    for document in corpus("redocred").test:
        names = {(m.start, m.end) for m in document.mentions if m.label in ("PER", "ORG", "LOC")}
        for sentence in document.sentences:
            if (
                sum(sentence.start <= start < sentence.end for start, _ in names)
                >= CROWDED_MENTIONS
            ):
                crowded.append(document.quote(sentence))
            elif len(sentence.tokens) <= SHORT_WORDS:
                short.append(document.quote(sentence))
    return list(dict.fromkeys(short)), list(dict.fromkeys(crowded))


def count_words(texts):
    """Runs of characters between white space: one count, whatever a system's tokens are."""
    return sum(len(text.split()) for text in texts)


def save(documents, path):
    """Documents or plain texts as JSON Lines."""
    with path.open("w", encoding="utf-8") as stream:
        write_documents((Document(d) if isinstance(d, str) else d for d in documents), stream)
    return path


def tokenised(document):
    """A one-sentence document for a peer: words, mentions counted in words, and relations."""
    (sentence,) = document.sentences
    starts, ends = zip(*sentence.tokens, strict=True)
    return {
        "words": [document.text[start:end] for start, end in sentence.tokens],
        "mentions": [
            (starts.index(m.start), ends.index(m.end) + 1, m.label) for m in document.mentions
        ],
        "relations": [(each.head, each.tail, each.label) for each in document.relations],
    }


def score(gold, predictions, *, stops=True):
    """Entity and strict relation F1 of a worker's predictions, whose offsets count characters.

    CoNLL04 often has a sentence's full stop inside a name. Without `stops`, no span ends in one.
    """
    predicted = [
        replace(
            document,
            mentions=[Mention(*each) for each in record["mentions"]],
            relations=[Relation(*each) for each in record["relations"]],
        )
        for document, record in zip(gold, predictions, strict=True)
    ]
    sides = [side if stops else [*map(_without_stops, side)] for side in (gold, predicted)]
    return f1s(score_extraction(*sides, task="joint"))


def _without_stops(document):
    mentions = [
        replace(each, end=each.start + max(1, len(document.quote(each).rstrip(". "))))
        for each in document.mentions
    ]
    return replace(document, mentions=mentions)


def f1s(metrics):
    return [metrics["entity"]["f1"], metrics["relation"]["f1"]]
