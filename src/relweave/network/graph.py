"""The network: nodes, edges, and the evidence for both."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from relweave.errors import ConfigError, require_choice
from relweave.files import writing
from relweave.network.merging import Form
from relweave.network.names import printable
from relweave.network.periods import UNITS, period_of
from relweave.network.sources import Evidence, Occurrence, Source

if TYPE_CHECKING:
    import networkx

CO_OCCURS = "co_occurs"
"""The relation of an edge that rests on nearness alone."""
UNDATED = "undated"
"""The period of a document without a date."""

_JSON = json.JSONEncoder(ensure_ascii=False)


@dataclass(eq=False, slots=True)
class Node:
    """An entity. Its `id` is its label, with its document or class where that is needed."""

    id: str
    label: str
    cls: str
    named: bool
    document: str | None = None
    """The document that it belongs to, if it is not shared among all."""
    mentions: list[Occurrence] = field(default_factory=list, repr=False)
    forms: list[Form] = field(default_factory=list, repr=False)

    @property
    def count(self) -> int:
        return len(self.mentions)

    @property
    def aliases(self) -> list[str]:
        """The other ways in which it is written."""
        return sorted({form.text for form in self.forms} - {self.label})

    def attributes(self) -> dict[str, Any]:
        """What exports say of it."""
        values = {
            "label": printable(self.label),
            "class": printable(self.cls),
            "count": self.count,
            "named": self.named,
            "document": self.document and printable(self.document),
            "aliases": printable(" | ".join(self.aliases)) or None,
        }
        return {name: value for name, value in values.items() if value is not None}


@dataclass(eq=False, slots=True)
class Edge:
    """A tie. `network` is the meta-matrix's name for its two classes."""

    source: Node
    target: Node
    relation: str
    symmetric: bool
    network: str
    evidence: list[Evidence] = field(default_factory=list, repr=False)

    @property
    def weight(self) -> int:
        """The number of times that it is stated."""
        return len(self.evidence)

    @property
    def score(self) -> float | None:
        """That of its surest statement, if any has one."""
        return max((each.score for each in self.evidence if each.score is not None), default=None)

    def attributes(self) -> dict[str, Any]:
        """What exports say of it."""
        values = {
            "relation": printable(self.relation),
            "weight": self.weight,
            "score": self.score,
            "network": printable(self.network),
            "symmetric": self.symmetric,
        }
        return {name: value for name, value in values.items() if value is not None}

    def evidence_json(self) -> str:
        statements = [
            {
                "document": each.source.name,
                "head": each.head[1:],
                "tail": each.tail[1:],
                "sentence": each.sentence,
            }
            for each in self.evidence
        ]
        return printable(_JSON.encode(statements))


