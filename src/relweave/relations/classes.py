"""A pair's class: nil, or a relation label with its direction."""

from collections.abc import Collection, Sequence

import numpy as np

from relweave.document import Covers, Mention, Relation
from relweave.ontology import Ontology

NIL = 0


class Classes:
    """Each label is two classes, with arg1 or arg2 as the head; a symmetric label is one."""

    def __init__(
        self, labels: Sequence[str], symmetric: Collection[str], ontology: Ontology | None = None
    ) -> None:
        self.symmetric = frozenset(symmetric)
        self.meanings = [("nil", False)] + [
            (label, backwards)
            for label in labels
            for backwards in ((False,) if label in symmetric else (False, True))
        ]
        self._numbers = {meaning: number for number, meaning in enumerate(self.meanings) if number}
        # Whether a class may hold between arg1's and arg2's class; the last is any other label.
        self._entities = {name: n for n, name in enumerate(ontology.classes if ontology else [])}
        self._allowed = np.array(
            [
                [
                    [
                        number == NIL
                        or not ontology
                        or ontology.allows(label, *ends[:: -1 if backwards else 1])
                        for number, (label, backwards) in enumerate(self.meanings)
                    ]
                    for ends in ((first, second) for second in [*self._entities, ""])
                ]
                for first in [*self._entities, ""]
            ]
        )

    def __len__(self) -> int:
        return len(self.meanings)

    def number(self, relation: Relation) -> int:
        """The class of a relation whose ends index mentions in text order."""
        backwards = relation.head > relation.tail and relation.label not in self.symmetric
        return self._numbers[relation.label, backwards]

    def allowed(self, mentions: Sequence[Mention], pairs: np.ndarray) -> np.ndarray:
        """The classes that the ontology leaves to each pair of mentions, `[pairs, classes]`."""
        entities = np.array([self._entities.get(mention.label, -1) for mention in mentions])
        return self._allowed[entities[pairs[:, 0]], entities[pairs[:, 1]]]

    def unstated(self, covers: Covers) -> list[bool]:
        """The classes that a pair without a gold relation may have."""
        return [
            n == NIL or not covers.relation(label) for n, (label, _) in enumerate(self.meanings)
        ]

    def relation(self, number: int, first: int, second: int, score: float) -> Relation:
        label, backwards = self.meanings[number]
        head, tail = (second, first) if backwards else (first, second)
        return Relation(head, tail, label, round(score, 4))
