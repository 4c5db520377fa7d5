"""Where a pair finds its word vectors among the encoder's flattened, padded output."""

import numpy as np

from relweave.relations.instances import Instances


class Shared:
    """All of a sentence's pairs read the vectors of one pass over it."""

    sentences: list[list[str]] | None = None
    """What must be encoded for these pairs, if not the examples themselves."""
    chunk_words = 8192
    training_words = 65536
    """The `Instances.lengths` to classify at once, and to learn from in one step."""

    def __init__(self, instances: Instances, *, typed: bool) -> None:
        forest = instances.forest
        self._starts = forest.sentence_starts[instances.rows]
        self._spans = forest.mention_spans[instances.pairs] - self._starts[:, None, None]
        self._origins = instances.rows * np.diff(forest.sentence_starts).max()

    def slots(self, pair: np.ndarray, word: np.ndarray) -> np.ndarray:
        """The vector of each of the forest's words, as that pair reads it."""
        return self._origins[pair] + word - self._starts[pair]

    def arguments(self) -> np.ndarray:
        """The range of vectors that stands for each argument, `[pairs, 2, 2]`."""
        return self._origins[:, None, None] + self._spans


class Markers(Shared):
    """Each pair has a pass of its own, with its arguments set off by `@` and `#`.

    With `typed`, the entity label follows the opening mark (after Zhou & Chen 2022).
    """

    chunk_words = 1024
    training_words = 8192

    def __init__(self, instances: Instances, *, typed: bool) -> None:
        super().__init__(instances, typed=typed)
        self._opening = 1 + typed
        self.sentences = []
        for row, pair, spans in zip(instances.rows, instances.pairs, self._spans, strict=True):
            marked = [[word] for word in instances.examples[row].words]
            for mark, mention, (start, end) in zip("#@", pair[::-1], spans[::-1], strict=True):
                marked[start][:0] = [mark, instances.mentions[mention].label][: self._opening]
                marked[end - 1].append(mark)
            self.sentences.append([word for words in marked for word in words])
        self._origins = np.arange(len(instances)) * max(map(len, self.sentences))

    def slots(self, pair: np.ndarray, word: np.ndarray) -> np.ndarray:
        position = (word - self._starts[pair])[:, None]
        opened = (self._spans[pair, :, 0] <= position).sum(1)
        closed = (self._spans[pair, :, 1] <= position).sum(1)
        return super().slots(pair, word) + self._opening * opened + closed

    def arguments(self) -> np.ndarray:
        """From the opening mark to the closing one."""
        pair = np.repeat(np.arange(len(self._spans)), 4)
        words = self._spans - [0, 1] + self._starts[:, None, None]
        return self.slots(pair, words.ravel()).reshape(-1, 2, 2) + np.array([-self._opening, 2])


LAYOUTS = {"shared": Shared, "markers": Markers}
