"""Which ways of writing are one entity: first within each document, then across them.

A short form joins a long one only where exactly one fits. A false merge costs more than a missed.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from relweave.network.names import (
    PERSON,
    PLACE,
    TIME,
    Name,
    fold,
    initials,
    role,
    short_forms,
    singulars,
)
from relweave.network.sources import Occurrence, Source
from relweave.network.thesaurus import Entry

_HONORIFIC = re.compile(r"\bM(r|rs|s|iss)\.?\s+(\w+)")


class Identity(NamedTuple):
    cls: str
    key: str
    document: str | None = None
    """The document that the entity belongs to, if it is not shared among all."""
    is_concept: bool = False
    """Whether the key is a thesaurus's concept."""


@dataclass(eq=False, slots=True)
class Form:
    """The mentions in one document that are written alike and have one class."""

    source: Source
    text: str
    found_as: str
    """Their class before the thesaurus."""
    name: Name
    identity: Identity
    entry: Entry | None = None
    count: int = 0
    rule: str = "spelling"
    """Why it has its identity."""
    varies: bool = False
    """Whether the same words are another entity in another document."""

    def join(self, key: str, rule: str) -> None:
        self.identity, self.rule = self.identity._replace(key=key), rule

    def keep_to_document(self) -> None:
        self.identity = self.identity._replace(document=self.source.name)


def merge_within(source: Source, mentions: list[tuple[Occurrence, Form]]) -> None:
    """Short names, and acronyms, join the long forms in their own document."""
    forms = [form for form in dict.fromkeys(form for _, form in mentions) if form.name.named]
    for cls, people in _by_class(f for f in forms if role(f.name.cls) == PERSON).items():
        couples = _couples(source.text)
        meanings = _full_names({form.name.key for form in people}, first_names=True)
        for form in people:
            if form.name.key in couples:
                form.identity = Identity(cls, fold(form.text), source.name)
            else:
                _take_full_name(form, meanings, "short name")
    if acronyms := [form for form in forms if form.name.is_acronym]:
        defined = _definitions(source.text, mentions)
        spelled = _by_initials(forms)
        for form in acronyms:
            short = (form.name.cls, form.name.key)
            _take_long_form(form, defined.get(short) or spelled.get(short), "acronym")


def merge_across(forms: list[Form]) -> None:
    """What its own document left open joins the only form in all documents that fits."""
    shared = [form for form in forms if form.name.named and form.identity.document is None]
    for people in _by_class(f for f in shared if role(f.name.cls) == PERSON).values():
        meanings = _full_names({form.identity.key for form in people}, first_names=False)
        for form in people:
            _take_full_name(form, meanings, "short name elsewhere")
    defined = defaultdict(set)
    for form in shared:
        if form.rule == "acronym":
            defined[form.name.cls, form.name.key].add(form.identity.key)
    spelled = _by_initials(shared)
    for form in shared:
        if form.name.is_acronym and form.rule != "acronym":
            short = (form.name.cls, form.name.key)
            # Two letters fit too many names to go by the letters alone.
            fitting = spelled.get(short) if len(form.name.key) > 2 else None
            _take_long_form(form, defined.get(short) or fitting, "acronym elsewhere")
    _merge_plurals(forms)


def merge_concepts(forms: list[Form]) -> None:
    """The thesaurus has the last word. What merged with a term or a concept follows it."""
    concepts: dict[Form, Identity] = {}
    follows: dict[tuple[Identity, str | None], set[Identity]] = defaultdict(set)
    for form in forms:
        if form.entry and form.entry.concept:
            concept = concepts[form] = _concept(form, form.entry.concept)
            follows[concept._replace(key=fold(concept.key), is_concept=False), None].add(concept)
            if fold(form.text) == form.identity.key:
                follows[form.identity, form.entry.document].add(concept)
    if not (known := set(concepts.values())):
        return
    for form in forms:
        written = Identity(form.name.cls, form.name.label, form.identity.document, True)
        if written in known and form not in concepts:
            follows[form.identity, None].add(written)
    for form in forms:
        led = follows.get((form.identity, form.source.name)) or follows.get((form.identity, None))
        if form in concepts:
            form.identity, form.rule = concepts[form], "thesaurus"
        elif led and len(led) == 1:
            (form.identity,) = led


