"""TACRED's and OpenNRE's JSON: each record is a sentence with one pair, and one document."""

from collections.abc import Iterable
from dataclasses import replace

from relweave.corpora.notices import Notice, Reading
from relweave.corpora.records import Record, each_record, optional, required
from relweave.corpora.semeval import DIRECTED, NOMINAL, relations_of
from relweave.corpora.spert import mention_over
from relweave.corpora.standoff import Link, Mark, annotate
from relweave.document import Covers, Document, Sentence, Span
from relweave.syntax import Syntax

_UNRELATED = ("no_relation", "na", "n/a", "other", "none", "unknown")
_ONE_PAIR = Covers(mentions=[])
"""The other mentions of the sentence are not marked."""


def is_tacred(record: Record) -> bool:
    return "subj_start" in record


def is_opennre(record: Record) -> bool:
    return isinstance(record.get("h"), dict) or _is_label_table(record)


def read_tacred(text: Iterable[str]) -> Reading:
    return each_record(text, _tacred)


def read_opennre(text: Iterable[str]) -> Reading:
    return each_record(text, _opennre)


def _tacred(record: Record, place: str) -> Reading:
    document = _tokenised(record)
    sentence = document.sentences[0]
    tokens, marks = sentence.tokens or [], []
    for number, role in enumerate(("subj", "obj")):
        first, last = (required(record, f"{role}_{side}", int) for side in ("start", "end"))
        label = _label(optional(record, f"{role}_type", str))
        marks.append(Mark(place, number, [_over(tokens, first, last + 1)], label))
    heads = optional(record, "stanford_head", list[int] | list[str]) or []
    try:
        syntax = Syntax(
            optional(record, "stanford_pos", list[str]),
            [int(head) - 1 for head in heads] or None,
            optional(record, "stanford_deprel", list[str]) if heads else None,
        )
        syntax.check(len(tokens))
        sentence.syntax = syntax
    except ValueError as error:
        yield Notice(place, "malformed parses, left out", str(error))
    yield from annotate(document, marks, _links(record, place), recount=False)


def _opennre(record: Record, place: str) -> Reading:
    if _is_label_table(record):
        yield Notice(place, "tables of label numbers, which hold no documents")
        return
    if "token" in record or "tokens" in record:
        document = _tokenised(record)
    else:
        text = required(record, "text", str)
        name = optional(record, "id", str | int)
        document = Document(text, name, sentences=[Sentence(0, len(text))], covers=_ONE_PAIR)
    marks = [
        _argument(document, required(record, role, dict), number, place)
        for number, role in enumerate("ht")
    ]
    yield from annotate(document, marks, _links(record, place), recount="text" in record)


def _argument(document: Document, argument: Record, number: int, place: str) -> Mark:
    """The end of `pos` is exclusive, unless only an inclusive one gives the argument's name."""
    start, end = required(argument, "pos", tuple[int, int])
    name, label = optional(argument, "name", str), _label(optional(argument, "type", str))
    tokens = document.sentences[0].tokens
    for stop in (end, end + 1) if name else ():
        if tokens and not 0 <= start < stop <= len(tokens):
            continue
        span = _over(tokens, start, stop) if tokens else (start, stop)
        if _plain(document.text[span[0] : span[1]]) == _plain(name):
            return Mark(place, number, [span], label, document.text[span[0] : span[1]])
    return Mark(place, number, [_over(tokens, start, end) if tokens else (start, end)], label, name)


def _plain(name: str) -> str:
    return "".join(name.casefold().split())


def _tokenised(record: Record) -> Document:
    name = optional(record, "id", str | int)
    words = required(record, "tokens" if "tokens" in record else "token", list[str])
    return replace(Document.from_tokens([words], name), covers=_ONE_PAIR)


def _over(tokens: list[Span], start: int, end: int) -> Span:
    mention = mention_over(tokens, start, end, "marked")
    return mention.start, mention.end


def _label(given: str | None) -> str:
    return given if given and given != "O" else NOMINAL


def _links(record: Record, place: str) -> list[Link]:
    label = optional(record, "relation", str)
    if label is None or label.strip().lower() in _UNRELATED:
        return []
    if DIRECTED.fullmatch(label):
        return [Link(place, each.head, each.tail, each.label) for each in relations_of(label)]
    return [Link(place, 0, 1, label)]


def _is_label_table(record: Record) -> bool:
    """As OpenNRE's rel2id.json, which numbers the labels from 0."""
    numbers = list(record.values()) if isinstance(record, dict) else []
    if len(numbers) < 2 or any(type(number) is not int for number in numbers):
        return False
    return sorted(numbers) == list(range(len(numbers)))
