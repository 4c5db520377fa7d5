"""The largest inputs that relweave takes. Below them, cost grows with the input and no faster."""

from collections.abc import Iterable

from relweave.errors import InputError

LONGEST_DOCUMENT = 20_000_000
"""In characters. A document's words are all in memory at once."""
LONGEST_SENTENCE = 1_000
"""In words. Each pair's graph may span its sentence, so text without full stops is cut."""
LONGEST_GIVEN_SENTENCE = 50_000
"""In characters, for relations. It is never cut, so here alone the cost is quadratic."""
DEEPEST_TREE = 400


def check_length(characters: int) -> None:
    if characters > LONGEST_DOCUMENT:
        raise InputError(
            f"the document is longer than the limit of {LONGEST_DOCUMENT:,} characters. Split it "
            "into several files, or into the lines of a JSON Lines file."
        )


def check_sentences(characters: Iterable[int]) -> None:
    if (longest := max(characters, default=0)) > LONGEST_GIVEN_SENTENCE:
        raise InputError(
            f"a sentence has {longest:,} characters, and for relations the limit is "
            f"{LONGEST_GIVEN_SENTENCE:,}. Mark shorter sentences, or none."
        )


def check_depth(levels: int) -> None:
    if levels > DEEPEST_TREE:
        raise InputError(
            f"the tree is deeper than the limit of {DEEPEST_TREE} levels. Split the sentence."
        )
