"""The BBN entity type corpus (LDC2005T33): .qa files of tags that are not quite XML."""

import re
from dataclasses import dataclass, field

from relweave.corpora.notices import Notice, Reading
from relweave.corpora.sgml import decode_entities
from relweave.document import Document, Mention
from relweave.errors import InputError

OPENING = re.compile(r"<DOCNO>\s*WSJ\d|<(ENAMEX|TIMEX|NUMEX)\s+TYPE=")
_MARKUP = re.compile(
    r"<DOCNO>(?P<name>[^<]*)</DOCNO>|<(?P<end>/?)(?P<tag>ENAMEX|TIMEX|NUMEX|DOC)\b(?P<rest>[^<>]*)>"
    r"|</?ROOT\b>?|<\?xml[^<>]*>"
)
_TYPE = re.compile(r'TYPE\s*=\s*"\s*([^"\s]+)\s*"')
_MISTYPED = {
    "PRODCUT:OTHER": "PRODUCT:OTHER",
    "FAC_DESC:STREET_HIGHWAY": "FAC_DESC:HIGHWAY_STREET",
    "DATE": "DATE:OTHER",
    "LOCATION": "LOCATION:OTHER",
    # Subtypes that their main type does not have.
    "FAC:HOTEL": "FAC:OTHER",
    **dict.fromkeys(("LOCATION:BORDER", "LOCATION:CITY"), "LOCATION:OTHER"),
    **dict.fromkeys(("ORGANIZATION:CITY", "ORGANIZATION:STATE_PROVINCE"), "ORGANIZATION:OTHER"),
    **dict.fromkeys(("PRODUCT:FOOD", "PRODUCT:DRUG"), "PRODUCT:OTHER"),
}


@dataclass
class _Draft:
    """A document's text so far, and the tagged stretches of it."""

    name: str | None = None
    text: str = ""
    spans: list[tuple[int, int, str]] = field(default_factory=list)


def read_bbn(text: str) -> Reading:
    """Any closing tag ends the open span, since the corpus does not always pair them."""
    draft, position, line = _Draft(), 0, 1
    opened: tuple[int, str, str] | None = None
    for markup in _MARKUP.finditer(text + "</DOC>"):
        draft.text += decode_entities(text[position : markup.start()])
        line += text.count("\n", position, markup.end())
        position, place = markup.end(), f"line {line}"
        if markup["name"] is not None:
            draft.name = markup["name"].strip()
        if not markup["tag"]:
            continue
        if opened and markup["end"] and markup["tag"] != "DOC":
            draft.spans.append((opened[0], len(draft.text), opened[1]))
            if not draft.text[opened[0] :].strip():
                draft.spans.pop()
                yield Notice(place, "mentions that cover no text, left out")
        elif opened:
            yield Notice(opened[2], "tags that are never closed, left out", opened[1])
        elif markup["end"] and markup["tag"] != "DOC":
            yield Notice(place, "closing tags without an opening one, ignored")
        opened = None
        if markup["tag"] == "DOC":
            if draft.text.strip():
                yield _document(draft)
            draft = _Draft()
        elif not markup["end"]:
            if not (label := _TYPE.search(markup["rest"])):
                raise InputError(f'{place}: expected TYPE="..." in {markup[0][:60]}')
            if label[1] in _MISTYPED:
                yield Notice(place, "mistyped labels, mended", label[1])
            opened = (len(draft.text), _MISTYPED.get(label[1], label[1]), place)


def _document(draft: _Draft) -> Document:
    """A line is a sentence, and white space divides its tokens."""
    lines = [line.split() for line in draft.text.split("\n")]
    document = Document.from_tokens(filter(None, lines), draft.name)
    # Joining the tokens changes only white space, so the other characters keep their order.
    places = [at for at, character in enumerate(document.text) if not character.isspace()]
    before, counted = 0, 0
    for start, end, label in draft.spans:
        before, counted = before + _visible(draft.text[counted:start]), start
        first, last = places[before], places[before + _visible(draft.text[start:end]) - 1]
        named = not label.partition(":")[0].endswith("_DESC")
        document.mentions.append(Mention(first, last + 1, label, named=named))
    return document


def _visible(text: str) -> int:
    return len("".join(text.split()))
