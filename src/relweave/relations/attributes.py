"""The attributes of graph nodes (Jiang & Zhai, §5.1), numbered as the training data had them."""

from collections.abc import Collection, Sequence

import numpy as np

from relweave.document import Mention
from relweave.example import Example
from relweave.graphs.conversion import complete
from relweave.graphs.forest import Forest

ENTITY_ATTRIBUTES = ("entity_type", "subtype", "mention_type")
ATTRIBUTES = ("word", "pos", "phrase", *ENTITY_ATTRIBUTES)
ABSENT = 0
"""The number of a value that is missing, switched off, or not seen in training."""


def entity_values(mention: Mention) -> tuple[str | None, ...]:
    """A mention's `ENTITY_ATTRIBUTES`. Without a mention type, being named or not stands in."""
    kind = mention.mention_type or {True: "NAM", False: "NOM", None: None}[mention.named]
    return mention.label, mention.subtype, kind


class Attributes:
    """One numbering for the values of all attributes. The encoder looks after the words."""

    def __init__(self, values: dict[str, list[str]]) -> None:
        self.values = values
        self._numbers: dict[str, dict[str | None, int]] = {}
        self.count = ABSENT + 1
        for name in ATTRIBUTES:
            self._numbers[name] = {v: n for n, v in enumerate(values.get(name, []), self.count)}
            self.count += len(self._numbers[name])

    @staticmethod
    def survey(examples: Sequence[Example], used: Collection[str]) -> dict[str, list[str]]:
        """The values in `examples` of the attributes that are `used`."""
        seen: dict[str, set[str | None]] = {name: set() for name in ATTRIBUTES}
        for example in examples:
            syntax = complete(example.syntax, len(example.words))
            seen["pos"].update(syntax.pos or [])
            seen["phrase"].update(phrase.label for phrase in syntax.phrases or [])
            for placed in example.mentions:
                for name, value in zip(
                    ENTITY_ATTRIBUTES, entity_values(placed.mention), strict=True
                ):
                    seen[name].add(value)
        return {name: sorted(filter(None, seen[name])) for name in ATTRIBUTES if name in used}

    def of_tags(self, forest: Forest) -> np.ndarray:
        """The number of each of `forest.tags`."""
        pos, phrase, words = self._numbers["pos"], self._numbers["phrase"], len(forest.words)
        return np.array(
            [pos.get(tag, ABSENT) for tag in forest.tags[:words]]
            + [phrase.get(tag, ABSENT) for tag in forest.tags[words:]]
        )

    def of_mentions(self, mentions: Sequence[Mention]) -> np.ndarray:
        """`[mentions, len(ENTITY_ATTRIBUTES)]`."""
        tables = [self._numbers[name] for name in ENTITY_ATTRIBUTES]
        return np.array(
            [
                [table.get(v, ABSENT) for table, v in zip(tables, entity_values(m), strict=True)]
                for m in mentions
            ]
        )
