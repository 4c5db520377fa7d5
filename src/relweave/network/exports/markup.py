"""XML a tag at a time, so that a large network is never in memory twice."""

from collections.abc import Mapping
from typing import Any
from xml.sax.saxutils import escape, quoteattr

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


def opening(name: str, attributes: Mapping[str, Any], end: str = ">") -> str:
    """Attributes that are None are left out."""
    pairs = (f" {key}={quoteattr(_spelled(v))}" for key, v in attributes.items() if v is not None)
    return f"<{name}{''.join(pairs)}{end}"


def empty(name: str, attributes: Mapping[str, Any]) -> str:
    return opening(name, attributes, "/>")


def content(value: Any) -> str:
    return escape(_spelled(value), {"\r": "&#13;"})


def _spelled(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else printable(str(value))
