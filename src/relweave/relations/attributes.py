"""The attributes of graph nodes (Jiang & Zhai, §5.1), numbered as the training data had them."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain

import numpy as np

from relweave.document import Mention
from relweave.example import Example
from relweave.graphs.forest import Forest

log = logging.getLogger(__name__)

WORD_ATTRIBUTES = ("word", "stem", "dependency", "entity_tag")
ENTITY_ATTRIBUTES = ("entity_type", "subtype", "mention_type")
ATTRIBUTES = (*WORD_ATTRIBUTES, "pos", "phrase", *ENTITY_ATTRIBUTES)
ABSENT = 0
"""The number of a value that is missing, switched off, or not seen in training."""
MOST_WORDS = 120_000
"""Of one attribute. Words, stems and all other values together must number below 2**18."""
_STEM_LETTERS = 5


def entity_values(mention: Mention) -> tuple[str | None, ...]:
    """A mention's `ENTITY_ATTRIBUTES`. Without a mention type, being named or not stands in."""
    kind = mention.mention_type or {True: "NAM", False: "NOM", None: None}[mention.named]
    return mention.label, mention.subtype, kind


def _values(name: str, forest: Forest) -> Iterable[str]:
    """An attribute of the forest's words or, for `phrase`, of its phrases."""
    if name in ("word", "stem"):
        letters = _STEM_LETTERS if name == "stem" else None
        return (word.lower()[:letters] for word in forest.words)
    if name == "dependency":
        return forest.dependencies
    if name == "entity_tag":
        return forest.entity_tags
    return forest.tags[: len(forest.words)] if name == "pos" else forest.tags[len(forest.words) :]


class Attributes:
    """One numbering for the values of all attributes; `values` has those that are switched on."""

    def __init__(self, values: dict[str, list[str]]) -> None:
        self.values = values
        self.meanings = [("", "")]
        self._numbers: dict[str, dict[str | None, int]] = {}
        for name in ATTRIBUTES:
            own = values.get(name, [])
            self._numbers[name] = {value: n for n, value in enumerate(own, len(self.meanings))}
            self.meanings += [(name, value) for value in own]

    def __len__(self) -> int:
        return len(self.meanings)

    @staticmethod
    def survey(
        examples: Sequence[Example], used: Collection[str], *, words: bool
    ) -> dict[str, list[str]]:
        """The values in `examples` of the attributes that are `used`; the words only if asked."""
        forest = Forest.of(examples)
        entities = [entity_values(p.mention) for example in examples for p in example.mentions]
        values = {}
        for name in (name for name in ATTRIBUTES if name in used):
            found: Iterable[str | None] = ()
            if name in ENTITY_ATTRIBUTES:
                found = (each[ENTITY_ATTRIBUTES.index(name)] for each in entities)
            elif name != "word" or words:
                found = _values(name, forest)
            counts = Counter(filter(None, found))
            if len(counts) > MOST_WORDS:
                log.warning("Of %d %ss, the commonest %d count.", len(counts), name, MOST_WORDS)
            values[name] = sorted(value for value, _ in counts.most_common(MOST_WORDS))
        return values

    def of_tags(self, forest: Forest) -> np.ndarray:
        """The number of each of `forest.tags`."""
        return np.array([*chain(self._numbered("pos", forest), self._numbered("phrase", forest))])

    def of_words(self, forest: Forest) -> np.ndarray:
        """`[words, attributes]`, for those of `WORD_ATTRIBUTES` that have values."""
        columns = [self._numbered(name, forest) for name in WORD_ATTRIBUTES if self._numbers[name]]
        return np.array(columns, dtype=np.int64).reshape(len(columns), len(forest.words)).T

    def of_mentions(self, mentions: Sequence[Mention]) -> np.ndarray:
        """`[mentions, len(ENTITY_ATTRIBUTES)]`."""
        tables = [self._numbers[name] for name in ENTITY_ATTRIBUTES]
        return np.array(
            [
                [table.get(v, ABSENT) for table, v in zip(tables, entity_values(m), strict=True)]
                for m in mentions
            ]
        )

    def _numbered(self, name: str, forest: Forest) -> list[int]:
        numbers = self._numbers[name]
        return [numbers.get(value, ABSENT) for value in _values(name, forest)]
