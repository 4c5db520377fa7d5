import pytest
from hypothesis import given
from hypothesis import strategies as st

from relweave.errors import InputError
from relweave.syntax import Phrase, Syntax, join
from tests.support import parsed_examples


@pytest.mark.parametrize(
    ("syntax", "cause"),
    [
        (Syntax(heads=[-1, -1, 0]), "2 roots"),
        (Syntax(heads=[-1, 2, 1]), "cycle"),
        (Syntax(heads=[1, 2, 0]), "cycle"),
        (Syntax(heads=[-1, 0, 3]), "outside"),
        (Syntax(pos=["NN"]), "1 items for 3 tokens"),
        (Syntax(phrases=[Phrase(0, 2, "S")]), "whole sentence"),
        (Syntax(phrases=[Phrase(0, 3, "S"), Phrase(0, 2, "A"), Phrase(1, 3, "B")]), "crosses"),
        (Syntax(phrases=[Phrase(0, 3, "S"), Phrase(2, 3, "A"), Phrase(0, 1, "B")]), "order"),
    ],
)
def test_a_malformed_layer_is_named(syntax, cause):
    with pytest.raises(InputError, match=cause):
        syntax.check(3)


@given(st.lists(parsed_examples(), min_size=1, max_size=3))
def test_joined_trees_are_well_formed(examples):
    lengths = [len(example.words) for example in examples]
    joined = join([example.syntax for example in examples], lengths)
    joined.check(sum(lengths))
    assert joined.heads[: lengths[0]] == examples[0].syntax.heads
    assert len(joined.phrases) >= sum(len(example.syntax.phrases) for example in examples)
