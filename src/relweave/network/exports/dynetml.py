"""DyNetML for ORA: a meta-network for each period, with a network for each relation and pair."""

from collections import defaultdict
from collections.abc import Iterator

from relweave.network.exports.markup import DECLARATION, NODE_TYPES, empty, opening
from relweave.network.graph import UNDATED, Network
from relweave.network.names import role
from relweave.network.nodes import UniqueNames
from relweave.network.periods import bounds

_ORA_TYPES = {"agent", "organization", "knowledge", "resource", "belief", "event", "task"}
_ORA_TYPES |= {"location", "role", "action"}


def dynetml(network: Network) -> Iterator[str]:
    unique = UniqueNames()
    nodesets = {cls: unique(cls) for cls in sorted({node.cls for node in network.nodes})}
    yield DECLARATION + '<DynamicMetaNetwork id="relweave">\n'
    for period, part in network.slices().items() if network.unit else [("relweave", network)]:
        is_dated = network.unit and period != UNDATED
        start = f"{bounds(period)[0].replace('-', '')}T00:00:00" if is_dated else None
        yield opening("MetaNetwork", {"id": period, "timePeriod": start}) + "\n"
        yield from _nodes(part, nodesets)
        yield from _networks(part, nodesets)
        yield "</MetaNetwork>\n"
    yield "</DynamicMetaNetwork>\n"


def _type(cls: str) -> str:
    kind = role(cls).lower()
    return kind.capitalize() if kind in _ORA_TYPES else "Unknown"


def _nodes(network: Network, nodesets: dict[str, str]) -> Iterator[str]:
    groups = defaultdict(list)
    for node in network.nodes:
        groups[node.cls].append(node)
    yield "<nodes>\n"
    for cls, nodes in groups.items():
        yield opening("nodeset", {"type": _type(cls), "id": nodesets[cls]}) + "<propertyIdentities>"
        for name, kind in NODE_TYPES.items():
            identity = {"id": name, "type": "number" if kind is int else "text"}
            yield empty("propertyIdentity", identity | {"singleValued": True})
        yield "</propertyIdentities>\n"
        for node in nodes:
            yield opening("node", {"id": node.id})
            for name, value in node.attributes().items():
                yield empty("property", {"id": name, "value": value})
            yield "</node>\n"
        yield "</nodeset>\n"
    yield "</nodes>\n"


def _networks(network: Network, nodesets: dict[str, str]) -> Iterator[str]:
    groups = defaultdict(list)
    for edge in network.edges:
        groups[edge.relation, edge.source.cls, edge.target.cls].append(edge)
    unique = UniqueNames()
    yield "<networks>\n"
    for (relation, source, target), edges in groups.items():
        header = {
            "sourceType": _type(source),
            "source": nodesets[source],
            "targetType": _type(target),
            "target": nodesets[target],
            "id": unique(f"{relation}: {source} x {target}"),
            "isDirected": not edges[0].symmetric,
            "allowSelfLoops": False,
            "isBinary": False,
        }
        yield opening("network", header) + "\n"
        for edge in edges:
            link = {"source": edge.source.id, "target": edge.target.id, "value": edge.weight}
            yield empty("link", link) + "\n"
        yield "</network>\n"
    yield "</networks>\n"
