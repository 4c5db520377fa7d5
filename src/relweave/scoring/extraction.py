"""Entity and relation scores, always against all of the gold."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from relweave.document import Covers, Document, Span
from relweave.scoring.counts import Item, Metrics, Tally

NOTHING = "(none)"
"""In a confusion matrix, the label of a span that one side does not have."""
LABELLED = ("relation", "relation_boundaries", "entity")
"""The scores that have macro averages and each label's rates."""


def score_extraction(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    *,
    task: str,
    symmetric: Collection[str] = (),
) -> Metrics:
    """The scores that `task` has, for the labels that the gold covers. A repeat counts once.

    `relation` needs both spans, both entity labels, the label and, unless the label is
    symmetric, the direction. `relation_boundaries` does without the entity labels. On SemEval,
    where Other is no relation, `relation.macro_f1` is the task's official measure.
    `identification` needs a mention's span alone, and `classification` is Diesner & Carley's name
    for `entity`.
    """
    entity, spans, strict, boundaries = Tally(), Tally(), Tally(), Tally()
    confusion: dict[str, Counter[str]] = {}
    covers = []
    for pair in (_comparable(*each) for each in zip(gold, predicted, strict=True)):
        covers.append(pair[0].covers or Covers())
        wanted, found = _items(pair, "entity", symmetric)
        entity.add(wanted, found)
        spans.add(*({("", span) for _, span in side} for side in (wanted, found)))
        for label, taken_for in _confusions(wanted, found):
            confusion.setdefault(label, Counter())[taken_for] += 1
        strict.add(*_items(pair, "relation", symmetric))
        boundaries.add(*_items(pair, "relation_boundaries", symmetric))
    metrics = {}
    if task != "relations" and any(each.mentions != [] for each in covers):
        matrix = {label: dict(sorted(row.items())) for label, row in sorted(confusion.items())}
        metrics["entity"], metrics["identification"] = entity.report(), spans.micro()
        metrics["classification"] = entity.micro() | {"confusion": matrix}
    if task != "entities" and any(each.relations != [] for each in covers):
        metrics |= {"relation": strict.report(), "relation_boundaries": boundaries.report()}
    return metrics


def scored_items(
    gold: Document, predicted: Document, score: str, symmetric: Collection[str] = ()
) -> list[set[Item]]:
    """One document's gold and predicted items for a score in `LABELLED`; equal ones match."""
    return _items(_comparable(gold, predicted), score, symmetric)


def argument_spans(relation: Item) -> list[Span]:
    """The spans of a relation item's two arguments, in the order of the text."""
    ends: Any = relation[1]
    spans = sorted(span for span, _ in ends)
    return [spans[0], spans[-1]]


def _items(pair: Iterable[Document], score: str, symmetric: Collection[str]) -> list[set[Item]]:
    if score == "entity":
        return [_mentions(each) for each in pair]
    return [_relations(each, symmetric, typed=score == "relation") for each in pair]


def _comparable(gold: Document, predicted: Document) -> tuple[Document, Document]:
    """A predicted label that is one of a gold mention's alternatives becomes the gold label."""
    found = {(predicted.trimmed(m), m.label) for m in predicted.mentions}
    mentions = []
    for mention in gold.mentions:
        labels = (mention.label, *(mention.alternatives or ()))
        label = next((each for each in labels if (gold.trimmed(mention), each) in found), labels[0])
        mentions.append(mention if label == mention.label else replace(mention, label=label))
    # Nobody could have marked a relation of a mention that the gold leaves out.
    covered, marked = (gold.covers or Covers()).mention, {*map(gold.trimmed, gold.mentions)}
    judged = [
        covered(m.label, m.named) or predicted.trimmed(m) in marked for m in predicted.mentions
    ]
    relations = [each for each in predicted.relations if judged[each.head] and judged[each.tail]]
    return replace(gold, mentions=mentions), replace(
        predicted, relations=relations, covers=gold.covers
    )


def _mentions(document: Document) -> set[Item]:
    covered = (document.covers or Covers()).mention
    return {(m.label, document.trimmed(m)) for m in document.mentions if covered(m.label, m.named)}


def _confusions(wanted: set[Item], found: set[Item]) -> Iterable[tuple[str, str]]:
    yield from ((label, label) for label, _ in wanted & found)
    spare: dict[object, list[str]] = {}
    for label, span in sorted(found - wanted):
        spare.setdefault(span, []).append(label)
    for label, span in sorted(wanted - found):
        yield label, spare[span].pop() if spare.get(span) else NOTHING
    yield from ((NOTHING, label) for labels in spare.values() for label in labels)


def _relations(document: Document, symmetric: Collection[str], *, typed: bool) -> set[Item]:
    keys = [(document.trimmed(m), m.label if typed else "") for m in document.mentions]
    items: set[Item] = set()
    covered = (document.covers or Covers()).relation
    for relation in (each for each in document.relations if covered(each.label)):
        ends = (keys[relation.head], keys[relation.tail])
        items.add((relation.label, frozenset(ends) if relation.label in symmetric else ends))
    return items
