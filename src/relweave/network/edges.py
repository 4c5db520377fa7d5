"""Relations and nearness between mentions, to edges between their nodes."""

from collections import Counter
from functools import cache

from relweave.network import names
from relweave.network.collecting import Collected
from relweave.network.graph import CO_OCCURS, Edge, Node
from relweave.network.merging import Form, Identity
from relweave.network.nearness import near_pairs
from relweave.network.sources import Evidence, Occurrence
from relweave.ontology import Ontology


class Loom:
    """Gives nodes their mentions, and gathers statements into edges."""

    def __init__(self, ontology: Ontology, left_out: Counter[str]) -> None:
        self.edges: dict[tuple[Node, Node, str], Edge] = {}
        self._symmetric = {*ontology.symmetric, CO_OCCURS}
        self._network = cache(
            lambda *pair: ontology.network(
                *(c if c in ontology.classes else names.role(c) for c in pair)
            )
        )
        self._left_out = left_out

    def add(
        self,
        document: Collected,
        nodes: dict[Identity, Node],
        deleted: set[Form],
        scope: str | int | None,
    ) -> None:
        mentions, forms = document.mentions, document.forms
        ends = {i: nodes[f.identity] for i, f in enumerate(forms) if f and f not in deleted}
        self._left_out["mentions on the delete list"] += sum(map(bool, forms)) - len(ends)
        order = sorted(ends, key=lambda index: mentions[index].start)
        for index in order:
            ends[index].mentions.append(mentions[index])
        stated = set()
        for head, tail, label, score in document.relations:
            if not (forms[head] and forms[tail]):
                self._left_out["ties with a pronoun"] += 1
            elif head not in ends or tail not in ends:
                self._left_out["ties with a term on the delete list"] += 1
            elif ends[head] is ends[tail]:
                self._left_out["ties of a node with itself"] += 1
            elif (head, tail, label) not in stated:
                stated.add((head, tail, label))
                if label in self._symmetric:
                    stated.add((tail, head, label))
                self._state(ends[head], ends[tail], label, mentions[head], mentions[tail], score)
        if scope is not None:
            placed = [mentions[index] for index in order]
            for pair in near_pairs(document.source, placed, [ends[i] for i in order], scope):
                head, tail = order[pair[0]], order[pair[1]]
                scores = [
                    s for s in (document.scores[head], document.scores[tail]) if s is not None
                ]
                score = min(scores, default=None)
                self._state(
                    ends[head], ends[tail], CO_OCCURS, mentions[head], mentions[tail], score
                )

    def _state(
        self,
        source: Node,
        target: Node,
        relation: str,
        head: Occurrence,
        tail: Occurrence,
        score: float | None,
    ) -> None:
        symmetric = relation in self._symmetric
        if symmetric and (target.cls, target.id) < (source.cls, source.id):
            source, target, head, tail = target, source, tail, head
        edge = self.edges.get((source, target, relation))
        if edge is None:
            edge = Edge(source, target, relation, symmetric, self._network(source.cls, target.cls))
            self.edges[source, target, relation] = edge
        edge.evidence.append(Evidence(head, tail, score))
