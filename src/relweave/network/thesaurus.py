"""The analyst's word on what a term means: its concept, its class, or both."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from relweave.errors import InputError
from relweave.network.names import Name, fold, is_pronoun, printable, singulars


class Entry(NamedTuple):
    """A row of a thesaurus. With `found_as` it only recodes mentions of that class and spelling."""

    term: str
    concept: str | None = None
    cls: str | None = None
    named: bool | None = None
    document: str | None = None
    found_as: str | None = None
    place: str = ""
    """Its file and line."""


class Thesaurus:
    """Entries by their terms. A concept is also a term for itself."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = list(entries)
        self._recodings: dict[tuple[str, str, str | None], Entry] = {}
        self._terms: dict[tuple[str, str | None], list[Entry]] = defaultdict(list)
        self._refuse_contradictions()
        classes = defaultdict(set)
        for entry in self.entries:
            if entry.found_as:
                self._recodings[entry.term, entry.found_as, entry.document] = entry
            elif entry.cls:
                classes[fold(entry.concept or entry.term)].add(entry.cls)
        general = [entry for entry in self.entries if not entry.found_as]
        listed = {fold(entry.term) for entry in general if entry.concept}
        general += dict.fromkeys(
            entry._replace(term=entry.concept, place="")
            for entry in general
            if entry.concept and fold(entry.concept) not in listed
        )
        for entry in general:
            known = classes[fold(entry.concept or entry.term)]
            if not entry.cls and len(known) == 1:
                entry = entry._replace(cls=next(iter(known)))
            self._terms[fold(entry.term), entry.document].append(entry)

    def terms(self) -> set[str]:
        """Those to look for in the text, folded."""
        return {term for term, _ in self._terms}

    def for_mention(self, text: str, name: Name, document: str) -> Entry | None:
        """The entry for a mention as written, else for it without its titles or determiners."""
        for scope in (document, None) if self._recodings else ():
            if entry := self._recodings.get((printable(text), name.cls, scope)):
                return entry
        for key in (fold(text), name.key, *([] if name.named else singulars(name.key))):
            entries = self.for_text(text, key, document)
            own_class = [entry for entry in entries if entry.cls in (name.cls, None)]
            if entry := agreed(own_class or entries):
                return entry
        return None

    def for_text(self, text: str, key: str, document: str) -> list[Entry]:
        """The closest entries: the document's own before others, and exact before folded."""
        entries = self._terms.get((key, document)) or self._terms.get((key, None), [])
        exact = [entry for entry in entries if entry.term == text]
        return exact or [entry for entry in entries if _fits(entry.term, text)]

    def _refuse_contradictions(self) -> None:
        seen: dict[tuple[str | None, ...], Entry] = {}
        for entry in self.entries:
            if entry.concept:
                key = (entry.term, entry.document, entry.found_as, entry.found_as or entry.cls)
                first = seen.setdefault(key, entry)
                if (first.concept, first.cls) != (entry.concept, entry.cls):
                    raise InputError(
                        f"{entry.place}: {entry.term!r} is {entry.concept!r} here, but "
                        f"{first.concept!r} at {first.place}. Remove one row, or give each a "
                        "document."
                    )


def agreed(entries: list[Entry]) -> Entry | None:
    """What entries for one term say together, or None if they differ."""
    concepts = {entry.concept for entry in entries} - {None}
    classes = {entry.cls for entry in entries} - {None}
    if not entries or len(concepts) > 1 or len(classes) > 1:
        return None
    return entries[0]._replace(concept=next(iter(concepts), None), cls=next(iter(classes), None))


def _fits(term: str, text: str) -> bool:
    """Letter case is free, but US is not "us" and Bush is not "a bush"."""
    if is_pronoun(text):
        return False
    return " " in term or term.islower() or not text.rpartition(" ")[2].islower()
