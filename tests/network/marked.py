"""Labelled documents from inline marks: `[A Ilka Voss] leads [O Norvane].`

A capital letter is a named mention of its class, and a small one an unnamed mention.
"""

import re

from hypothesis import strategies as st

from relweave import Document, Mention, Relation

CLASSES = {
    "a": "agent",
    "o": "organization",
    "l": "location",
    "r": "resource",
    "k": "knowledge",
    "e": "event",
    "t": "time",
}


def marked(markup, *relations, id=None, date=None):
    """A relation is a head, a label, a tail and perhaps a score."""
    document = Document("", id, {"date": date} if date else {})
    for plain, letter, quote in re.findall(r"([^\[]*)(?:\[(\w) ([^\]]+)\])?", markup):
        document.text += plain + quote
        if letter:
            span = (len(document.text) - len(quote), len(document.text))
            document.mentions.append(Mention(*span, CLASSES[letter.lower()], letter.isupper()))
    document.relations = [Relation(h, t, label, *score) for h, label, t, *score in relations]
    return document


def counts(network):
    return {node.id: node.count for node in network.nodes}


def ties(network):
    return {(e.source.id, e.relation, e.target.id): e.weight for e in network.edges}


def news():
    return [
        marked(
            "[A Ilka Voss] leads [O Norvane]. In [L Tarsk], [A Voss] met [A Bram Okoro].",
            (0, "leads", 1, 0.9),
            (3, "located_in", 2, 0.6),
            (3, "communicates_with", 4, 0.8),
            id="one",
            date="2020-01-15",
        ),
        marked(
            "\U0001f680\U0001f680 [A Bram Okoro] phoned [A Ilka Voss], who runs [O Norvane Ltd]. "
            "[o The company] keeps [r two trucks] in [L Tarsk].",
            (0, "communicates_with", 1, 0.7),
            (1, "leads", 2, 0.5),
            (1, "member_of", 2, 0.4),
            (4, "located_in", 5, 0.95),
            id="two",
            date="2020-04-02",
        ),
        marked("[A Bram Okoro] joined [O Velmark] on [T Monday].", (0, "member_of", 1), id="three"),
    ]


_MENTIONS = [
    *("A Ilka Voss", "A Bram Voss", "A Voss", "A Mr Voss", "A Ilka", "A ILKA VOSS", "A Velm"),
    *("A Ilka M. Voss", "A Ilka R. Voss"),
    *("L Velm", "O Norvane", "O Norvane Ltd", "O Norvane's", "O Tarsk Harbour Board", "O THB"),
    *("O Tarsk Housing Bureau", "o the company", "o Companies", "o police", "O Police", "a he"),
    *("r a truck", "r trucks", "R Trucks", "O =1+1", "O '=1+1", 'O Voss, "Ilka"', "O a_b", "O A B"),
]


@st.composite
def corpora(draw):
    """Documents whose names clash in every way that merging knows."""
    documents = []
    for number in range(draw(st.integers(1, 4))):
        chosen = draw(st.lists(st.sampled_from(_MENTIONS), min_size=2, max_size=7))
        ends = st.integers(0, len(chosen) - 1)
        relations = draw(st.lists(st.tuples(ends, st.sampled_from(["leads", "kin_of"]), ends)))
        text = " saw ".join(f"[{mention}]" for mention in chosen)
        documents.append(marked(text, *relations, id=f"d{number}"))
    return documents
