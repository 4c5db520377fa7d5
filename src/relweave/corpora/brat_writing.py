"""Documents to a folder that brat can open and edit."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from relweave.corpora.brat import NAMED
from relweave.corpora.notices import Notice
from relweave.document import Document, Mention, Span
from relweave.errors import InputError
from relweave.files import replacing

_UNSAFE_IN_NAME = re.compile(r"[^\w.-]+|^\.")
_LINE = re.compile(r"[^\r\n]+")


def write_brat(documents: Iterable[Document], folder: Path | None) -> Iterator[Notice]:
    """A pair of files for each document, and an annotation.conf that lists the labels."""
    if folder is None:
        raise InputError("brat is a folder of files. Name it with --out.")
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise InputError(f"--out {folder} exists, and may hold corrections. Name a new folder.")
    names: set[str] = set()
    labels: dict[str, set[str]] = defaultdict(set)
    with replacing(folder) as draft:
        draft.mkdir()
        for number, document in enumerate(documents, 1):
            name = _UNSAFE_IN_NAME.sub("_", "" if document.id is None else str(document.id))
            name = name.removesuffix(".txt")[-60:].lstrip(".") or str(number)
            while name.casefold() in names:
                name += f"-{number}"
            names.add(name.casefold())
            yield from _losses(document)
            lines = "".join(f"{line}\n" for line in _annotations(document, labels))
            for suffix, content in ((".txt", document.text), (".ann", lines)):
                # A leading U+FEFF would be taken for a byte-order mark, so it gets a real one.
                encoding = "utf-8-sig" if content.startswith("\ufeff") else "utf-8"
                (draft / f"{name}{suffix}").write_bytes(content.encode(encoding, "replace"))
        (draft / "annotation.conf").write_bytes(_configuration(labels).encode("utf-8", "replace"))


def _annotations(document: Document, labels: dict[str, set[str]]) -> Iterator[str]:
    for number, mention in enumerate(document.mentions, 1):
        pieces = [
            line.span()
            for start, end in _fragments(mention)
            for line in _LINE.finditer(document.text, start, end)
        ]
        offsets = ";".join(f"{start} {end}" for start, end in pieces)
        quote = " ".join(document.text[start:end] for start, end in pieces)
        labels["entities"].add(label := _one_word(mention.label))
        yield f"T{number}\t{label} {offsets}\t{quote}"
        if mention.named is not None:
            yield f"A{number}\t{NAMED} T{number} {'Yes' if mention.named else 'No'}"
    for number, relation in enumerate(document.relations, 1):
        labels["relations"].add(label := _one_word(relation.label))
        yield f"R{number}\t{label} Arg1:T{relation.head + 1} Arg2:T{relation.tail + 1}"


def _fragments(mention: Mention) -> list[Span]:
    """Those that a discontinuous mention was read with, if they still describe it."""
    whole = [(mention.start, mention.end)]
    try:
        given = [(int(start), int(end)) for start, end in mention.extra.get("fragments", whole)]
        return given if (min(given)[0], max(end for _, end in given)) == whole[0] else whole
    except TypeError, ValueError, OverflowError:
        return whole


def _one_word(label: str) -> str:
    return "_".join(label.split()) or "_"


def _losses(document: Document) -> Iterator[Notice]:
    place = f"document {document.id}"
    labels = {each.label for each in document.mentions} | {r.label for r in document.relations}
    for label in sorted(labels):
        if label != _one_word(label):
            yield Notice(place, "labels with spaces, written with underscores", label)
    if document.meta:
        yield Notice(place, "documents whose meta brat cannot hold", ", ".join(document.meta))
    if re.search("[\ud800-\udfff]", document.text):
        yield Notice(place, "texts with half a surrogate pair, written with ?")


def _configuration(labels: dict[str, set[str]]) -> str:
    relations = [f"{label}\tArg1:<ENTITY>, Arg2:<ENTITY>" for label in sorted(labels["relations"])]
    lines = [
        *("[entities]", *sorted(labels["entities"])),
        *("[relations]", *relations, "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"),
        *("[events]", "[attributes]", f"{NAMED}\tArg:<ENTITY>, Value:Yes|No"),
    ]
    return "\n".join(lines) + "\n"
