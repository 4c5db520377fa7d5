"""Jiang & Zhai's task-oriented heuristics (§5.3), as parts cut from the instance graphs."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from relweave.graphs.builder import Graphs


class Heuristic(NamedTuple):
    subspace: str
    apply: Callable[[Graphs], Graphs]


def _enclosed(graphs: Graphs) -> Graphs:
    return graphs.subgraph(graphs.enclosed)


def _without_modifiers(graphs: Graphs) -> Graphs:
    return graphs.subgraph(~graphs.modifier)


def _without_modifier_edges(graphs: Graphs) -> Graphs:
    every_node = np.ones_like(graphs.modifier)
    return graphs.subgraph(every_node, ~graphs.modifier[graphs.edge_index].any(0))


HEURISTICS = {
    "h1": Heuristic("syn", _enclosed),
    "h2": Heuristic("seq", _without_modifiers),
    "h3": Heuristic("syn", _without_modifier_edges),
    "h4": Heuristic("seq", _enclosed),
}


def prune(graphs: Graphs, subspace: str, pruning: Collection[str]) -> Graphs:
    for name in pruning:
        if HEURISTICS[name].subspace == subspace:
            graphs = HEURISTICS[name].apply(graphs)
    return graphs


def arguments_only(graphs: Graphs) -> Graphs:
    """The two head words, unconnected: what the conjunctive entity features see."""
    return graphs.subgraph(graphs.mention >= 0, edges=False)
