"""A network in a few tables for the terminal."""

from collections import Counter
from collections.abc import Sized
from heapq import nlargest

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from relweave.network.centrality import centrality
from relweave.network.graph import CO_OCCURS, Edge, Network, Node
from relweave.network.names import GROUP, PERSON, printable, role

_MOST_CENTRAL = 10


def print_summary(network: Network) -> None:
    console = Console(highlight=False)
    stated = [edge for edge in network.edges if edge.relation != CO_OCCURS]
    near = [edge for edge in network.edges if edge.relation == CO_OCCURS]
    sizes = f"{_counted(network.nodes, 'node')}, {_counted(stated, 'tie')}"
    sizes += f", {_counted(near, 'co-occurrence')}" if near else ""
    console.print(Text(f"{_counted(network.sources, 'document')}: {sizes}", "bold"))
    classes = Counter(printable(node.cls) for node in network.nodes)
    console.print(Text(", ".join(f"{name} {count:,}" for name, count in classes.most_common())))
    for heading, edges in (("network", stated), ("co-occurrence network", near)):
        if edges:
            console.print(_networks(heading, edges))
    measures = centrality(stated or near)
    for kind in (PERSON, GROUP):
        if nodes := [node for node in measures.degree if role(node.cls) == kind]:
            table = _table(f"{kind}s by weighted degree", "", "by betweenness", "", left=(0, 2))
            busiest = nlargest(_MOST_CENTRAL, nodes, measures.degree.__getitem__)
            bridges = nlargest(_MOST_CENTRAL, nodes, measures.betweenness.__getitem__)
            for busy, bridge in zip(busiest, bridges, strict=True):
                share = measures.betweenness[bridge]
                between = (_name(bridge), f"{share:.2g}") if share else ()
                table.add_row(_name(busy), f"{measures.degree[busy]:,}", *between)
            console.print(table)
    if measures.sample:
        console.print(f"Betweenness is estimated from the paths of {measures.sample:,} nodes.")
    if network.left_out:
        console.print("Left out:")
        for reason, count in network.left_out.items():
            console.print(f"  {reason}: {count:,}")


def _counted(items: Sized, noun: str) -> str:
    return f"{len(items):,} {noun}{'' if len(items) == 1 else 's'}"


def _name(node: Node) -> Text:
    return Text(printable(node.label) + (" (in one document)" if node.document else ""))


def _networks(heading: str, edges: list[Edge]) -> Table:
    ties = Counter(edge.network for edge in edges)
    weights: Counter[str] = Counter()
    nodes: dict[str, set[Node]] = {name: set() for name in ties}
    for edge in edges:
        weights[edge.network] += edge.weight
        nodes[edge.network].update((edge.source, edge.target))
    table = _table(heading, "nodes", "ties", "weight", left=(0,))
    for name, count in ties.most_common():
        figures = (len(nodes[name]), count, weights[name])
        table.add_row(Text(printable(name)), *(f"{figure:,}" for figure in figures))
    return table


def _table(*headings: str, left: tuple[int, ...]) -> Table:
    table = Table(box=box.SIMPLE_HEAD)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="left" if index in left else "right", overflow="fold")
    return table
