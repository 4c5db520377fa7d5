"""Merged forms to nodes: what each is called, and an id that no other has."""

from collections import Counter, defaultdict

from relweave.network.graph import Node
from relweave.network.lexicon import PARTICLES
from relweave.network.merging import Form, Identity
from relweave.network.names import PERSON, Name, fold, is_possessive, looks_named, printable, role


def make_nodes(forms: list[Form]) -> dict[Identity, Node]:
    """In the order of their first mention."""
    groups = defaultdict(list)
    meanings: dict[tuple[str, str], Identity | None] = {}
    for form in forms:
        groups[form.identity].append(form)
        if meanings.setdefault((form.text, form.found_as), form.identity) != form.identity:
            meanings[form.text, form.found_as] = None
    for form in forms:
        form.varies = meanings[form.text, form.found_as] is None
    nodes = {identity: _node(identity, group) for identity, group in groups.items()}
    shared = Counter(node.id for node in nodes.values())
    names = UniqueNames()
    for node in nodes.values():
        node.id = names(node.id if shared[node.id] == 1 else f"{node.id} ({node.cls})")
    return nodes


class UniqueNames:
    """Gives each name back printable, and with a number if it has been given before."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def __call__(self, wanted: str) -> str:
        name = wanted = printable(wanted)
        while name in self._uses:
            self._uses[wanted] += 1
            name = f"{wanted} #{self._uses[wanted]}"
        self._uses[name] = 1
        return name


def _node(identity: Identity, forms: list[Form]) -> Node:
    named = any(form.name.named for form in forms)
    if identity.is_concept:
        label = identity.key
        stated = [f.entry.named for f in forms if f.entry and f.entry.named is not None]
        is_new = all(fold(label) != fold(form.name.label) for form in forms)
        named = stated[0] if stated else named or (is_new and looks_named(label))
    else:
        label = _label(forms)
    name = label if identity.document is None else f"{label} ({identity.document})"
    return Node(name, label, identity.cls, named, identity.document, forms=forms)


def _label(forms: list[Form]) -> str:
    """The commonest full form, but not a short form that is another entity's elsewhere."""
    if len(forms) == 1:
        return forms[0].name.label
    counts: Counter[Name] = Counter()
    for form in [f for f in forms if not f.varies or f.name.key == f.identity.key] or forms:
        counts[form.name] += form.count

    def merit(name: Name) -> tuple[int, ...]:
        label = name.label
        parts = [word for word in name.key.split(" ") if word not in PARTICLES]
        is_full = len(parts) > 1 if role(name.cls) == PERSON else not name.is_acronym
        is_tidy = not (label.isupper() or label.islower()) if name.named else label[:1].islower()
        accents = not label.isascii()
        return name.named, is_full, not is_possessive(label), counts[name], is_tidy, accents

    return max(counts, key=merit).label
