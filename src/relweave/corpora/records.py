"""JSON records, and their fields with the types checked."""

import json
import reprlib
from collections.abc import Callable, Iterable, Iterator
from types import UnionType
from typing import Any, get_args, get_origin

from relweave.corpora.notices import Reading
from relweave.errors import InputError, located

Record = dict[str, Any]


def records(text: Iterable[str]) -> Iterator[tuple[str, Any]]:
    """Each value of a JSON or JSON Lines file with its place; a list stands for its items.

    `text` is a string, or its pieces, of which only those of the current value are held.
    """
    chunks = iter([text] if isinstance(text, str) else text)
    decoder = json.JSONDecoder()
    held, position, line = "", 0, 1
    while True:
        start = json.decoder.WHITESPACE.match(held, position).end()  # type: ignore[attr-defined]
        line, position = line + held.count("\n", position, start), start
        try:
            value, position = decoder.raw_decode(held, start)
        except json.JSONDecodeError as error:
            # No token spans two lines, so a fault before the last line is not a matter of length.
            if held.find("\n", error.pos) < 0 and (more := _at_least(chunks, len(held) - start)):
                held, position = held[start:] + more, 0
                continue
            if start == len(held):
                return
            faulty = line + held.count("\n", start, error.pos)
            raise InputError(
                f"line {line}: not valid JSON ({error.msg}: line {faulty}, column {error.colno})"
            ) from None
        except (RecursionError, ValueError) as error:
            raise InputError(f"line {line}: JSON that cannot be read ({error})") from None
        if isinstance(value, list):
            yield from ((f"item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"line {line}", value
        line += held.count("\n", start, position)


def each_record(text: Iterable[str], read: Callable[[Record, str], Reading]) -> Reading:
    """What `read` makes of each record, which it is given with its place."""
    for place, record in records(text):
        with located(place):
            items = list(read(record, place))
        yield from items


def _at_least(chunks: Iterator[str], length: int) -> str:
    """Doubling what is held keeps the cost of parsing a long value again linear."""
    taken = []
    for chunk in chunks:
        taken.append(chunk)
        if (length := length - len(chunk)) < 0:
            break
    return "".join(taken)


def required(record: Any, key: str, kind: Any) -> Any:
    """The value of `key`, which must be of a type such as `int` or `list[tuple[int, int]]`."""
    value = optional(record, key, kind)
    if value is None:
        raise InputError(f"'{key}' is missing")
    return value


def optional(record: Any, key: str, kind: Any) -> Any:
    """As `required`, but None where the key is absent or null."""
    if not isinstance(record, dict):
        raise InputError(f"expected a JSON object, found {reprlib.repr(record)}")
    value = record.get(key)
    if kind in (int, str | int) and isinstance(value, float) and value.is_integer():
        return int(value)  # As a file that has been through a data frame spells it.
    if value is not None and not _fits(value, kind):
        name = kind.__name__ if type(kind) is type else kind
        raise InputError(f"'{key}' must be of type {name}, but is {reprlib.repr(value)}")
    return value


def _fits(value: Any, kind: Any) -> bool:
    if type(kind) is type:
        return type(value) is kind
    if type(kind) is UnionType:
        return type(value) in kind.__args__ or any(_fits(value, part) for part in kind.__args__)
    origin, parts = get_origin(kind), get_args(kind)
    if not isinstance(value, list):
        return False
    if origin is tuple:
        return len(value) == len(parts) and all(map(_fits, value, parts, strict=True))
    return all(_fits(item, parts[0]) for item in value)
