"""CoNLL-U dependency treebanks. A `# constituency =` comment holds the bracketed tree."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TextIO

import conllu
from conllu.exceptions import ParseException

from relweave.corpora.brackets import format_tree, parse_tree
from relweave.corpora.corefud import DEFAULT_LAYOUT, Word, add_mentions
from relweave.corpora.notices import Notice, Reading
from relweave.document import Document, Sentence
from relweave.errors import InputError, located
from relweave.syntax import Syntax

TOKEN_LINE = re.compile(r"^\d+\t(?:[^\t\n]*\t){8}", re.MULTILINE)
_XPOS = re.compile(r"^\d+\t(?:[^\t\n]*\t){3}(?!_\t)", re.MULTILINE)
_BLOCK = re.compile(r"(?:^[^\S\n]*\S.*\n?)+", re.MULTILINE)
_FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_UNPARSED = dict.fromkeys(("xpos", "feats", "deps", "misc"), lambda row, column: row[column])


@dataclass
class _Draft:
    """What has been read of a document."""

    name: str | None
    sentences: list[tuple[list[str], Syntax, str | None]] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)


def read_conllu(text: str) -> Reading:
    """One document for each `# newdoc`. Multiword ranges and empty nodes are not words."""
    draft, layout = _Draft(None), DEFAULT_LAYOUT
    line, counted = 1, 0
    tags = "xpos" if _XPOS.search(text) else "upos"  # One tag set for the whole file.
    for block in _BLOCK.finditer(text):
        line, counted = line + text.count("\n", counted, block.start()), block.start()
        with located(f"line {line}"):
            rows, comments = _parse(block[0], line)
        if "newdoc id" in comments or "newdoc" in comments:
            yield from _finished(draft, layout)
            draft = _Draft(comments.get("newdoc id"))
        layout = comments.get("global.Entity") or layout
        for row in rows:
            if not isinstance(row["id"], int) and "Entity=" in row["misc"]:
                yield Notice(f"line {row['line']}", "entities on empty nodes, left out")
        if tokens := [row for row in rows if isinstance(row["id"], int)]:
            name = comments.get("sent_id")
            with located(f"line {line}: sentence {name or len(draft.sentences) + 1}"):
                syntax = _syntax(tokens, tags, comments.get("constituency"))
            draft.sentences.append(([token["form"] for token in tokens], syntax, name))
            draft.words += (
                Word(t["line"], t["upos"], t["xpos"], t["feats"], t["misc"]) for t in tokens
            )
    yield from _finished(draft, layout)


def _finished(draft: _Draft, layout: str) -> Reading:
    if draft.sentences:
        document = Document.from_tokens((words for words, _, _ in draft.sentences), draft.name)
        for sentence, (_, syntax, name) in zip(document.sentences, draft.sentences, strict=True):
            sentence.syntax, sentence.id = syntax, name
        yield from add_mentions(document, draft.words, layout)
        yield document


def write_conllu(documents: Iterable[Document], stream: TextIO) -> None:
    count = 0
    for document in documents:
        for index, sentence in enumerate(document.sentences):
            count += 1
            if index == 0:
                name = "" if document.id is None else f" id = {_one_line(str(document.id))}"
                stream.write(f"# newdoc{name}\n")
            stream.write(f"# sent_id = {_one_line(sentence.id or str(count))}\n")
            stream.writelines(line + "\n" for line in _lines(document, sentence))
            stream.write("\n")


def _parse(block: str, first_line: int) -> tuple[list[Any], dict[str, str]]:
    """A sentence's rows, each with its line in the file, and its comments."""
    lines = []
    for line, row in enumerate(block.split("\n"), first_line):
        if row.strip() and not row.lstrip().startswith("#"):
            if row.strip().count("\t") < 9:
                raise InputError(f"expected ten columns separated by tabs, found {row[:60]!r}")
            lines.append(line)
    try:
        (sentence,) = conllu.parse(block, fields=_FIELDS, field_parsers=_UNPARSED)
        rows = [token | {"line": line} for token, line in zip(sentence, lines, strict=True)]
    except (ParseException, ValueError) as error:
        raise InputError(str(error)) from None
    return rows, sentence.metadata


def _syntax(tokens: list[Any], tags: str, tree: str | None) -> Syntax:
    if [token["id"] for token in tokens] != list(range(1, len(tokens) + 1)):
        raise InputError("its words must be numbered from 1; is a blank line missing before it?")

    def column(name: str) -> list[Any] | None:
        values = ["_" if token.get(name) is None else token[name] for token in tokens]
        return None if set(values) == {"_"} else values

    heads = column("head")
    if heads and "_" in heads:
        raise InputError(f"word {heads.index('_') + 1} has no HEAD; give all of them, or none")
    syntax = Syntax(
        pos=column(tags),
        heads=heads and [head - 1 for head in heads],
        dependencies=heads and column("deprel"),
    )
    if tree:
        syntax = replace(syntax, phrases=parse_tree(tree)[1].phrases)
    syntax.check(len(tokens))
    return syntax


def _lines(document: Document, sentence: Sentence) -> Iterator[str]:
    tokens, syntax = sentence.tokens or [], sentence.syntax
    words = [_one_line(document.text[start:end]) or "_" for start, end in tokens]
    unknown = ["_"] * len(words)
    pos, dependencies = syntax.pos or unknown, syntax.dependencies or unknown
    yield f"# text = {_one_line(document.quote(sentence))}"
    if syntax.phrases:
        yield f"# constituency = {format_tree(words, pos, syntax.phrases)}"
    for index, word in enumerate(words):
        head = syntax.heads[index] + 1 if syntax.heads else "_"
        glued = index + 1 < len(tokens) and tokens[index][1] == tokens[index + 1][0]
        misc = "SpaceAfter=No" if glued else "_"
        columns = (index + 1, word, "_", "_", pos[index], "_", head, dependencies[index], "_", misc)
        yield "\t".join(map(str, columns))


def _one_line(text: str) -> str:
    return " ".join(text.encode("utf-8", "replace").decode().split())
