"""Coding a corpus into an ontology: its labels become the ontology's classes and relations."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from relweave.document import Covers, Document, Mention, Relation
from relweave.errors import InputError, require_choice
from relweave.ontology.model import LabelMap, Ontology

log = logging.getLogger(__name__)

Table = Mapping[str, list[str]]


def choose_mapping(
    documents: Sequence[Document],
    ontology: Ontology,
    name: str | None = None,
    *,
    strict: bool = True,
) -> LabelMap | None:
    """The mapping with this name, else the one that knows every label; None if none is needed.

    Labels that nothing accounts for are an error or, unless `strict`, left as they are.
    """
    mentions = {mention.label for document in documents for mention in document.mentions}
    relations = {relation.label for document in documents for relation in document.relations}

    def unknown(mapping: LabelMap) -> list[str]:
        missing = [label for label in mentions if _meanings(label, mapping.mentions) is None]
        return sorted(missing + [r for r in relations if _meanings(r, mapping.relations) is None])

    if name is not None:
        require_choice("mapping", name, ontology.mappings)
        if missing := unknown(ontology.mappings[name]):
            raise InputError(
                f"The mapping {name} lacks the labels {', '.join(missing)}. Give each a class or "
                "a relation, or null to leave it out."
            )
        return ontology.mappings[name]
    missing = sorted((mentions - set(ontology.classes)) | (relations - set(ontology.relations)))
    if not missing:
        return None
    fitting = [key for key, mapping in ontology.mappings.items() if not unknown(mapping)]
    if not fitting and not strict:
        return None
    if len(fitting) != 1:
        raise InputError(
            f"The ontology lacks the labels {', '.join(missing)}, and "
            + (
                f"its mappings {' and '.join(fitting)} all have them. Name one, with "
                "data.mapping or --mapping."
                if fitting
                else "none of its mappings has all that occur. Add them to it, or add a mapping."
            )
        )
    log.info("Labels are read through the ontology's mapping %s.", fitting[0])
    return _narrowed(ontology.mappings[fitting[0]], mentions, relations)


def _narrowed(mapping: LabelMap, mentions: set[str], relations: set[str]) -> LabelMap:
    """A file that merely shares labels with a corpus covers no more than those that it has."""

    def kept(covered: list[str] | None, labels: set[str], table: Table) -> list[str]:
        meant = {name for label in labels for name in _meanings(label, table) or ()}
        return [name for name in covered or () if name in meant or name.rpartition(":")[0] in meant]

    covers = map(
        kept,
        mapping.covers,
        (mentions, relations),
        (mapping.mentions, mapping.relations),
        strict=True,
    )
    return replace(mapping, covers=Covers(*covers))


def code(
    documents: Sequence[Document], ontology: Ontology, mapping: LabelMap | None
) -> list[Document]:
    """Copies with the ontology's labels. What the mapping leaves out is counted in the log."""
    if mapping is None:
        return list(documents)
    left: Counter[str] = Counter()
    coded = [_code(document, ontology, mapping, left) for document in documents]
    if left:
        log.info("Left out by the mapping: %s", "; ".join(f"{k}: {n}" for k, n in left.items()))
    return coded


def _code(
    document: Document, ontology: Ontology, mapping: LabelMap, left: Counter[str]
) -> Document:
    mentions: list[Mention] = []
    numbers, covers = {}, document.covers or mapping.covers
    for index, mention in enumerate(document.mentions):
        classes = _meanings(mention.label, mapping.mentions)
        if classes and mention.mention_type not in mapping.without:
            numbers[index] = len(mentions)
            mentions.append(replace(mention, label=classes[0], alternatives=classes[1:] or None))
            marked = [named for named in (True, False) if covers.mention(classes[0], named)]
            if mention.named is None and len(marked) == 1:  # A corpus of names has only names.
                mentions[-1].named = marked[0]
        else:
            left[f"{mention.mention_type if classes else mention.label} mentions"] += 1
    relations = []
    for relation in document.relations:
        types = _meanings(relation.label, mapping.relations)
        if not types:
            left[f"{relation.label} relations"] += 1
        elif relation.head not in numbers or relation.tail not in numbers:
            left["relations of such mentions"] += 1
        else:
            head, tail = numbers[relation.head], numbers[relation.tail]
            ends = (mentions[head].label, mentions[tail].label)
            label = next((each for each in types if ontology.allows(each, *ends)), types[0])
            relations.append(Relation(head, tail, label, relation.score, relation.extra))
    return replace(document, mentions=mentions, relations=relations, covers=covers)


def _meanings(label: str, table: Table) -> list[str] | None:
    """A label such as GPE:CITY falls back on GPE."""
    return table.get(label, table.get(label.partition(":")[0]))
