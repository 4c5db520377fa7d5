"""What a reader left out or mended. Readers yield notices among their documents."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from relweave.document import Document

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Notice:
    """`reason` is the same for every case of a kind, in the plural, so that they can be counted."""

    place: str
    reason: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}" + (f" ({self.detail})" if self.detail else "")

    def within(self, outer: object) -> Notice:
        return Notice(f"{outer}: {self.place}", self.reason, self.detail)


class Tally:
    """How many notices there are of each kind, and the first of it."""

    def __init__(self, notices: Iterable[Notice] = ()) -> None:
        self._kinds: dict[str, tuple[Notice, int]] = {}
        for notice in notices:
            self.add(notice)

    def add(self, notice: Notice) -> None:
        first, count = self._kinds.get(notice.reason, (notice, 0))
        self._kinds[notice.reason] = (first, count + 1)

    def lines(self) -> list[str]:
        return [
            f"{reason}: {count:,} (first at {first.place}{first.detail and ': '}{first.detail})"
            for reason, (first, count) in self._kinds.items()
        ]


Reading = Iterator[Document | Notice]
_collected: ContextVar[list[Notice] | None] = ContextVar("notices", default=None)


@contextmanager
def collecting() -> Iterator[list[Notice]]:
    """Gather the notices of all that is read inside the block, in place of the warning."""
    notices: list[Notice] = []
    token = _collected.set(notices)
    try:
        yield notices
    finally:
        _collected.reset(token)


def within(outer: object, items: Iterable[Document | Notice]) -> Reading:
    """Put `outer` (a file, a line) in front of each notice's place."""
    return (item.within(outer) if isinstance(item, Notice) else item for item in items)


def reported(
    items: Iterable[Document | Notice],
    heading: str = "Not read as written (`relweave inspect` lists each)",
) -> Iterator[Document]:
    """The documents alone. After the last, one warning counts the notices of each kind."""
    tally = Tally()
    for item in items:
        if isinstance(item, Document):
            yield item
        elif (collected := _collected.get()) is not None:
            collected.append(item)
        else:
            tally.add(item)
    if lines := tally.lines():
        log.warning("%s:\n  %s", heading, "\n  ".join(lines))
