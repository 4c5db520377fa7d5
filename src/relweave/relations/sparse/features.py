"""Jiang & Zhai's unit features (§4.4) for a batch of pairs, each packed into one integer.

An atom is one attribute of one node, with that node's argument tag. A feature is a shape and up
to three atoms, so it can be read back; only a production, of any length, is a hash.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numba import njit

from relweave.graphs.builder import SUBSPACES, Graphs, build
from relweave.graphs.forest import NONE
from relweave.graphs.pruning import HEURISTICS, prune
from relweave.relations.attributes import ABSENT, Attributes
from relweave.relations.instances import Instances

ORDERS = ("entity", "unigram", "bigram", "trigram", "productions")
ATOM_BITS = 20
SHAPES = (
    ("", "entity"),
    *((subspace, shape) for subspace in SUBSPACES for shape in ("node", "edge", "chain", "fork")),
    ("syn", "production"),
)
"""The top four bits of a key index this table, so its order is part of the model format."""


class Block(NamedTuple):
    """The features of one order in one subspace, under the heuristics that bear on them."""

    subspace: str
    order: str
    pruning: tuple[str, ...] = ()


class Occurrences(NamedTuple):
    """Each feature that a pair has, possibly more than once."""

    pairs: np.ndarray
    keys: np.ndarray
    subgraphs: np.ndarray  # the pair of each subgraph, whether or not its attributes are known


# H2 and H3 remove features of these orders, and leave the larger ones.
_ONLY_FOR = {"h2": ("unigram", "bigram"), "h3": ("bigram",)}


def blocks(features: Mapping[str, str], pruning: Collection[str]) -> list[Block]:
    """What a choice of each subspace's highest order, and of heuristics, selects."""
    selected = [Block("", "entity")]
    for subspace, highest in features.items():
        own = sorted({name for name in pruning if HEURISTICS[name].subspace == subspace})
        selected += [
            Block(subspace, order, tuple(h for h in own if order in _ONLY_FOR.get(h, ORDERS)))
            for order in ORDERS[1 : ORDERS.index(highest) + 1]
            if order != "productions" or subspace == "syn"
        ]
    return selected


