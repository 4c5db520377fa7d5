from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from relweave.relations.classes import NIL, Classes
from relweave.relations.instances import MOST_MENTIONS, Instances, candidate_pairs, skipped_pairs
from relweave.relations.layouts import Markers, Shared
from tests.support import example_of, parsed_examples


@pytest.mark.parametrize("mentions", [0, 1, 2, 5, MOST_MENTIONS])
def test_every_pair_is_a_candidate(mentions):
    assert [*map(tuple, candidate_pairs(mentions))] == list(combinations(range(mentions), 2))
    assert skipped_pairs(mentions) == 0


def test_a_crowded_sentence_keeps_its_nearest_pairs_and_counts_the_rest():
    pairs = {*map(tuple, candidate_pairs(500))}
    assert pairs == {(a, b) for a, b in combinations(range(500), 2) if b - a <= 4}
    assert len(pairs) + skipped_pairs(500) == 500 * 499 // 2


def test_direction_is_in_the_class_unless_the_label_is_symmetric():
    classes = Classes(["kin_of", "leads", "nil"], symmetric=["kin_of"])
    relations = [(1, 0, "leads"), (3, 0, "kin_of"), (1, 2, "leads"), (2, 3, "nil")]
    example = example_of(list("abcd"), [(i, i + 1, "agent") for i in range(4)], relations=relations)
    instances = Instances.of(
        [example_of(["a"], [(0, 1, "agent")], relations=[(0, 0, "is")]), example]
    )
    targets = instances.targets(classes)
    assert (len(classes), (targets == NIL).sum()) == (6, 2)
    empty, found = instances.relations(classes, np.eye(len(classes))[targets])
    assert empty == []
    assert [(each.head, each.tail, each.label) for each in found] == [
        (1, 0, "leads"),
        (0, 3, "kin_of"),
        (1, 2, "leads"),
        (2, 3, "nil"),
    ]


def test_typed_markers_set_off_the_arguments():
    example = example_of(
        ["Ilka", "leads", "Tarsk", "Port"], [(0, 1, "P"), (2, 4, "O"), (2, 3, "L")]
    )
    assert [
        " ".join(words) for words in Markers(Instances.of([example]), typed=True).sentences
    ] == [
        "@ P Ilka @ leads # O Tarsk Port #",
        "@ P Ilka @ leads # L Tarsk # Port",
        "Ilka leads @ O # L Tarsk # Port @",
    ]


@given(st.lists(parsed_examples(), min_size=1, max_size=3), st.booleans())
@pytest.mark.parametrize("kind", [Shared, Markers])
def test_a_layout_finds_each_pairs_words(kind, examples, typed):
    instances = Instances.of(examples)
    layout, forest = kind(instances, typed=typed), instances.forest
    sentences = layout.sentences or [example.words for example in examples]
    longest = max(map(len, sentences))
    slots = [word for words in sentences for word in words + [None] * (longest - len(words))]
    for pair, row in enumerate(instances.rows):
        words = np.arange(*forest.sentence_starts[row : row + 2])
        found = layout.slots(np.full(len(words), pair), words)
        assert [slots[slot] for slot in found] == examples[row].words
        for (start, end), mention in zip(
            layout.arguments()[pair], instances.local[pair], strict=True
        ):
            placed = examples[row].mentions[mention]
            plain = [word for word in slots[start:end] if word.islower()]
            assert plain == examples[row].words[placed.start : placed.end]
            assert kind is Shared or {slots[start], slots[end - 1]} <= {"@", "#"}


def test_the_threshold_is_on_a_relation_together_with_its_mentions():
    example = example_of(["Ilka", "leads", "Norvane"], [(0, 1, "agent"), (2, 3, "firm")])
    classes, shares = Classes(["leads"], []), np.array([[0.2, 0.8, 0.0]])
    assert Instances.of([example]).relations(classes, shares, 0.5)[0][0].score == 0.8
    example.mentions[0].mention.score = 0.6
    assert Instances.of([example]).relations(classes, shares, 0.5) == [[]]
