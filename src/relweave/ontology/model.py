"""What an ontology says."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from relweave.document import Covers


class RelationType(NamedTuple):
    joins: frozenset[tuple[str, str]]
    """The classes of head and tail; both orders where the relation is symmetric."""
    symmetric: bool


@dataclass(frozen=True)
class LabelMap:
    """A corpus's labels, each with what it may mean: nothing, one class or type, or several."""

    mentions: dict[str, list[str]]
    relations: dict[str, list[str]]
    without: list[str]
    """The mention types to leave out, such as PRO."""
    covers: Covers


@dataclass(frozen=True)
class Ontology:
    """`renamed` gives, for a name in an earlier ontology, its name in this one."""

    classes: list[str]
    relations: dict[str, RelationType] = field(default_factory=dict)
    networks: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    mappings: dict[str, LabelMap] = field(default_factory=dict)
    renamed: dict[str, str] = field(default_factory=dict)

    @property
    def symmetric(self) -> list[str]:
        return [name for name, kind in self.relations.items() if kind.symmetric]

    def allows(self, relation: str, head: str, tail: str) -> bool:
        return relation in self.relations and (head, tail) in self.relations[relation].joins

    def network(self, first: str, second: str) -> str:
        """The name of the network between two classes, in either order."""
        for name, pairs in self.networks.items():
            if (first, second) in pairs or (second, first) in pairs:
                return name
        rank = {name: index for index, name in enumerate(self.classes)}
        return " x ".join(sorted((first, second), key=lambda c: (rank.get(c, len(rank)), c)))

    def with_class(self, name: str, like: str | None = None) -> Ontology:
        """With a further class, which takes part in relations wherever `like` does."""
        relations = {
            label: kind._replace(
                joins=frozenset(
                    (head, tail)
                    for first, second in kind.joins
                    for head in ({first, name} if first == like else {first})
                    for tail in ({second, name} if second == like else {second})
                )
            )
            for label, kind in self.relations.items()
        }
        classes = list(dict.fromkeys([*self.classes, name]))
        return replace(self, classes=classes, relations=relations)

    def revised(self, renamed: Mapping[str, str], dropped: Collection[str]) -> Ontology:
        """With some classes and relation types under new names, and others gone."""

        def kept(names: Collection[str]) -> list[str]:
            return list(dict.fromkeys(renamed.get(n, n) for n in names if n not in dropped))

        def joined(pairs: Collection[tuple[str, str]]) -> list[tuple[str, str]]:
            return [
                (a, b) for first, second in pairs for a in kept([first]) for b in kept([second])
            ]

        def covered(names: list[str] | None) -> list[str] | None:
            parts = (name.partition(":") for name in names or [])
            return names and [new + mark + rest for n, mark, rest in parts for new in kept([n])]

        relations: dict[str, RelationType] = {}
        for label, kind in self.relations.items():
            joins = frozenset(joined(kind.joins))
            for name in kept([label]) if joins else ():
                earlier = relations.get(name, kind._replace(joins=joins))
                relations[name] = earlier._replace(joins=earlier.joins | joins)
        # A relation type goes with the last of its classes.
        dropped = {*dropped, *(n for n in self.relations if renamed.get(n, n) not in relations)}
        return Ontology(
            kept(self.classes),
            relations,
            {name: joined(pairs) for name, pairs in self.networks.items() if joined(pairs)},
            {
                name: LabelMap(
                    {label: kept(meant) for label, meant in each.mentions.items()},
                    {label: kept(meant) for label, meant in each.relations.items()},
                    each.without,
                    Covers(*map(covered, each.covers)),
                )
                for name, each in self.mappings.items()
            },
            {old: renamed.get(new, new) for old, new in self.renamed.items()} | dict(renamed),
        )
