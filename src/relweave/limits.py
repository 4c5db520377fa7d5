"""The largest inputs that relweave takes. Below them, cost grows with the input and no faster."""

from relweave.errors import InputError

LONGEST_DOCUMENT = 20_000_000
"""In characters. A document's words are all in memory at once."""
DEEPEST_TREE = 400


def check_length(characters: int) -> None:
    if characters > LONGEST_DOCUMENT:
        raise InputError(
            f"the document is longer than the limit of {LONGEST_DOCUMENT:,} characters. Split it "
            "into several files, or into the lines of a JSON Lines file."
        )


def check_depth(levels: int) -> None:
    if levels > DEEPEST_TREE:
        raise InputError(
            f"the tree is deeper than the limit of {DEEPEST_TREE} levels. Split the sentence."
        )
