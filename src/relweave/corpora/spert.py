"""SpERT's JSON: tokenised sentences, in a list or in an object with one list a split."""

from collections.abc import Iterable, Iterator

from relweave.corpora.records import Record, optional, records, required
from relweave.document import Document, Mention, Relation, Span
from relweave.errors import InputError, located

SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "development", "val", "valid", "validation"), "dev"),
    **dict.fromkeys(("test", "testing"), "test"),
}


def is_spert(record: Record) -> bool:
    tokenised = "tokens" in record and ("entities" in record or "text" not in record)
    return tokenised or is_split_object(record)


def read_spert(text: Iterable[str]) -> Iterator[Document]:
    for place, record in records(text):
        if not is_split_object(record):
            yield _document(record, place)
            continue
        for split, items in record.items():
            for number, item in enumerate(items, 1):
                document = _document(item, f"{split}, item {number}")
                document.meta["split"] = split
                yield document


def is_split_object(record: object) -> bool:
    return (
        isinstance(record, dict)
        and any(key.lower() in SPLIT_NAMES for key in record)
        and all(isinstance(items, list) for items in record.values())
    )


def mention_over(tokens: list[Span], start: int, end: int, label: str) -> Mention:
    """The mention of the tokens `start` to `end` (exclusive)."""
    if not 0 <= start < end <= len(tokens):
        raise InputError(
            f"the {label} entity at token {start} is empty or lies outside the {len(tokens)} tokens"
        )
    return Mention(tokens[start][0], tokens[end - 1][1], label)


def _document(record: Record, place: str) -> Document:
    with located(place):
        words = required(record, "tokens", list[str])
        name = optional(record, "orig_id", str | int)
        document = Document.from_tokens([words], None if name is None else str(name))
        tokens = document.sentences[0].tokens or []
        for item in optional(record, "entities", list) or []:
            start, end = required(item, "start", int), required(item, "end", int)
            document.mentions.append(mention_over(tokens, start, end, required(item, "type", str)))
        for item in optional(record, "relations", list) or []:
            head, tail = required(item, "head", int), required(item, "tail", int)
            document.relations.append(Relation(head, tail, required(item, "type", str)))
        document.check()
    return document
