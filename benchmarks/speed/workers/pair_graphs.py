"""The usual way to batch instance graphs: lists for each pair, a `Data` each, then a `Batch`."""

from itertools import combinations
from typing import NamedTuple

import torch
from torch_geometric.data import Batch, Data

from relweave.syntax import ROOT


class Node(NamedTuple):
    tag: int
    start: int
    end: int
    word: int  # or -1 for a phrase
    parent: int  # or -1
    modifier: bool


class Graph(NamedTuple):
    x: list  # [nodes, 5]: tag, word, argument tag, enclosed, modifier
    edge_index: list  # [2, edges]


def graphs_of(examples):
    """For each subspace, every pair's graph. What pairs share is worked out once a sentence."""
    graphs, tags = {"seq": [], "syn": [], "dep": []}, {}
    for example in examples:
        nodes = _tree(example, tags)
        leaves = [node for node in nodes if node.word >= 0]
        chains = [_chain(example, _head(example, placed)) for placed in example.mentions]
        for first, second in combinations(zip(example.mentions, chains, strict=True), 2):
            for name, graph in _pair(example, nodes, leaves, first, second).items():
                graphs[name].append(graph)
    return graphs


def as_tensors(graph):
    return Graph(torch.tensor(graph.x), torch.tensor(graph.edge_index, dtype=torch.long))


def batched(graphs):
    return Batch.from_data_list([Data(x=x, edge_index=edge_index) for x, edge_index in graphs])


def _tree(example, tags):
    """Phrases and words, parents first."""
    nodes, around, phrases = [], [], list(reversed(example.syntax.phrases))
    for word, pos in enumerate(example.syntax.pos):
        while around and nodes[around[-1]].end <= word:
            around.pop()
        while phrases and phrases[-1].start == word:
            start, end, label = phrases.pop()
            parent = around[-1] if around else -1
            around.append(len(nodes))
            nodes.append(Node(tags.setdefault(label, len(tags)), start, end, -1, parent, False))
        modifier = pos.startswith(("JJ", "RB")) or example.words[word].lower() in ("a", "an", "the")
        tag = tags.setdefault(pos, len(tags))
        nodes.append(Node(tag, word, word + 1, word, around[-1], modifier))
    return nodes


def _chain(example, word):
    """The word and its governors, up to the root."""
    chain = []
    while word != ROOT:
        chain.append(word)
        word = example.syntax.heads[word]
    return chain


def _head(example, placed):
    def rank(word):
        punctuation = not example.words[word][:1].isalnum() and len(example.words[word]) < 3
        return punctuation, len(_chain(example, word))

    return min(reversed(range(placed.start, placed.end)), key=rank)


def _pair(example, nodes, leaves, first, second):
    (one, up), (other, down) = first, second
    start, end = min(one.start, other.start), max(one.end, other.end)

    def graph(members, edges):
        x = []
        for node in members:
            argument = (node.start <= up[0] < node.end) + 2 * (node.start <= down[0] < node.end)
            enclosed = node.end > start and node.start < end
            x.append([node.tag, node.word, argument, enclosed, node.modifier and not argument])
        return Graph(x, [[source for source, _ in edges], [target for _, target in edges]])

    top = max(index for index, node in enumerate(nodes) if node.start <= start and end <= node.end)
    root = nodes[top]
    subtree = [node for node in nodes[top:] if node.start < root.end]
    path = {*up} ^ {*down} | {next(word for word in up if word in down)}
    low, high = min(root.start, *path), max(root.end - 1, *path) + 1
    arcs = [(word, head - low) for word, head in enumerate(example.syntax.heads[low:high])]
    return {
        "seq": graph(
            leaves[root.start : root.end], [(at, at + 1) for at in range(root.end - root.start - 1)]
        ),
        "syn": graph(subtree, [(node.parent - top, at) for at, node in enumerate(subtree) if at]),
        "dep": graph(leaves[low:high], [arc for arc in arcs if 0 <= arc[1] < high - low]),
    }