@dataclass(eq=False, repr=False)
class Network:
    """`relweave.weave` makes one. `left_out` counts, by reason, what is not in it."""

    nodes: list[Node]
    edges: list[Edge]
    sources: list[Source]
    left_out: Counter[str] = field(default_factory=Counter)
    unit: str | None = None
    """The period that it is sliced by."""
    labels: frozenset[str] = frozenset()
    """The ontology's classes and relations, which a filter may name even if they are absent."""

    def __repr__(self) -> str:
        return f"<Network of {len(self.nodes)} nodes and {len(self.edges)} edges>"

    def filter(
        self,
        *,
        classes: Collection[str] | None = None,
        relations: Collection[str] | None = None,
        named: bool | None = None,
        min_score: float = 0.0,
        min_weight: int = 1,
        isolates: bool = True,
    ) -> Network:
        """The part that passes every test. A statement without a score passes `min_score`."""
        classes = self._among("class", classes, {node.cls for node in self.nodes})
        relations = self._among("relation", relations, {edge.relation for edge in self.edges})
        kept = {n for n in self.nodes if n.cls in classes and named in (None, n.named)}
        edges = []
        for edge in self.edges:
            if edge.relation in relations and edge.source in kept and edge.target in kept:
                sure = [e for e in edge.evidence if e.score is None or e.score >= min_score]
                if len(sure) >= max(1, min_weight):
                    edges.append(edge if len(sure) == edge.weight else replace(edge, evidence=sure))
        if not isolates:
            kept = {node for edge in edges for node in (edge.source, edge.target)}
        nodes = [node for node in self.nodes if node in kept]
        filtered = {
            "nodes that the filters removed": len(self.nodes) - len(nodes),
            "edges that the filters removed": len(self.edges) - len(edges),
        }
        return replace(self, nodes=nodes, edges=edges, left_out=self.left_out + Counter(filtered))

    def sliced(self, unit: str) -> Network:
        """The same network, which exports will divide by `month`, `quarter` or `year`."""
        require_choice("slice", unit, UNITS)
        if not any(period_of(source.date, unit) for source in self.sources):
            raise ConfigError(
                f"No document has a date that gives its {unit}. Add a date column, or start each "
                "file's name with YYYY-MM-DD."
            )
        return replace(self, unit=unit)

    def slices(self) -> dict[str, Network]:
        """Each period's own network, in order, and last that of the `undated` documents."""
        if self.unit is None:
            raise ConfigError("The network is not sliced. Call sliced('month') first.")
        periods = {source: self.period(source) for source in self.sources}
        parts = {period: Network([], [], []) for period in sorted(set(periods.values()))}
        for source, period in periods.items():
            parts[period].sources.append(source)
        copies = {}
        for node in self.nodes:
            for period, mentions in _divided(node.mentions, periods).items():
                copies[node, period] = replace(node, mentions=mentions)
                parts[period].nodes.append(copies[node, period])
        for edge in self.edges:
            for period, evidence in _divided(edge.evidence, periods).items():
                head, tail = copies[edge.source, period], copies[edge.target, period]
                parts[period].edges.append(
                    replace(edge, source=head, target=tail, evidence=evidence)
                )
        return parts

    def period(self, source: Source) -> str:
        return period_of(source.date, self.unit or "month") or UNDATED

    def weights(self, edge: Edge) -> dict[str, int]:
        """An edge's weight in each period that states it."""
        return dict(sorted(Counter(self.period(each.source) for each in edge.evidence).items()))

    def edge_attributes(self, edge: Edge) -> dict[str, Any]:
        """With the evidence, and the weights by period if it is sliced, as JSON."""
        by_period = {"weights": json.dumps(self.weights(edge))} if self.unit else {}
        return edge.attributes() | by_period | {"evidence": edge.evidence_json()}

    def to_networkx(self) -> networkx.MultiDiGraph:
        """An edge's key is its relation. A symmetric edge is there once, in either direction."""
        import networkx

        graph = networkx.MultiDiGraph()
        graph.add_nodes_from((node.id, node.attributes()) for node in self.nodes)
        graph.add_edges_from(
            (edge.source.id, edge.target.id, edge.relation, self.edge_attributes(edge))
            for edge in self.edges
        )
        return graph

    def save(self, path: str | Path) -> list[Path]:
        """Export by the suffix: .html, .graphml, .gexf, .xml (DyNetML) or .csv. Gives the files."""
        from relweave.network.exports import export

        return export(self, Path(path).expanduser())

    def save_merges(self, path: str | Path) -> None:
        """Write every merge as a thesaurus, to be edited and given back."""
        from relweave.network.exports.tables import merges

        with writing(Path(path).expanduser()) as stream:
            stream.writelines(merges(self))

    def _among(self, kind: str, wanted: Collection[str] | None, present: set[str]) -> set[str]:
        if wanted is None:
            return present
        names = {wanted} if isinstance(wanted, str) else set(wanted)
        for name in sorted(names - self.labels):
            require_choice(kind, name, sorted(present))
        return names


def _divided(items: list[Any], periods: dict[Source, str]) -> dict[str, list[Any]]:
    divided = defaultdict(list)
    for item in items:
        divided[periods[item.source]].append(item)
    return divided
