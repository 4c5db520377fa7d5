"""SemEval-2010 Task 8: a numbered sentence with two marked nominals, then their relation."""

import re
from collections.abc import Iterator

from relweave.document import Document, Mention, Relation, Sentence
from relweave.errors import InputError, located

NOMINAL = "entity"
"""The label of every mention: the task gives no entity types."""
SENTENCE = re.compile(r'^[ \t]*(\d+)\s+"(.*<e1>.*)"\s*$', re.MULTILINE)
_COMMENT = re.compile(r"comments?\s*(:|$)", re.IGNORECASE)
_MARK = re.compile(r"</?e[12]>")
DIRECTED = re.compile(r"([^()]+?)\s*\(\s*(e1\s*,\s*e2|e2\s*,\s*e1)\s*\)", re.IGNORECASE)


def read_semeval(text: str) -> Iterator[Document]:
    """A sentence without a label line, as in the task's blind test file, has no relation."""
    documents: list[Document] = []
    expects_label = False
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        with located(f"line {number}"):
            if sentence := SENTENCE.match(line):
                documents.append(from_markup(sentence[2], id=sentence[1]))
                expects_label = True
            elif not line or _COMMENT.match(line):
                continue
            elif expects_label:
                documents[-1].relations = relations_of(line)
                expects_label = False
            else:
                raise InputError(
                    'expected a number and a quoted sentence, as in 1 "<e1>A</e1> and '
                    f'<e2>B</e2>.", but found {line[:60]!r}'
                )
    yield from documents


def has_markup(text: str) -> bool:
    return bool(_MARK.search(text))


def from_markup(marked: str, id: str | None = None) -> Document:
    """The one-sentence document whose two mentions stand in <e1></e1> and <e2></e2>."""
    if sorted(_MARK.findall(marked)) != ["</e1>", "</e2>", "<e1>", "<e2>"]:
        raise InputError("the sentence must hold <e1>, </e1>, <e2> and </e2> once each")
    offsets = {
        mark[0]: len(_MARK.sub("", marked[: mark.start()])) for mark in _MARK.finditer(marked)
    }
    text = _MARK.sub("", marked)
    mentions = [Mention(offsets[f"<{e}>"], offsets[f"</{e}>"], NOMINAL) for e in ("e1", "e2")]
    document = Document(text, id, mentions=mentions, sentences=[Sentence(0, len(text))])
    document.check()
    return document


def relations_of(label: str) -> list[Relation]:
    """What a label such as `Cause-Effect(e2,e1)` states; `Other` states no relation."""
    if label.lower() == "other":
        return []
    match = DIRECTED.fullmatch(label)
    if not match:
        raise InputError(
            f"expected Other or a label like Cause-Effect(e1,e2), found {label[:60]!r}"
        )
    head = int(match[2][1]) - 1
    return [Relation(head, 1 - head, match[1])]
