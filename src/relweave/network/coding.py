"""A thesaurus at work on documents: it recodes their mentions, and adds those that they lack."""

import logging
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Protocol

from relweave.document import Document, Mention, Span
from relweave.network.names import analyse, fold, is_named, is_pronoun, looks_named, spaced
from relweave.network.thesaurus import Entry, Thesaurus, agreed
from relweave.ontology import Ontology

log = logging.getLogger(__name__)

# Scripts that are written without spaces are matched a character at a time.
_TOKEN = re.compile(r"[\u3040-\u9fff]|(?:[^\W_\u3040-\u9fff]|[\u0300-\u036f])+|[^\w\s]")
_MARKS = re.compile('[ .,\\-"\u201c\u201d\u2010-\u2014]')
# A match holds a comma or a full stop only if its term does, and never a blank line.
_BREAK = re.compile(r",|(?<=\w{3})\.(?=\s)|\n(?=[^\S\n]*\n)")
_BATCH = 64


class Model(Protocol):
    """As `relweave.load` gives."""

    @property
    def task(self) -> str: ...

    @property
    def ontology(self) -> Ontology | None: ...

    def pipe(
        self, texts: Iterable[str | Document], *, given_mentions: bool = ...
    ) -> Iterator[Document]: ...


@dataclass(slots=True)
class Coded:
    """A document, and by their indices the mentions that have an entry, with their first class."""

    document: Document
    name: str
    entries: dict[int, tuple[Entry, str]]
    changed: set[int]
    """The mentions that are new or have a new class."""


class Coder:
    def __init__(self, thesaurus: Thesaurus, left_out: Counter[str]) -> None:
        self._thesaurus, self._left_out = thesaurus, left_out
        self._terms = thesaurus.terms()
        self._fold, self._letters, self._analyse = cache(fold), cache(_letters), cache(analyse)
        letters = [self._letters(term) for term in self._terms]
        self._openings = {each[:end] for each in letters for end in range(1, len(each) + 1)}
        self._whole = set(letters)
        self._used: set[str] = set()

    def code(self, named: Iterable[tuple[str, Document]], model: Model | None) -> Iterator[Coded]:
        """With a model, the mentions that changed get their relations classified."""
        model = model if model and model.task != "entities" else None
        coded = (self._coded(name, document, model is not None) for name, document in named)
        unrelated = 0
        while batch := list(islice(coded, _BATCH)):
            changed = [each for each in batch if each.changed]
            if changed and model:
                results = model.pipe([each.document for each in changed], given_mentions=True)
                for each, result in zip(changed, results, strict=True):
                    _take_relations(each, result)
            else:
                unrelated += sum(len(each.changed) for each in changed)
            yield from batch
        if unrelated:
            log.warning(
                "The thesaurus added or reclassed %d mentions. For them to get relations, give "
                "a model that classifies relations (--model).",
                unrelated,
            )
        terms = {e.term for e in self._thesaurus.entries if fold(e.term) not in self._used}
        warn_unmatched("thesaurus", terms)

    def _coded(self, name: str, document: Document, will_relate: bool) -> Coded:
        mentions = list(document.mentions)
        coded = Coded(document, name, {}, set())
        for index, mention in enumerate(mentions):
            text = spaced(document.quote(mention))
            analysed = self._analyse(text, mention.label, is_named(mention, text))
            if entry := self._thesaurus.for_mention(text, analysed, name):
                coded.entries[index] = (entry, mention.label)
                if entry.cls not in (None, mention.label):
                    mentions[index] = replace(mention, label=entry.cls)
                    coded.changed.add(index)
        added = list(self._missed(coded, mentions))
        for mention, entry in added:
            coded.entries[len(mentions)] = (entry, mention.label)
            coded.changed.add(len(mentions))
            mentions.append(mention)
        self._used.update(self._fold(entry.term) for entry, _ in coded.entries.values())
        coded.document = replace(document, mentions=mentions)
        if added:
            _drop_overlapped(coded, len(document.mentions), will_relate)
        return coded

    def _missed(self, coded: Coded, mentions: list[Mention]) -> Iterator[tuple[Mention, Entry]]:
        """The terms in the text that are not a mention, nor part of one."""
        classes = {entry.concept: mentions[i].label for i, (entry, _) in coded.entries.items()}
        spans = sorted((mention.start, mention.end) for mention in mentions)
        reach, passed = 0, 0
        for (start, end), text, entries in self._matches(coded.document.text, coded.name):
            while passed < len(spans) and spans[passed][0] <= start:
                reach, passed = max(reach, spans[passed][1]), passed + 1
            if end <= reach:
                continue
            self._used.add(self._fold(entries[0].term))
            entry = agreed(entries)
            cls = entry and (entry.cls or classes.get(entry.concept))
            if entry and cls:
                named = entry.named if entry.named is not None else looks_named(text)
                yield Mention(start, end, cls, named), entry
            else:
                self._left_out["thesaurus terms in the text that have no class, or several"] += 1

    def _matches(self, text: str, name: str) -> Iterator[tuple[Span, str, list[Entry]]]:
        """From left to right, the longest term at each place."""
        tokens = list(_TOKEN.finditer(text)) if self._terms else []
        letters = [self._letters(token[0]) for token in tokens]
        first = 0
        while first < len(tokens):
            ends, so_far, last = [], "", first
            while last < len(tokens) and (so_far := so_far + letters[last]) in self._openings:
                if so_far in self._whole:
                    ends.append(last)
                last += 1
            for last in reversed(ends):
                span = (tokens[first].start(), tokens[last].end())
                quote = spaced(text[span[0] : span[1]])
                # A stop after the term is part of it only where the term has stops, as U.S. does.
                if not letters[last] and not (quote[-1] == "." and "." in quote[:-1]):
                    continue
                entries = self._thesaurus.for_text(quote, self._fold(quote), name)
                crossed = set(_BREAK.findall(text, *span))
                entries = [entry for entry in entries if crossed <= set(entry.term)]
                if entries and not is_pronoun(quote):
                    yield span, quote, entries
                    first = last
                    break
            first += 1


