"""Co-occurrence: mentions that share a sentence, a paragraph or a window of words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import combinations, groupby

from relweave.errors import ConfigError
from relweave.network.graph import Node
from relweave.network.sources import Occurrence, Source, paragraph_starts

MOST_NEIGHBOURS = 1000
"""The most nodes in one sentence, paragraph or window. Their pairs grow with the square."""

_WORD = re.compile(r"\w+(?:['\u2019.,-]\w+)*")


def checked_scope(scope: str | int) -> str | int:
    if scope in ("sentence", "paragraph"):
        return scope
    if not str(scope).isdecimal() or int(scope) < 1:
        raise ConfigError(
            f"Co-occurrence needs sentence, paragraph or a number of words, but is {scope}."
        )
    return int(scope)


def near_pairs(
    source: Source, mentions: list[Occurrence], nodes: list[Node], scope: str | int
) -> Iterator[tuple[int, int]]:
    """Pairs of indices into `mentions`, which are in order, whose nodes differ.

    A sentence or paragraph gives each pair of nodes once. A window gives each pair of mentions in
    one paragraph that are at most `scope` words apart; neighbours are one apart.
    """
    starts = source.sentences if scope == "sentence" else paragraph_starts(source.text)
    words = [m.start() for m in _WORD.finditer(source.text)] if isinstance(scope, int) else []
    for _, unit in groupby(range(len(nodes)), lambda i: bisect_right(starts, mentions[i].start)):
        if isinstance(scope, str):
            firsts: dict[Node, int] = {}
            for index in unit:
                firsts.setdefault(nodes[index], index)
            _limit(len(firsts), source, scope)
            yield from combinations(firsts.values(), 2)
            continue
        indices = list(unit)
        places = [bisect_right(words, mentions[index].start) for index in indices]
        for at, index in enumerate(indices):
            stop = bisect_right(places, bisect_left(words, mentions[index].end) + scope)
            _limit(stop - at, source, "window")
            others = indices[at + 1 : stop]
            yield from ((index, other) for other in others if nodes[other] is not nodes[index])


def _limit(count: int, source: Source, unit: str) -> None:
    if count > MOST_NEIGHBOURS:
        raise ConfigError(
            f"Document {source.name} has {count} entities in one {unit}, and co-occurrence takes "
            f"at most {MOST_NEIGHBOURS}. Use a window of a few words, as in --co-occurrence 7."
        )
