"""XML a tag at a time, so that a large network is never in memory twice."""

from collections.abc import Mapping
from functools import lru_cache
from html import escape
from typing import Any

from relweave.network.names import printable

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'

NODE_TYPES = {
    "label": str,
    "class": str,
    "count": int,
    "named": bool,
    "document": str,
    "aliases": str,
}
EDGE_TYPES = {"relation": str, "weight": int, "score": float, "network": str, "symmetric": bool}
EDGE_TYPES |= {"weights": str, "evidence": str}
# A parser would turn these into spaces in an attribute.
_SPACES = str.maketrans({"\r": "&#13;", "\n": "&#10;", "\t": "&#9;"})


def opening(name: str, attributes: Mapping[str, Any], end: str = ">") -> str:
    """Attributes that are None are left out."""
    pairs = [f' {key}="{content(value)}"' for key, value in attributes.items() if value is not None]
    return f"<{name}{''.join(pairs)}{end}"


def empty(name: str, attributes: Mapping[str, Any]) -> str:
    return opening(name, attributes, "/>")


@lru_cache(maxsize=4096, typed=True)
def content(value: object) -> str:
    """For an element or an attribute."""
    if isinstance(value, str):
        return escape(printable(value)).translate(_SPACES)
    return str(value).lower()
