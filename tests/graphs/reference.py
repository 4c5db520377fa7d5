"""The paper's definitions, one Python object a node: slow, and plainly right."""

from dataclasses import dataclass, field

from relweave.syntax import ROOT


@dataclass(eq=False)
class Node:
    tag: str
    start: int
    end: int
    word: str | None = None
    children: list = field(default_factory=list)

    def descendants(self):
        return [self, *(node for child in self.children for node in child.descendants())]


def tree_of(example):
    phrases = list(example.syntax.phrases)

    def grow():
        start, end, label = phrases.pop(0)
        node = Node(label, start, end)
        while start < end:
            if phrases and phrases[0].start == start:
                node.children.append(grow())
            else:
                node.children.append(
                    Node(example.syntax.pos[start], start, start + 1, example.words[start])
                )
            start = node.children[-1].end
        return node

    return grow()


def ancestry(example, word):
    return [] if word == ROOT else [word, *ancestry(example, example.syntax.heads[word])]


def head_word(example, placed):
    if placed.head is not None:
        return placed.head
    return min(range(placed.end - 1, placed.start - 1, -1), key=lambda w: len(ancestry(example, w)))


@dataclass
class Instance:
    nodes: list
    edges: list
    heads: list

    def argument(self, node):
        return sum(bit for bit, head in enumerate(self.heads, 1) if node.start <= head < node.end)

    def is_modifier(self, node):
        modifies = node.word in ("a", "an", "the") or node.tag.startswith(("JJ", "RB"))
        return node.word is not None and modifies and not self.argument(node)


def instance_of(example, first, second, subspace, pruning=()):
    arguments = (example.mentions[first], example.mentions[second])
    heads = [head_word(example, placed) for placed in arguments]
    start, end = min(each.start for each in arguments), max(each.end for each in arguments)
    everything = tree_of(example).descendants()
    root = [node for node in everything if node.start <= start and end <= node.end][-1]
    leaves = [node for node in everything if node.word is not None]
    if subspace == "syn":
        nodes = root.descendants()
        edges = [(node, child) for node in nodes for child in node.children]
    elif subspace == "seq":
        nodes = leaves[root.start : root.end]
        edges = [(node, leaves[node.end]) for node in nodes[:-1]]
    else:
        up, down = (ancestry(example, head) for head in heads)
        path = {*up} ^ {*down} | {next(word for word in up if word in down)}
        nodes = leaves[min(root.start, *path) : max(root.end - 1, *path) + 1]
        edges = [(a, b) for a in nodes for b in nodes if example.syntax.heads[a.start] == b.start]

    instance = Instance(nodes, edges, heads)
    if {"syn": "h1", "seq": "h4"}.get(subspace) in pruning:
        nodes = [node for node in nodes if node.end > start and node.start < end]
    if subspace == "seq" and "h2" in pruning:
        nodes = [node for node in nodes if not instance.is_modifier(node)]
    if subspace == "dep" and "path" in pruning:
        governors = [head for _, head in edges]
        hanging = [a for a, b in edges if b.start in path and a not in governors]
        between = [a for a in hanging if start <= a.start < end and not instance.is_modifier(a)]
        nodes = [node for node in nodes if node.start in path or node in between]
    if subspace == "syn" and "h3" in pruning:
        edges = [edge for edge in edges if not any(map(instance.is_modifier, edge))]
    return Instance(nodes, [(a, b) for a, b in edges if a in nodes and b in nodes], heads)
