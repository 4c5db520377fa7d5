"""A colour for each class, the same in the explorer and in a notebook."""

from collections.abc import Iterable
from itertools import cycle

_CLASSES = {
    "agent": "#e4692f",
    "organization": "#2f7fc1",
    "location": "#35a47c",
    "event": "#b765b3",
    "resource": "#d9a514",
    "knowledge": "#56b9d6",
    "task": "#8c6d4f",
    "time": "#8d96a3",
    "attribute": "#e58fa8",
}
_OTHERS = ("#6f63c9", "#93a832", "#c9434f", "#2c8a91", "#a8793a", "#5d6f8a", "#d46fa0", "#4f8f3c")


def colours(classes: Iterable[str]) -> list[str]:
    """In the order given. A class outside the meta-matrix, or a repeated one, gets a spare."""
    unused, spare = dict(_CLASSES), cycle(_OTHERS)
    return [unused.pop(name, "") or next(spare) for name in classes]
