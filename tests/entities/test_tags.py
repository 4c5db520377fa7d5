from itertools import pairwise, product

import numpy as np

from relweave.entities.tags import flat, legal_tags, tag_count, to_spans, to_tags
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


def test_of_nested_mentions_the_outer_one_is_tagged():
    spans = [(0, 3, "organization"), (0, 1, "location"), (3, 4, "agent")]
    example = example_of(["Tarsk", "Harbour", "Board", "staff"], spans)
    assert [placed.mention.label for placed in flat(example.mentions)] == ["organization", "agent"]
