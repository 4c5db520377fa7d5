"""Documents to a network."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

from relweave.corpora.table import USUAL, Layout
from relweave.document import Document
from relweave.errors import InputError, located
from relweave.network import names
from relweave.network.coding import Coded, Coder, Model, warn_unmatched
from relweave.network.collecting import Collector
from relweave.network.edges import Loom
from relweave.network.graph import CO_OCCURS, Network, Node
from relweave.network.lists import read_thesaurus
from relweave.network.merging import Form, Identity, merge_across, merge_concepts
from relweave.network.nearness import checked_scope
from relweave.network.nodes import UniqueNames, make_nodes
from relweave.network.thesaurus import Thesaurus
from relweave.ontology import Ontology, load_ontology

LOCAL = (names.PERSON, names.GROUP, names.PLACE, names.EVENT)
_metamatrix = cache(load_ontology)


def weave(
    documents: Iterable[Document],
    *,
    thesaurus: Thesaurus | str | Path | None = None,
    delete: Iterable[str] = (),
    co_occurrence: str | int | None = None,
    local: Collection[str] = LOCAL,
    ontology: Ontology | str | Path | None = None,
    model: Model | None = None,
    layout: Layout = USUAL,
) -> Network:
    """The network of labelled documents, which are read once and left as they are.

    `delete` holds terms to leave out. `co_occurrence` is `sentence`, `paragraph` or a number of
    words. An unnamed mention of a class in `local` belongs to its document. `model` classifies the
    relations of mentions that the thesaurus adds, and its ontology is the default. `layout` says
    where and how dates are written.
    """
    scope = None if co_occurrence is None else checked_scope(co_occurrence)
    if ontology is None and model:
        ontology = model.ontology
    if not isinstance(ontology, Ontology):
        ontology = load_ontology(ontology) if ontology else _metamatrix()
    if isinstance(thesaurus, str | Path):
        thesaurus = read_thesaurus([thesaurus], ontology.classes)
    left_out: Counter[str] = Counter()
    collector = Collector(local, layout, left_out)
    named = _named([documents] if isinstance(documents, Document) else documents)
    if thesaurus is None:
        coded: Iterable[Coded] = (Coded(document, name, {}, set()) for name, document in named)
    else:
        coded = Coder(thesaurus, left_out).code(named, model)
    for each in coded:
        collector.add(each)
    collector.read_dates()

    merge_across(collector.forms)
    merge_concepts(collector.forms)
    nodes = make_nodes(collector.forms)
    deleted = _delete(nodes, [delete] if isinstance(delete, str) else delete)
    loom = Loom(ontology, left_out)
    for collected in collector.documents:
        loom.add(collected, nodes, deleted, scope)
    sources = [each.source for each in collector.documents]
    kept = [node for node in nodes.values() if node.mentions]
    labels = frozenset({*ontology.classes, *ontology.relations, CO_OCCURS})
    return Network(kept, list(loom.edges.values()), sources, +left_out, labels=labels)


def _named(documents: Iterable[Document]) -> Iterator[tuple[str, Document]]:
    unique = UniqueNames()
    for number, document in enumerate(documents, 1):
        if not isinstance(document, Document):
            raise InputError("weave takes labelled documents. Give texts to model.pipe first.")
        name = unique(
            names.spaced(str(document.id if document.id is not None else "")) or str(number)
        )
        with located(f"document {name}"):
            document.check()
        yield name, document


def _delete(nodes: dict[Identity, Node], terms: Iterable[str]) -> set[Form]:
    """The forms that are written as a term, and all forms of a node that is called so."""
    listed = {names.fold(term): term for term in terms}
    deleted, used, fold = set(), set(), cache(names.fold)
    for node in nodes.values() if listed else ():
        for form in node.forms:
            keys = (fold(node.id), fold(node.label), fold(form.text), form.name.key)
            matched = listed.keys() & {*keys, *([] if node.named else names.singulars(keys[-1]))}
            # A list of stop words has "us" and "who", which are not US and WHO.
            if matched := {key for key in matched if not names.is_pronoun(listed[key])}:
                deleted.add(form)
                used |= matched
        node.forms = [form for form in node.forms if form not in deleted]
    warn_unmatched("delete list", {term for key, term in listed.items() if key not in used})
    return deleted
