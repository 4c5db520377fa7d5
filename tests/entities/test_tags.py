from itertools import pairwise, product

import numpy as np

from relweave.entities.tags import inner_tags, legal_tags, nest, tag_count, to_spans, to_tags
from tests.support import example_of


def layouts(start, length, classes):
    """Every set of spans that do not overlap."""
    if start == length:
        yield []
        return
    yield from layouts(start + 1, length, classes)
    for end, kind in product(range(start + 1, length + 1), range(classes)):
        yield from ([(start, end, kind), *rest] for rest in layouts(end, length, classes))


def test_the_legal_sequences_are_exactly_those_of_spans():
    start, steps, end = (each.tolist() for each in legal_tags(2))
    legal = {
        path
        for path in product(range(tag_count(2)), repeat=4)
        if start[path[0]] and end[path[-1]] and all(steps[a][b] for a, b in pairwise(path))
    }
    assert legal == {tuple(to_tags(4, spans)) for spans in layouts(0, 4, 2)}


def test_spans_come_back_from_their_tags():
    everything = list(layouts(0, 4, 2))
    found = zip(*to_spans(np.array([to_tags(4, spans) for spans in everything])), strict=True)
    assert [(row, first, last + 1, kind) for row, first, last, kind in found] == [
        (row, *span) for row, spans in enumerate(everything) for span in spans
    ]


def test_mentions_nest_by_level_and_those_that_cross_or_repeat_are_left():
    spans = [
        (0, 3, "a"),
        (0, 3, "repeat"),
        (0, 2, "b"),
        (0, 1, "c"),
        (2, 4, "crossing"),
        (3, 4, "d"),
    ]
    mentions = example_of(["Tarsk", "Harbour", "Board", "staff"], spans).mentions
    labels = [[placed.mention.label for placed in level] for level in nest(mentions, 9)]
    assert labels == [["a", "d"], ["b"], ["c"]]
    assert nest(mentions, 2) == nest(mentions, 9)[:2]


def test_an_inner_level_can_hold_exactly_the_spans_inside_longer_mentions():
    fits = inner_tags(1)
    for outer, inner in product(layouts(0, 5, 1), repeat=2):
        inside = all(any(a <= c and d <= b and b - a > 1 for a, b, _ in outer) for c, d, _ in inner)
        assert fits[to_tags(5, outer), to_tags(5, inner)].all() == inside
