"""GraphML. Every edge is directed, as few readers take a mixture; `symmetric` marks the others."""

from collections.abc import Iterator
from typing import Any

from relweave.network.exports.markup import (
    DECLARATION,
    EDGE_TYPES,
    NODE_TYPES,
    content,
    empty,
    opening,
)
from relweave.network.graph import Network

_TYPES = {str: "string", int: "int", float: "double", bool: "boolean"}


def graphml(network: Network) -> Iterator[str]:
    yield DECLARATION + '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, types in (("node", NODE_TYPES), ("edge", EDGE_TYPES)):
        for name, kind in types.items():
            key = {"id": name, "for": owner, "attr.name": name, "attr.type": _TYPES[kind]}
            yield empty("key", key) + "\n"
    yield '<graph edgedefault="directed">\n'
    for node in network.nodes:
        yield f"{opening('node', {'id': node.id})}{_data(node.attributes())}</node>\n"
    for number, edge in enumerate(network.edges):
        ends = {"id": f"e{number}", "source": edge.source.id, "target": edge.target.id}
        yield f"{opening('edge', ends)}{_data(network.edge_attributes(edge))}</edge>\n"
    yield "</graph>\n</graphml>\n"


def _data(values: dict[str, Any]) -> str:
    return "".join(f'<data key="{name}">{content(value)}</data>' for name, value in values.items())
