"""Words to windows of subwords, and the way back."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
import torch
from tokenizers import Tokenizer

from relweave.nn.device import Batch
from relweave.nn.encoders.base import Sentences, casing

_REMEMBERED_WORDS = 200_000


class Splitter:
    """Gives each word's subwords and casing. It splits each word on its own, once."""

    def __init__(self, description: str, unknown: int) -> None:
        self.tokenizer = Tokenizer.from_str(description)
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # A "[SEP]" in the text is text.
        self._unknown = unknown
        self._known: dict[str, tuple[list[int], int]] = {}

    def __call__(self, words: Sequence[str]) -> list[tuple[list[int], int]]:
        if len(self._known) > _REMEMBERED_WORDS:
            self._known = {}
        known = self._known
        for word in set(words).difference(known):
            # Byte-level vocabularies mark the start of a word by the space before it.
            ids = self.tokenizer.encode(" " + word, add_special_tokens=False).ids
            known[word] = (ids or [self._unknown], casing(word))
        return [known[word] for word in words]


shared_splitter = lru_cache(maxsize=2)(Splitter)
"""An extractor and its parser often have one vocabulary, and then split a word once for both."""


class Subwords:
    """`window` counts subwords, the special ones included."""

    def __init__(self, tokenizer: Tokenizer, *, window: int, padding: int, unknown: int) -> None:
        self._split = shared_splitter(tokenizer.to_str(), unknown)
        probe = self._split.tokenizer.encode("a")
        first = probe.special_tokens_mask.index(0)
        self._before = probe.ids[:first]
        self._after = probe.ids[first + probe.special_tokens_mask.count(0) :]
        self._room = window - len(self._before) - len(self._after)
        self._window, self._padding = window, padding
        self.uncased = self._split.tokenizer.encode("A").ids == probe.ids

    def __call__(self, sentences: Sentences) -> Batch:
        """The encoder's inputs, each `[windows, subwords]`, and how they pool into words.

        Subword `source[i]` of the flattened windows adds `share[i]` of itself to word `target[i]`
        of the flattened, padded sentences, whose shape `words` has.
        """
        pieces, casings = zip(*self._split(list(chain.from_iterable(sentences))), strict=True)
        counts = np.fromiter(map(len, pieces), np.int64)
        flat = np.fromiter(chain.from_iterable(pieces), np.int64)
        flat_casings = np.repeat(casings, counts)
        lengths = np.fromiter(map(len, sentences), np.int64)
        ends = np.cumsum(counts)[np.cumsum(lengths) - 1].tolist()
        windows = [w for span in zip([0, *ends], ends, strict=False) for w in self._windows(*span)]

        lead, extra = len(self._before), self._window - self._room
        longest = max(end - start for start, end, _, _ in windows) + extra
        longest = min(self._window, -(-longest // 4) * 4)  # oneDNN keeps a kernel for each shape.
        ids = np.full((len(windows), longest), self._padding)
        shapes, attended = np.zeros_like(ids), np.zeros_like(ids)
        source = np.empty_like(flat)
        ids[:, :lead] = self._before
        for row, (start, end, first, last) in enumerate(windows):
            stop = lead + end - start
            ids[row, lead:stop] = flat[start:end]
            ids[row, stop : end - start + extra] = self._after
            shapes[row, lead:stop] = flat_casings[start:end]
            attended[row, : end - start + extra] = 1
            source[first:last] = np.arange(first, last) + (row * longest + lead - start)

        words = np.arange(lengths.max()) < lengths[:, None]
        arrays = {
            "ids": ids,
            "casings": shapes,
            "attended": attended,
            "source": source,
            "target": np.repeat(np.flatnonzero(words), counts),
            "share": np.repeat(1 / counts, counts).astype(np.float32),
            "words": words,
        }
        return {name: torch.from_numpy(array) for name, array in arrays.items()}

    def lengths(self, sentences: Sentences) -> list[int]:
        return [sum(len(pieces) for pieces, _ in self._split(words)) for words in sentences]

    def _windows(self, start: int, end: int) -> Iterator[tuple[int, int, int, int]]:
        """Overlapping windows, each with the stretch that it, of all of them, speaks for."""
        margin, done = self._room // 6, start
        while start + self._room < end:
            stop = start + self._room - margin
            yield start, start + self._room, done, stop
            start, done = min(stop - margin, end - self._room), stop
        yield start, end, done, end
