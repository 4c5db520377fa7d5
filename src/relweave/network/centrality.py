"""Weighted degree, and betweenness by Brandes (2001), on the network without its directions."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.sparse import coo_array

from relweave.network.graph import Edge, Node

STEPS = 200_000_000
"""Where exact betweenness would follow more edges than this, it starts from a sample of nodes."""

_FEWEST_STARTS = 50


class Centrality(NamedTuple):
    degree: Counter[Node]
    betweenness: dict[Node, float]
    """The share of shortest paths between other nodes with ties that pass through each."""
    sample: int | None
    """The number of starting nodes, if betweenness is an estimate."""


def centrality(edges: list[Edge]) -> Centrality:
    degree: Counter[Node] = Counter()
    for edge in edges:
        degree[edge.source] += edge.weight
        degree[edge.target] += edge.weight
    count = len(degree)
    if count < 3:
        return Centrality(degree, dict.fromkeys(degree, 0.0), None)
    numbers = {node: number for number, node in enumerate(degree)}
    ends = ([numbers[edge.source] for edge in edges], [numbers[edge.target] for edge in edges])
    directed = coo_array((np.ones(len(edges)), ends), shape=(count, count))
    links = (directed + directed.T).tocsr()
    size = min(count, max(_FEWEST_STARTS, STEPS // (count + links.nnz)))
    starts = np.random.default_rng(0).permutation(count)[:size]
    sums = _dependencies(links.indptr.astype(np.int64), links.indices.astype(np.int64), starts)
    shares = sums * (count / size) / ((count - 1) * (count - 2))
    betweenness = dict(zip(degree, shares.tolist(), strict=True))
    return Centrality(degree, betweenness, size if size < count else None)


@njit(cache=True)
def _dependencies(offsets: np.ndarray, neighbours: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Each node's share of the shortest paths from `starts`, summed: `[nodes]`."""
    count = len(offsets) - 1
    sums, paths, share = np.zeros(count), np.zeros(count), np.zeros(count)
    depth, queue = np.full(count, -1), np.empty(count, np.int64)
    for start in starts:
        queue[0], depth[start], paths[start] = start, 0, 1.0
        done, reached = 0, 1
        while done < reached:
            node = queue[done]
            done += 1
            for other in neighbours[offsets[node] : offsets[node + 1]]:
                if depth[other] < 0:
                    depth[other], queue[reached] = depth[node] + 1, other
                    reached += 1
                if depth[other] == depth[node] + 1:
                    paths[other] += paths[node]
        for node in queue[1:reached][::-1]:
            for other in neighbours[offsets[node] : offsets[node + 1]]:
                if depth[other] == depth[node] + 1:
                    share[node] += paths[node] / paths[other] * (1 + share[other])
            sums[node] += share[node]
        for node in queue[:reached]:
            depth[node], paths[node], share[node] = -1, 0.0, 0.0
    return sums
