"""GEXF for Gephi. A sliced network has spells, and a weight for each period beside the total."""

from collections.abc import Iterable, Iterator
from typing import Any

from relweave.network.exports.markup import DECLARATION, EDGE_TYPES, NODE_TYPES, empty, opening
from relweave.network.graph import UNDATED, Network
from relweave.network.periods import bounds

_TYPES = {str: "string", int: "integer", float: "double", bool: "boolean"}
_BUILT_IN = ("label", "weight")


def gexf(network: Network) -> Iterator[str]:
    yield DECLARATION + '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n'
    mode = {"mode": "dynamic", "timeformat": "date"} if network.unit else {"mode": "static"}
    yield opening("graph", {"defaultedgetype": "directed"} | mode) + "\n"
    for owner, types in (("node", NODE_TYPES), ("edge", EDGE_TYPES)):
        yield _declared(owner, "static", {n: k for n, k in types.items() if n not in _BUILT_IN})
    if network.unit:
        yield _declared("edge", "dynamic", {"weight": float})
    yield "<nodes>\n"
    for node in network.nodes:
        periods = {network.period(each.source) for each in node.mentions} if network.unit else ()
        yield opening("node", {"id": node.id, "label": node.label})
        yield f"<attvalues>{_values(node.attributes())}</attvalues>{_spells(periods)}</node>\n"
    yield "</nodes>\n<edges>\n"
    for number, edge in enumerate(network.edges):
        weights = network.weights(edge) if network.unit else {}
        ends = {"id": f"e{number}", "source": edge.source.id, "target": edge.target.id}
        # Gephi keeps parallel edges apart by their kind.
        yield opening(
            "edge", ends | {"label": edge.relation, "kind": edge.relation, "weight": edge.weight}
        )
        yield "<attvalues>" + _values(network.edge_attributes(edge))
        for period, weight in weights.items():
            if period != UNDATED:
                yield empty("attvalue", {"for": "weight", "value": weight} | _interval(period))
        yield f"</attvalues>{_spells(weights)}</edge>\n"
    yield "</edges>\n</graph>\n</gexf>\n"


def _declared(owner: str, mode: str, types: dict[str, type]) -> str:
    attributes = (
        empty("attribute", {"id": name, "title": name, "type": _TYPES[kind]})
        for name, kind in types.items()
    )
    return f'<attributes class="{owner}" mode="{mode}">{"".join(attributes)}</attributes>\n'


def _values(values: dict[str, Any]) -> str:
    own = ((name, value) for name, value in values.items() if name not in _BUILT_IN)
    return "".join(empty("attvalue", {"for": name, "value": value}) for name, value in own)


def _spells(periods: Iterable[str]) -> str:
    """What is in an undated document has no spells, and so is always there."""
    if not periods or UNDATED in periods:
        return ""
    return f"<spells>{''.join(empty('spell', _interval(p)) for p in sorted(periods))}</spells>"


def _interval(period: str) -> dict[str, str]:
    return dict(zip(("start", "end"), bounds(period), strict=True))