def _concept(form: Form, concept: str) -> Identity:
    """A concept such as `company (a.txt)` belongs to that document, as the node's id shows."""
    bare = concept.removesuffix(f" ({form.source.name})")
    return Identity(form.name.cls, bare, None if bare == concept else form.source.name, True)


def _by_class(forms: Iterable[Form]) -> dict[str, list[Form]]:
    groups = defaultdict(list)
    for form in forms:
        groups[form.name.cls].append(form)
    return groups


def _couples(text: str) -> set[str]:
    """The surnames that follow both Mr and Mrs."""
    found = {(match[1] == "r", fold(match[2])) for match in _HONORIFIC.finditer(text)}
    return {surname for is_man, surname in found if is_man and (False, surname) in found}


def _full_names(keys: Collection[str], *, first_names: bool) -> dict[str, str | None]:
    """For each name that is short for another, that other; None where it is in doubt."""
    fits: dict[str, set[str]] = defaultdict(set)
    doubtful: set[str] = set()
    meanings: dict[str, str | None] = {}
    for key in sorted(keys, key=lambda key: (-len(key), key)):
        if len(fits.get(key, ())) == 1 and key not in doubtful:
            (meanings[key],) = fits[key]
        elif " " not in key and key in fits:
            meanings[key] = None
        else:
            surnames, others = short_forms(key)
            for short in surnames | others:
                fits[short].add(key)
            doubtful.update(() if first_names else (each for each in others if " " not in each))
    return meanings


def _take_full_name(form: Form, meanings: dict[str, str | None], rule: str) -> None:
    if full := meanings.get(form.identity.key):
        form.join(full, rule if form.rule == "spelling" else form.rule)
    elif form.identity.key in meanings:
        form.keep_to_document()


def _take_long_form(form: Form, fitting: set[str] | None, rule: str) -> None:
    if fitting and len(fitting) == 1:
        form.join(next(iter(fitting)), rule)


def _by_initials(forms: Iterable[Form]) -> dict[tuple[str, str], set[str]]:
    spelled = defaultdict(set)
    for name in {form.name for form in forms}:
        if " " in name.key and not name.is_acronym and role(name.cls) != PERSON:
            for letters in initials(name.key) | initials(fold(name.label)):
                spelled[name.cls, letters].add(name.key)
    return spelled


def _definitions(
    text: str, mentions: list[tuple[Occurrence, Form]]
) -> dict[tuple[str, str], set[str]]:
    """As in "Federal Security Service (FSB)", whose letters are those of another language."""
    defined = defaultdict(set)
    for (before, one), (after, other) in pairwise(mentions):
        short, long = (one.name, other.name) if one.name.is_acronym else (other.name, one.name)
        if (
            short.is_acronym
            and long.named
            and " " in long.key
            and short.cls == long.cls
            and text[before.end : after.start].strip() == "("
            and text[after.end : after.end + 2].lstrip().startswith(")")
            and (role(short.cls) != PLACE or short.key in initials(long.key))
        ):
            defined[short.cls, short.key].add(long.key)
    return defined


def _merge_plurals(forms: list[Form]) -> None:
    """A plural joins its singular where that occurs too, so no rule need know the right one."""
    present = {f.identity for f in forms if not f.name.named and role(f.name.cls) != TIME}
    singular = {
        identity: key
        for identity in present
        for key in reversed(singulars(identity.key))
        if (identity.cls, key, identity.document, False) in present
    }
    for form in forms:
        if form.identity in singular:
            form.join(singular[form.identity], "plural")
