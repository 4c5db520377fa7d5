"""Offsets as other tools count them, brought to code points."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate, product

Counting = Callable[[int], int]
"""From a tool's offset to ours. An offset beyond the text stays beyond it."""

UTF16 = "UTF-16 units"
_WIDTHS: dict[str, Callable[[str], int]] = {
    "": lambda character: 1,
    UTF16: lambda character: 2 if character > "\uffff" else 1,
    "UTF-8 bytes": lambda character: len(character.encode("utf-8", "surrogatepass")),
}


def other_countings(text: str) -> Iterator[tuple[str, Counting]]:
    """The ways, by name, in which a tool may have counted this text and got other numbers."""
    units = ["", *([UTF16] if max(text, default="") > "\uffff" else [])]
    units += [] if text.isascii() else ["UTF-8 bytes"]
    line_ends: dict[str, dict[str, int]] = {"": {}}
    if "\r\n" in text:
        line_ends["CRLF as one character"] = {"\r": 0}
    elif "\n" in text:
        line_ends["a CR before each line end"] = {"\n": 2}
    for mark, unit, ends in product(("", "a byte-order mark"), units, line_ends):
        if name := " and ".join(filter(None, (unit, ends, mark))):
            widths = {each: _WIDTHS[unit](each) for each in set(text)} | line_ends[ends]
            yield name, _counting(text, widths, _WIDTHS[unit]("\ufeff") if mark else 0)


def _counting(text: str, widths: dict[str, int], first: int) -> Counting:
    theirs = list(accumulate(map(widths.__getitem__, text), initial=first))
    return lambda offset: bisect_left(theirs, offset) if offset >= 0 else offset
