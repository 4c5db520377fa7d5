"""A pair's class: nil, or a relation label with its direction."""

from collections.abc import Collection, Sequence

from relweave.document import Relation

NIL = 0


class Classes:
    """Each label is two classes, with arg1 or arg2 as the head; a symmetric label is one."""

    def __init__(self, labels: Sequence[str], symmetric: Collection[str]) -> None:
        self.symmetric = frozenset(symmetric)
        self.meanings = [("nil", False)] + [
            (label, backwards)
            for label in labels
            for backwards in ((False,) if label in symmetric else (False, True))
        ]
        self._numbers = {meaning: number for number, meaning in enumerate(self.meanings) if number}

    def __len__(self) -> int:
        return len(self.meanings)

    def number(self, relation: Relation) -> int:
        """The class of a relation whose ends index mentions in text order."""
        backwards = relation.head > relation.tail and relation.label not in self.symmetric
        return self._numbers[relation.label, backwards]

    def relation(self, number: int, first: int, second: int, score: float) -> Relation:
        label, backwards = self.meanings[number]
        head, tail = (second, first) if backwards else (first, second)
        return Relation(head, tail, label, round(score, 4))