def _letters(text: str) -> str:
    """Folded, and without the marks that folding may remove, so that tokens can be joined."""
    return _MARKS.sub("", fold(text)).replace("&", "and")


def warn_unmatched(source: str, terms: set[str]) -> None:
    if terms:
        shown = ", ".join(map(repr, sorted(terms)[:5])) + (", ..." if len(terms) > 5 else "")
        log.warning("%d terms of the %s matched no mention: %s", len(terms), source, shown)


def _drop_overlapped(coded: Coded, first_added: int, will_relate: bool) -> None:
    """An added term replaces the pieces of it that were marked, unless a relation would be lost."""
    document = coded.document
    starts = [mention.start for mention in document.mentions[first_added:]]
    ends = [mention.end for mention in document.mentions[first_added:]]
    lasting = [r for r in document.relations if r.score is None or not will_relate]
    related = {end for relation in lasting for end in (relation.head, relation.tail)}
    kept = [
        index
        for index, mention in enumerate(document.mentions)
        if index >= first_added
        or index in related
        or bisect_right(ends, mention.start) == bisect_left(starts, mention.end)
    ]
    numbers = {index: number for number, index in enumerate(kept)}
    document.mentions = [document.mentions[index] for index in kept]
    document.relations = [
        replace(relation, head=numbers[relation.head], tail=numbers[relation.tail])
        for relation in document.relations
        if relation.head in numbers and relation.tail in numbers
    ]
    coded.entries = {numbers[i]: entry for i, entry in coded.entries.items() if i in numbers}
    coded.changed = {numbers[index] for index in coded.changed if index in numbers}


def _take_relations(coded: Coded, result: Document) -> None:
    """The model decides anew about changed mentions, but never against an annotator."""
    kept = [
        relation
        for relation in coded.document.relations
        if relation.score is None or coded.changed.isdisjoint((relation.head, relation.tail))
    ]
    decided = {frozenset((relation.head, relation.tail)) for relation in kept}
    coded.document.relations = kept + [
        relation
        for relation in result.relations
        if (pair := frozenset((relation.head, relation.tail))) not in decided
        and not coded.changed.isdisjoint(pair)
    ]
