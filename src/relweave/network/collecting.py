"""From a stream of documents, the little that a network needs of each."""

import logging
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Any

from relweave.corpora.dates import iso_dates
from relweave.corpora.table import USUAL, Layout
from relweave.document import Document
from relweave.network import names
from relweave.network.coding import Coded
from relweave.network.merging import Form, Identity, merge_within
from relweave.network.sources import Occurrence, Source, sentence_starts

log = logging.getLogger(__name__)

_DATED_FILE = re.compile(r"(?:^|/)(\d{4}-\d\d-\d\d)(?!\d)[^/]*$")


@dataclass(slots=True)
class Collected:
    """A document's mentions, in its own order; a pronoun has no form."""

    source: Source
    mentions: list[Occurrence]
    forms: list[Form | None]
    scores: list[float | None]
    relations: list[tuple[int, int, str, float | None]]


class Collector:
    """`local` are the classes whose unnamed mentions belong to their document."""

    def __init__(self, local: Collection[str], layout: Layout, left_out: Counter[str]) -> None:
        self.documents: list[Collected] = []
        self.forms: list[Form] = []
        self._local, self._layout, self._left_out = local, layout, left_out
        self._dates: dict[str, str] = {}
        self._analyse = cache(self._analysed)
        self._labels: dict[str, str] = {}

    def add(self, coded: Coded) -> None:
        document = coded.document
        source = self._source(document, coded.name)
        kept = Collected(source, [], [], [], [])
        forms: dict[tuple[str, str], Form | None] = {}
        for index, mention in enumerate(document.mentions):
            occurrence = Occurrence(source, *document.trimmed(mention))
            found_as = coded.entries[index][1] if index in coded.entries else mention.label
            key = (names.spaced(occurrence.text), found_as)
            if key not in forms:
                forms[key] = self._form(coded, index, source, *key)
            if form := forms[key]:
                form.count += 1
            else:
                self._left_out["pronouns"] += 1
            kept.mentions.append(occurrence)
            kept.forms.append(form)
            kept.scores.append(_plain(mention.score))
        kept.relations = [
            (r.head, r.tail, self._labels.setdefault(r.label, r.label), _plain(r.score))
            for r in document.relations
        ]
        placed = [(m, form) for m, form in zip(kept.mentions, kept.forms, strict=True) if form]
        merge_within(source, sorted(placed, key=lambda pair: pair[0].start))
        self.forms += filter(None, forms.values())
        self.documents.append(kept)
        if not document.mentions:
            self._left_out["documents without mentions"] += 1

    def read_dates(self) -> None:
        """Last, since one document's date may show the order of day and month in another's."""
        dates = iso_dates(self._dates, self._layout.date_order)
        for each in self.documents:
            each.source.date = dates.get(f"document {each.source.name}")
        if unread := [place for place, date in dates.items() if date is None]:
            first = f"{unread[0]} has {self._dates[unread[0]]!r}"
            log.warning("%d dates cannot be read and are left out; %s.", len(unread), first)

    def _form(
        self, coded: Coded, index: int, source: Source, text: str, found_as: str
    ) -> Form | None:
        mention = coded.document.mentions[index]
        entry = coded.entries[index][0] if index in coded.entries else None
        if not entry and (mention.mention_type == "PRO" or names.is_pronoun(text)):
            return None
        named = entry.named if entry and entry.named is not None else names.is_named(mention, text)
        text, name, identity, is_local = self._analyse(text, mention.label, named)
        form = Form(
            source, text, self._labels.setdefault(found_as, found_as), name, identity, entry
        )
        if is_local:
            form.keep_to_document()
        return form

    def _analysed(self, text: str, cls: str, named: bool) -> tuple[str, names.Name, Identity, bool]:
        """Cached, so that all documents share these objects."""
        name = names.analyse(text, cls, named)
        is_local = not named and (cls in self._local or names.role(cls) in self._local)
        return text, name, Identity(cls, name.key), is_local

    def _source(self, document: Document, name: str) -> Source:
        fields = {k: v for k, v in (document.extra | document.meta).items() if v not in (None, "")}
        column = self._layout.column("date", fields) or USUAL.column("date", fields)
        if column:
            self._dates[f"document {name}"] = str(fields[column])
        elif match := _DATED_FILE.search(name):
            self._dates[f"document {name}"] = match[1]
        title = fields.get("title")
        return Source(name, document.text, title and str(title), None, sentence_starts(document))


def _plain(score: Any) -> float | None:
    """A float32 has more digits than it means, and no export takes it as it is."""
    return None if score is None or not abs(score) < float("inf") else round(float(score), 6)
