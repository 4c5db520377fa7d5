from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from relweave.parser.decoding import best_heads, best_spans
from relweave.syntax import ROOT, Phrase, Syntax, top_down


def crossing(spans):
    return any(a < c < b < d for (a, b), (c, d) in combinations(sorted(spans), 2))


@given(st.integers(1, 5), st.integers(0, 10_000))
def test_the_heads_are_the_best_projective_tree(length, seed):
    arcs = np.random.default_rng(seed).normal(size=(length, length))
    trees = [
        heads
        for heads in product(range(ROOT, length), repeat=length)
        if heads.count(ROOT) == 1
        and len(top_down(heads)) == length
        and not crossing(sorted(arc) for arc in enumerate(heads))
    ]
    best = max(trees, key=lambda t: sum(arcs[w, w if h == ROOT else h] for w, h in enumerate(t)))
    assert best_heads(arcs).tolist() == list(best)


@given(st.integers(1, 4), st.integers(0, 10_000))
def test_the_spans_are_the_best_that_do_not_cross(length, seed):
    scores = np.random.default_rng(seed).normal(size=(length, length))
    inner = [span for span in combinations(range(length + 1), 2) if span != (0, length)]
    sets = (chosen for size in range(len(inner) + 1) for chosen in combinations(inner, size))
    best = max(
        (chosen for chosen in sets if not crossing(chosen)),
        key=lambda chosen: sum(scores[start, end - 1] for start, end in chosen),
    )
    expected = sorted([(0, length), *best], key=lambda span: (span[0], -span[1]))
    assert [(first, last + 1) for first, last in best_spans(scores)] == expected


@pytest.mark.parametrize("value", [0.0, 1.0, np.nan, -np.inf])
def test_trees_are_well_formed_whatever_the_scores(value):
    scores = np.full((6, 6), value)
    phrases = [Phrase(first, last + 1, "X") for first, last in best_spans(scores)]
    syntax = Syntax(heads=best_heads(scores).tolist(), phrases=phrases)
    syntax.check(6)
    assert syntax.heads.count(ROOT) == 1
