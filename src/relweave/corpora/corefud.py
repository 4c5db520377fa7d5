"""The `Entity=` brackets of CoNLL-U, as GUM and CorefUD write them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from relweave.corpora.notices import Notice
from relweave.document import Document, Mention
from relweave.errors import InputError
from relweave.syntax import ROOT, top_down

DEFAULT_LAYOUT = "eid-etype"
_ATTRIBUTE = re.compile(r"(?:^|\|)Entity=([^|]*)")
_BRACKET = re.compile(r"\(([^()]+)(\)?)|([^()]+)\)")
_PRONOUN_TYPE = re.compile(r"PronType=[^|]*(Prs|Emp|Rcp|Dem|Rel|Int)")


class Word(NamedTuple):
    """The columns that say which mentions a word opens and closes, and what kind it heads."""

    line: int
    upos: str
    xpos: str
    features: str
    misc: str


def add_mentions(document: Document, words: list[Word], layout: str) -> Iterator[Notice]:
    """Give the document the mentions of its words; `layout` names the fields of a bracket."""
    found = sorted(_brackets(words, layout.split("-")), key=lambda each: (each[0], -each[1]))
    tokens = [token for sentence in document.sentences for token in sentence.tokens or []]
    depths = _depths(document) if found else []
    for first, last, chain, label in found:
        place = f"line {words[first].line}"
        if not label:
            yield Notice(place, "entities without a type, left out")
            continue
        if "[" in chain:
            yield Notice(place, "parts of discontinuous entities, each read as a mention")
        mention = Mention(tokens[first][0], tokens[last][1], label, extra={"chain": chain})
        # The highest word's head lies outside the span. So may that of a quotation mark.
        head = min(range(first, last + 1), key=lambda i: (words[i].upos == "PUNCT", depths[i]))
        if depths[head] >= 0 or first == last:
            mention.head_span = tokens[head]
            mention.mention_type = _mention_type(words[head])
            mention.named = mention.mention_type == "NAM" if mention.mention_type else None
        document.mentions.append(mention)


def _brackets(words: list[Word], fields: list[str]) -> Iterator[tuple[int, int, str, str]]:
    """Each pair of brackets: its first and last word, its entity's id, and its type."""
    unclosed: dict[str, list[tuple[int, str]]] = {}
    for index, word in enumerate(words):
        attribute = _ATTRIBUTE.search(word.misc)
        for opening, closes, closing in _BRACKET.findall(attribute[1]) if attribute else ():
            parts = (opening or closing).split("-")
            values = dict(zip(fields, parts, strict=False))
            chain = parts[0] if len(parts) == 1 else values.get("eid") or values.get("GRP", "")
            if opening:
                label = values.get("etype") or values.get("entity", "")
                unclosed.setdefault(chain, []).append((index, label))
            if closes or closing:
                if not unclosed.get(chain):
                    raise InputError(f"line {word.line}: entity {chain} closes, but is not open")
                first, label = unclosed[chain].pop()
                yield first, index, chain, label
    for chain, starts in unclosed.items():
        if starts:
            raise InputError(f"line {words[starts[0][0]].line}: entity {chain} is never closed")


def _depths(document: Document) -> list[int]:
    """How far each word is below its sentence's root; -1 where there is no tree."""
    depths = []
    for sentence in document.sentences:
        heads = sentence.syntax.heads or []
        own = [-1] * len(sentence.tokens or [])
        for word in top_down(heads):
            own[word] = 0 if heads[word] == ROOT else own[heads[word]] + 1
        depths += own
    return depths


def _mention_type(head: Word) -> str | None:
    if head.upos == head.xpos == "_":
        return None
    if "PronType=" in head.features:  # It tells "they" and "there" from "someone".
        pronoun = bool(_PRONOUN_TYPE.search(head.features))
    else:
        pronoun = head.upos == "PRON" or head.xpos.startswith(("PRP", "WP"))
    if pronoun:
        return "PRO"
    return "NAM" if head.upos == "PROPN" or head.xpos.startswith("NNP") else "NOM"
