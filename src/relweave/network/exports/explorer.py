"""The explorer: one HTML file with the network, its documents and the drawing library."""

import json
from collections.abc import Iterator
from importlib import metadata, resources
from pathlib import Path
from typing import Any

from relweave.network.graph import CO_OCCURS, UNDATED, Network
from relweave.network.names import printable, role
from relweave.palette import colours

_LIBRARY = "pyvis/lib/vis-9.1.2/vis-network.min.js"
_SCRIPTS = ("data.js", "layout.js", "canvas.js", "panel.js", "controls.js")


def explorer(network: Network) -> Iterator[str]:
    page = resources.files(__package__) / "page"
    before, after = (page / "page.html").read_text("utf-8").split("<!-- contents -->")
    yield before.replace("/* style */", (page / "style.css").read_text("utf-8"))
    # With no "<" in it, no text can end the script or open a comment.
    data = json.dumps(_data(network), separators=(",", ":")).replace("<", "\\u003c")
    yield f'<script id="data" type="application/json">{data}</script>\n'
    library = Path(str(metadata.distribution("pyvis").locate_file(_LIBRARY))).read_text("utf-8")
    for script in (library, *((page / name).read_text("utf-8") for name in _SCRIPTS)):
        yield f"<script>\n{script}\n</script>\n"
    yield after


def _data(network: Network) -> dict[str, Any]:
    """Rows as arrays, in the order in which data.js names them. Offsets count code points."""
    cited = dict.fromkeys(each.source for node in network.nodes for each in node.mentions)
    sources = {source: number for number, source in enumerate(cited)}
    nodes = {node: number for number, node in enumerate(network.nodes)}
    classes = sorted({node.cls for node in network.nodes})
    periods = sorted({network.period(source) for source in sources})
    return {
        "classes": list(zip(classes, colours(map(role, classes)), strict=True)),
        "coOccurs": CO_OCCURS,
        "periods": periods if periods != [UNDATED] else [],
        "sources": [
            (s.name, s.title, s.date, network.period(s), s.text, s.sentences) for s in sources
        ],
        "nodes": [
            (
                *(printable(node.label), node.cls, node.named, node.document, node.aliases),
                [(sources[each.source], each.start, each.end) for each in node.mentions],
            )
            for node in network.nodes
        ],
        "edges": [
            (
                *(nodes[edge.source], nodes[edge.target]),
                *(edge.relation, edge.symmetric, edge.network),
                [(sources[e.source], *e.head[1:], *e.tail[1:], e.score) for e in edge.evidence],
            )
            for edge in network.edges
        ],
    }
