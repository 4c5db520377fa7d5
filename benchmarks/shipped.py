"""The shipped model beside its baselines, on corpora that people labelled.

python benchmarks/shipped.py names --spacy PIPELINE [--split dev] [--model M]
python benchmarks/shipped.py ties [--split dev] [--model M]
"""

import argparse
from collections import Counter
from itertools import combinations

import relweave
from relweave.corpora.named import load_corpus
from relweave.corpora.news import REDOCRED_HELD_OUT
from relweave.ontology import load_ontology
from relweave.ontology.coding import code

CLASSES = {
    "agent": ("agent", "PER", "Peop", "PERSON"),
    "organization": ("organization", "ORG", "Org"),
    "location": ("location", "LOC", "Loc", "GPE", "FAC"),
}
CLASS_OF = {label: name for name, labels in CLASSES.items() for label in labels}
WINDOW = 7


def report(name, *, right, found, recalled, gold):
    precision, recall = 100 * right / max(found, 1), 100 * recalled / max(gold, 1)
    f1 = 2 * precision * recall / (precision + recall or 1)
    print(f"  {name:<24} precision {precision:5.1f}  recall {recall:5.1f}  F1 {f1:5.1f}")


def names(model, arguments):
    """Named people, organisations and places. An overlap of the same class is a match, once."""
    import spacy

    peer, dev = spacy.load(arguments.spacy, enable=["ner"]), arguments.split == "dev"
    redocred, conll04 = load_corpus("redocred"), load_corpus("conll04")
    corpora = {
        "Re-DocRED": redocred.train[-REDOCRED_HELD_OUT:] if dev else redocred.test,
        "CoNLL04": conll04.dev if dev else conll04.test,
        "Wikinews, model-labelled": getattr(load_corpus("news"), arguments.split),
    }
    for corpus, documents in corpora.items():
        texts = [document.text for document in documents]
        systems = {
            "relweave": [
                [(m.start, m.end, m.label) for m in each.mentions if m.named]
                for each in model.pipe(texts)
            ],
            "spaCy": [
                [(e.start_char, e.end_char, e.label_) for e in doc.ents] for doc in peer.pipe(texts)
            ],
        }
        print(corpus, arguments.split)
        for system, predictions in systems.items():
            counts = Counter()
            for document, spans in zip(documents, predictions, strict=True):
                gold = [
                    m for m in document.mentions if m.label in CLASS_OF and m.named is not False
                ]
                found = [span for span in spans if span[2] in CLASS_OF]
                counts.update(gold=len(gold), found=len(found))
                for start, end, label in found:
                    same = (m for m in gold if CLASS_OF[m.label] == CLASS_OF[label])
                    if match := next((m for m in same if m.start < end and start < m.end), None):
                        gold.remove(match)
                        counts.update(right=1, recalled=1)
            report(system, **counts)


def ties(model, arguments):
    """re3d's relations, of every type, as undirected pairs of its own mentions."""
    ontology, raw = load_ontology(), getattr(load_corpus("re3d"), arguments.split)
    coded = code(raw, ontology, ontology.mappings["re3d"])

    def pairs(document, indices):
        spans = [(mention.start, mention.end) for mention in document.mentions]
        return {frozenset((spans[a], spans[b])) for a, b in indices}

    def related(document):
        return pairs(document, ((each.head, each.tail) for each in document.relations))

    def near(document, *, across_sentences):
        for example in model.segmenter(document, annotated=True) if not across_sentences else ():
            for first, second in combinations(example.mentions, 2):
                if second.start - first.end <= WINDOW:
                    yield frozenset((p.mention.start, p.mention.end) for p in (first, second))
        spans = sorted((m.start, m.end) for m in document.mentions) if across_sentences else []
        for first, second in combinations(spans, 2):
            if len(document.text[first[1] : second[0]].split()) <= WINDOW:
                yield frozenset((first, second))

    systems = {
        "relweave": map(related, model.pipe(coded, given_mentions=True)),
        "7 words": ({*near(each, across_sentences=True)} for each in coded),
        "7 words, one sentence": ({*near(each, across_sentences=False)} for each in coded),
    }
    print("re3d", arguments.split)
    for system, predictions in systems.items():
        counts = Counter()
        for gold, found in zip(map(related, raw), predictions, strict=True):
            right = len(gold & found)
            counts.update(gold=len(gold), found=len(found), right=right, recalled=right)
        report(system, **counts)


if __name__ == "__main__":
    measures = {"names": names, "ties": ties}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--spacy", default="en_core_web_md")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    measures[arguments.measure](relweave.load(arguments.model), arguments)
