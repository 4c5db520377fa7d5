"""Entity and relation scores, always against all of the gold."""

from collections.abc import Collection, Iterable

from relweave.document import Document
from relweave.scoring.counts import Item, Metrics, Tally


def score_extraction(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    *,
    task: str,
    symmetric: Collection[str] = (),
) -> Metrics:
    """The scores that `task` has; an annotation that is stated twice counts once.

    `relation` needs both spans, both entity labels, the label and, unless the label is
    symmetric, the direction. `relation_boundaries` does without the entity labels. On SemEval,
    where Other is no relation, `relation.macro_f1` is the task's official measure.
    """
    entity, strict, boundaries = Tally(), Tally(), Tally()
    for pair in zip(gold, predicted, strict=True):
        entity.add(*({(m.label, each.trimmed(m)) for m in each.mentions} for each in pair))
        strict.add(*(_relations(each, symmetric, typed=True) for each in pair))
        boundaries.add(*(_relations(each, symmetric, typed=False) for each in pair))
    metrics = {}
    if task != "relations":
        metrics["entity"] = entity.report()
    if task != "entities":
        metrics |= {"relation": strict.report(), "relation_boundaries": boundaries.report()}
    return metrics


def _relations(document: Document, symmetric: Collection[str], *, typed: bool) -> set[Item]:
    keys = [(document.trimmed(m), m.label if typed else "") for m in document.mentions]
    items: set[Item] = set()
    for relation in document.relations:
        ends = (keys[relation.head], keys[relation.tail])
        items.add((relation.label, frozenset(ends) if relation.label in symmetric else ends))
    return items
