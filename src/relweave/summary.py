"""What a corpus holds, as `relweave inspect` and training show it. It needs no torch."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, field
from itertools import combinations
from typing import Any

from relweave.corpora.named import SPLITS, Corpus
from relweave.corpora.notices import Notice, Tally
from relweave.document import Document
from relweave.example import Example
from relweave.segmentation import Segmenter

_SIZES = {
    "documents": "documents",
    "without_mentions": "  without mentions",
    "sentences": "sentences",
    "words": "words",
    "mentions": "mentions",
    "nested": "  inside another",
    "depth": "  nesting depth",
    "relations": "relations",
}


@dataclass
class Counts:
    """One split's sizes, and how often each label occurs in it."""

    sizes: Counter[str] = field(default_factory=Counter)
    mentions: Counter[str] = field(default_factory=Counter)
    relations: Counter[str] = field(default_factory=Counter)


@dataclass
class Summary:
    splits: dict[str, Counts]
    shared: dict[str, int]
    """For two splits, how many sentences of the later one occur in the earlier."""
    notices: list[Notice]
    """What the readers left out or mended, and annotations that no model can learn."""

    def __str__(self) -> str:
        kinds = Tally(self.notices).lines()
        return "\n".join([*self._tables(), *([""] if kinds else []), *kinds])

    def to_record(self) -> dict[str, Any]:
        splits = {
            name: {size: counts.sizes[size] for size in _SIZES}
            | {"mention_labels": counts.mentions, "relation_labels": counts.relations}
            for name, counts in self.splits.items()
        }
        notices = [asdict(notice) for notice in self.notices]
        return {"splits": splits, "shared_sentences": self.shared, "notices": notices}

    def _tables(self) -> Iterator[str]:
        splits = self.splits.values()
        rows: list[list[str]] = [["", *self.splits]]
        for size, title in _SIZES.items():
            rows.append([title, *(f"{counts.sizes[size]:,}" for counts in splits)])
        for kind in ("mentions", "relations"):
            counters = [getattr(counts, kind) for counts in splits]
            total: Counter[str] = sum(counters, Counter())
            rows += [[], [f"{kind[:-1]} labels"]] if total else []
            for label in sorted(total, key=lambda label: (-total[label], label)):
                rows.append([f"  {label}", *(f"{counter[label]:,}" for counter in counters)])
        first = max(len(row[0]) for row in rows if row)
        width = 2 + max((len(cell) for row in rows for cell in row[1:]), default=0)
        for name, *cells in (row or [""] for row in rows):
            yield (name.ljust(first) + "".join(cell.rjust(width) for cell in cells)).rstrip()
        if self.shared:
            yield ""
            yield from (f"sentences {pair}: {count:,}" for pair, count in self.shared.items())


def summarize(corpus: Corpus, language: str = "en") -> Summary:
    """`str` of the result is the text to print. Splits without documents are not shown."""
    splits = {name: getattr(corpus, name) for name in SPLITS if getattr(corpus, name)}
    if not corpus.dev and not corpus.test:
        splits = {"all": corpus.train}
    segmenter, summary = Segmenter(language), Summary({}, {}, [])
    sentences: dict[str, Counter[str]] = {}
    for name, documents in splits.items():
        counts, sentences[name] = summary.splits.setdefault(name, Counts()), Counter()
        for document in documents:
            examples = segmenter(document, annotated=True)
            _count(counts, document, examples)
            sentences[name].update("".join(example.words) for example in examples)
            summary.notices += _unusable(document, examples)
    for earlier, later in combinations(splits, 2):
        repeats = (
            count for words, count in sentences[later].items() if words in sentences[earlier]
        )
        summary.shared[f"of {later} that are also in {earlier}"] = sum(repeats)
    if "train" in splits:
        summary.notices += _unseen_labels(summary.splits)
    summary.notices += _near_duplicates(summary.splits.values())
    return summary


def _count(counts: Counts, document: Document, examples: list[Example]) -> None:
    counts.mentions.update(mention.label for mention in document.mentions)
    counts.relations.update(relation.label for relation in document.relations)
    sizes = counts.sizes
    sizes["documents"] += 1
    sizes["without_mentions"] += not document.mentions
    sizes["sentences"] += len(examples)
    sizes["words"] += sum(len(example.words) for example in examples)
    sizes["mentions"] += len(document.mentions)
    sizes["relations"] += len(document.relations)
    for example in examples:
        around: list[int] = []
        for placed in example.mentions:
            while around and around[-1] < placed.end:
                around.pop()
            sizes["nested"] += bool(around)
            around.append(placed.end)
            sizes["depth"] = max(sizes["depth"], len(around))


def _unusable(document: Document, examples: list[Example]) -> Iterator[Notice]:
    """What is lost on any model. `coverage` counts what is lost on a particular one."""
    place = f"document {document.id}"
    sentence_of = {id(p.mention): n for n, example in enumerate(examples) for p in example.mentions}
    labelled: dict[tuple[int, int], str] = {}
    for relation in document.relations:
        head, tail = document.mentions[relation.head], document.mentions[relation.tail]
        if head is tail:
            reason = "relations of a mention to itself"
        elif sentence_of.get(id(head)) != sentence_of.get(id(tail)):
            reason = "relations across sentences"
        else:
            pair = (min(relation.head, relation.tail), max(relation.head, relation.tail))
            if labelled.setdefault(pair, relation.label) == relation.label:
                continue
            reason = "relations on a pair that has another"
        ends = (f"{document.quote(end)[:40]!r} at {end.start}" for end in (head, tail))
        yield Notice(place, f"{reason}, not learnt", f" {relation.label} ".join(ends))


def _near_duplicates(splits: Collection[Counts]) -> Iterator[Notice]:
    for kind in ("mentions", "relations"):
        spellings: dict[str, str] = {}
        for label in sorted({label for counts in splits for label in getattr(counts, kind)}):
            first = spellings.setdefault(label.casefold().strip(" ."), label)
            if first != label:
                reason = "labels that are spelt nearly alike, learnt as different ones"
                yield Notice(kind, reason, f"{first!r} and {label!r}")


def _unseen_labels(splits: dict[str, Counts]) -> Iterator[Notice]:
    for name, counts in splits.items():
        for kind in ("mentions", "relations"):
            for label in sorted(getattr(counts, kind).keys() - getattr(splits["train"], kind)):
                yield Notice(name, f"labels of {kind} that train does not have", label)