class Extraction:
    """The features of some instances. A subspace's graphs are built once for all its blocks."""

    def __init__(self, instances: Instances, attributes: Attributes) -> None:
        self._instances = instances
        self._entities = attributes.of_mentions(instances.mentions)
        self._lexical = attributes.of_words(instances.forest)
        self._tags = attributes.of_tags(instances.forest)
        self._graphs: dict[tuple[str, tuple[str, ...]], Graphs] = {}

    def __call__(self, block: Block) -> Occurrences:
        if block.order == "entity":
            # Two nodes a pair, numbered through the batch.
            values = self._entities[self._instances.pairs]
            atoms = _atoms(values, np.array([1, 2])).reshape(-1, values.shape[2])
            nodes = np.arange(len(atoms)).reshape(-1, 2)
            return _combine(("", "entity"), nodes, atoms, nodes.ravel() // 2)
        graphs = self._graphs_of(block)
        if block.order == "productions":
            parents, keys = self._productions(graphs)
            return Occurrences(graphs.pair[parents], keys, graphs.pair[parents])
        atoms = self._node_atoms(graphs)
        parts = [
            _combine((block.subspace, shape), nodes, atoms, graphs.pair)
            for shape, nodes in _subgraphs(graphs, block)
        ]
        return Occurrences(*map(np.concatenate, zip(*parts, strict=True)))

    def productions(self, block: Block) -> dict[int, list[int]]:
        """The atoms, parent first, that each of a block's hashed keys stands for."""
        graphs = self._graphs_of(block)
        atoms, families = self._tags[graphs.tag] * 4 + graphs.argument, graphs.children()
        parents, keys = self._productions(graphs)
        distinct, firsts = np.unique(keys, return_index=True)
        return {
            key: atoms[[parent, *families.of(parent)]].tolist()
            for key, parent in zip(distinct.tolist(), parents[firsts].tolist(), strict=True)
        }

    def _graphs_of(self, block: Block) -> Graphs:
        subspace, _, pruning = block
        if (subspace, ()) not in self._graphs:
            instances = self._instances
            self._graphs[subspace, ()] = build(instances.forest, instances.pairs, subspace)
        if (subspace, pruning) not in self._graphs:
            self._graphs[subspace, pruning] = prune(self._graphs[subspace, ()], subspace, pruning)
        return self._graphs[subspace, pruning]

    def _node_atoms(self, graphs: Graphs) -> np.ndarray:
        """`[nodes, attributes]`, with 0 for an attribute that the node lacks."""
        lexical = np.where((graphs.word != NONE)[:, None], self._lexical[graphs.word], ABSENT)
        entity = np.where((graphs.mention != NONE)[:, None], self._entities[graphs.mention], ABSENT)
        return _atoms(np.column_stack([self._tags[graphs.tag], lexical, entity]), graphs.argument)

    def _productions(self, graphs: Graphs) -> tuple[np.ndarray, np.ndarray]:
        families = graphs.children()
        parents = np.flatnonzero(np.diff(families.starts))
        hashes = families.hashes(self._tags[graphs.tag] * 4 + graphs.argument)[parents]
        return parents, _prefix(("syn", "production")) | hashes & 2 ** (3 * ATOM_BITS) - 1


def unpack(key: int) -> tuple[str, str, list[int]]:
    """A feature's subspace, shape and atoms. Those of a production mean nothing."""
    atoms = [key >> ATOM_BITS * place & 2**ATOM_BITS - 1 for place in (2, 1, 0)]
    return (*SHAPES[(key >> 3 * ATOM_BITS) % 16], [atom for atom in atoms if atom])


def _prefix(shape: tuple[str, str]) -> np.int64:
    return np.int64(SHAPES.index(shape)) << 3 * ATOM_BITS


def _atoms(values: np.ndarray, argument_tags: np.ndarray) -> np.ndarray:
    return np.where(values == ABSENT, 0, values * 4 + argument_tags[:, None])


def _subgraphs(graphs: Graphs, block: Block) -> Iterator[tuple[str, np.ndarray]]:
    """Each shape of the block's order, with its occurrences as rows of nodes."""
    if block.order == "unigram":
        yield "node", np.arange(len(graphs.pair))[:, None]
    elif block.order == "bigram":
        yield "edge", graphs.edge_index.T
    else:
        # A dependency points up to its head, and a fork there is a head with two dependents.
        upward = block.subspace == "dep"
        chains, forks = graphs.children(upward=upward).trigrams()
        yield "chain", chains[:, ::-1] if upward else chains
        yield "fork", forks


def _combine(
    shape: tuple[str, str], nodes: np.ndarray, atoms: np.ndarray, pair: np.ndarray
) -> Occurrences:
    """Each subgraph with every choice of one attribute a node."""
    present = atoms != 0
    starts = np.concatenate([[0], present.sum(1).cumsum()])
    counts = np.diff(starts)[nodes].prod(1)
    keys = _pack(np.ascontiguousarray(nodes), counts, starts, atoms[present], shape[1] == "fork")
    owners = pair[nodes[:, 0]]
    return Occurrences(np.repeat(owners, counts), _prefix(shape) | keys, owners)


@njit(cache=True)
def _pack(
    nodes: np.ndarray, counts: np.ndarray, starts: np.ndarray, atoms: np.ndarray, is_fork: bool
) -> np.ndarray:
    keys = np.empty(counts.sum(), np.int64)
    filled = 0
    for row in range(len(nodes)):
        for choice in range(counts[row]):
            key = 0
            for node in nodes[row]:
                choice, place = divmod(choice, starts[node + 1] - starts[node])
                key = key << ATOM_BITS | atoms[starts[node] + place]
            left, right = key >> ATOM_BITS & 2**ATOM_BITS - 1, key & 2**ATOM_BITS - 1
            if is_fork and left > right:  # A graph has no order among a node's branches.
                key += (right - left << ATOM_BITS) + left - right
            keys[filled] = key
            filled += 1
    return keys
