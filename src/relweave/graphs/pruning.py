"""Jiang & Zhai's task-oriented heuristics (§5.3), and one more: cuts in the instance graphs."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from relweave.graphs.builder import Graphs
from relweave.graphs.forest import NONE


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


def _path(graphs: Graphs) -> Graphs:
    """The dependency path, and the function words between the arguments that hang from it.

    Collins's trees have a preposition on the path; Universal Dependencies hangs it below.
    """
    heads = np.full(len(graphs.pair), NONE)
    heads[graphs.edge_index[0]] = graphs.edge_index[1]
    # The argument tag that each word would have as a phrase. The path ends at the lowest 3.
    covers = np.zeros(len(heads), np.int64)
    for bit in (1, 2):
        nodes = np.flatnonzero(graphs.argument & bit)
        while len(nodes):
            covers[nodes] |= bit
            nodes = heads[nodes][heads[nodes] != NONE]
    on_path = covers > 0
    on_path[heads[(covers == 3) & (heads != NONE)]] = False
    hangs = on_path[heads] & (heads != NONE) & ~np.isin(np.arange(len(heads)), heads)
    return graphs.subgraph(on_path | hangs & graphs.enclosed & ~graphs.modifier)


HEURISTICS = {
    "h1": Heuristic("syn", _enclosed),
    "h2": Heuristic("seq", _without_modifiers),
    "h3": Heuristic("syn", _without_modifier_edges),
    "h4": Heuristic("seq", _enclosed),
    "path": Heuristic("dep", _path),
}


def prune(graphs: Graphs, subspace: str, pruning: Collection[str]) -> Graphs:
    for name in pruning:
        if HEURISTICS[name].subspace == subspace:
            graphs = HEURISTICS[name].apply(graphs)
    return graphs


def arguments_only(graphs: Graphs) -> Graphs:
    """The two head words, unconnected: what the conjunctive entity features see."""
    return graphs.subgraph(graphs.mention >= 0, edges=False)
