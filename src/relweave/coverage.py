"""Counting the gold annotations that a model cannot represent, whatever it has learnt."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from relweave.document import Covers, Document
from relweave.entities.base import teachable
from relweave.entities.tags import nest
from relweave.example import Example
from relweave.ontology import Ontology
from relweave.relations.instances import reach
from relweave.segmentation import Segmenter


class Abilities(NamedTuple):
    """The labels that a model tags and classifies; None for what it does not do."""

    entities: Collection[str] | None
    relations: Collection[str] | None
    symmetric: Collection[str]
    levels: int = 1
    ontology: Ontology | None = None


def unrepresentable(
    able: Abilities, segmenter: Segmenter, documents: Iterable[Document]
) -> dict[str, int]:
    """How many mentions and relations are out of the model's reach, by reason."""
    counts: Counter[str] = Counter()
    for document in documents:
        examples = segmenter(document, annotated=True)
        lost = {}
        if able.entities is not None:
            blind = segmenter(document, annotated=False)
            lost = _lost_mentions(document, examples, blind, able.entities, able.levels)
        counts.update(f"mentions {reason}" for reason in lost.values())
        if able.relations is not None:
            within = sum(len(example.relations) for example in examples)
            counts["relations across sentences"] += len(document.relations) - within
            for example in examples:
                reasons = _lost_relations(example, lost, able)
                counts.update(f"relations {reason}" for reason in reasons)
    return dict(+counts)


def describe(counts: dict[str, int]) -> str:
    return "; ".join(f"{reason}: {count}" for reason, count in counts.items())


def _lost_mentions(
    document: Document,
    examples: list[Example],
    blind: list[Example],
    labels: Collection[str],
    levels: int,
) -> dict[int, str]:
    """The reason for each mention that is lost, by its identity."""
    starts, ends = (
        {token[side]: number for number, example in enumerate(blind) for token in example.offsets}
        for side in (0, 1)
    )
    lost = {}
    for example in examples:
        taught = teachable(replace(example, covers=document.covers or Covers()))
        nested = (placed for level in nest(taught, levels) for placed in level)
        kept = {(document.trimmed(p.mention), p.mention.label) for p in nested}
        for _, _, mention, _ in taught:
            start, end = span = document.trimmed(mention)
            if (span, mention.label) not in kept:
                lost[id(mention)] = "that cross, repeat or lie too deep in another"
            elif start not in starts or end not in ends:
                lost[id(mention)] = "that start or end inside a token"
            elif starts[start] != ends[end]:
                lost[id(mention)] = "across sentences"
            elif mention.label not in labels:
                lost[id(mention)] = "with a label not seen in training"
    return lost


def _lost_relations(example: Example, lost: dict[int, str], able: Abilities) -> Iterable[str]:
    taken: dict[frozenset[int], tuple[str, int | None]] = {}
    for relation in example.relations:
        ends = frozenset((relation.head, relation.tail))
        meaning = (relation.label, None if relation.label in able.symmetric else relation.head)
        classes = (example.mentions[end].mention.label for end in (relation.head, relation.tail))
        if len(ends) == 1:
            yield "of a mention to itself"
        elif taken.setdefault(ends, meaning) != meaning:
            yield "on a pair that has another"
        elif max(ends) - min(ends) > reach(len(example.mentions)):
            yield "too far apart in a crowded sentence"
        elif any(id(example.mentions[end].mention) in lost for end in ends):
            yield "with such a mention"
        elif able.ontology and not able.ontology.allows(relation.label, *classes):
            yield "that the ontology forbids"
        elif relation.label not in (able.relations or ()):
            yield "with a label not seen in training"
