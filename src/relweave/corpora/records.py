"""JSON records, and their fields with the types checked."""

import json
import reprlib
from collections.abc import Iterator
from types import UnionType
from typing import Any, get_args, get_origin

from relweave.errors import InputError

Record = dict[str, Any]


def records(text: str) -> Iterator[tuple[str, Any]]:
    """Each value of a JSON or JSON Lines file with its place; a list stands for its items."""
    decoder = json.JSONDecoder()
    position, line = 0, 1
    while True:
        start = json.decoder.WHITESPACE.match(text, position).end()  # type: ignore[attr-defined]
        if start == len(text):
            return
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(
                f"line {line}: not valid JSON ({error.msg}: line {error.lineno}, "
                f"column {error.colno})"
            ) from None
        except (RecursionError, ValueError) as error:
            raise InputError(f"line {line}: JSON that cannot be read ({error})") from None
        if isinstance(value, list):
            yield from ((f"item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield f"line {line}", value
        line += text.count("\n", start, position)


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
    if value is not None and not _fits(value, kind):
        name = kind.__name__ if type(kind) is type else kind
        raise InputError(f"'{key}' must be of type {name}, but is {reprlib.repr(value)}")
    return value


def _fits(value: Any, kind: Any) -> bool:
    if type(kind) is type:
        return type(value) is kind
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return any(_fits(value, part) for part in parts)
    if not isinstance(value, list):
        return False
    if origin is tuple:
        return len(value) == len(parts) and all(map(_fits, value, parts))
    return all(_fits(item, parts[0]) for item in value)
