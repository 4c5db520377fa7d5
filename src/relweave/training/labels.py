"""A run's documents with the ontology's labels, each saying which labels it covers."""

import re
from dataclasses import replace
from itertools import islice

from relweave.corpora.named import Corpus
from relweave.document import Covers, Document
from relweave.errors import require_choice
from relweave.ontology import Ontology
from relweave.ontology.coding import choose_mapping, code
from relweave.ontology.reading import from_values
from relweave.store import Spec
from relweave.training.config import Config


def labelled(corpus: Corpus, data: Config, stated: Ontology | None, old: Spec | None) -> Corpus:
    """`old` is the spec of a model to start from. To it, a label that it lacks is a new one."""
    ontology = stated or (from_values(old["ontology"]) if old and old.get("ontology") else None)
    splits, mapping = [corpus.train, corpus.dev, corpus.test], None
    everything = [document for split in splits for document in split]
    if ontology:
        name = data["mapping"] or (data["name"] if data["name"] in ontology.mappings else None)
        mapping = choose_mapping(everything, ontology, name) if stated or name else None
    if data["covers"] is not None:
        covers = _stated_covers(data["covers"], everything, ontology)
        everything = [replace(each, covers=each.covers or covers) for each in everything]
    coded = iter(code(everything, ontology, mapping) if ontology else everything)
    splits = [list(islice(coded, len(split))) for split in splits]
    for split in splits if old else ():
        covers = _occurring(splits[0] + split)
        split[:] = (replace(each, covers=each.covers or covers) for each in split)
    return Corpus(*splits)


def _occurring(documents: list[Document]) -> Covers:
    return Covers(
        sorted({mention.label for each in documents for mention in each.mentions}),
        sorted({relation.label for each in documents for relation in each.relations}),
    )


def _stated_covers(
    labels: list[str], documents: list[Document], ontology: Ontology | None
) -> Covers:
    classes, relations = (own or [] for own in _occurring(documents))
    if ontology:
        classes, relations = classes + ontology.classes, [*relations, *ontology.relations]
    plain = {label: re.sub(":(un)?named$", "", label) for label in labels}
    for label in plain.values():
        require_choice("data.covers", label, dict.fromkeys(classes + relations))
    return Covers(
        *([each for each in labels if plain[each] in own] for own in (classes, relations))
    )
