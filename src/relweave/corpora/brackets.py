"""Bracketed constituency trees, as in the Penn Treebank."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from relweave.document import Document
from relweave.errors import InputError, located
from relweave.limits import check_depth
from relweave.syntax import BRACKET_NAMES, Phrase, Syntax

_FUNCTION_TAGS = re.compile(r"(?<=[^-])[-=].*")
_WRAPPERS = ("", "ROOT", "TOP")
_ESCAPES = str.maketrans({"(": "-LRB-", ")": "-RRB-"})


def read_brackets(text: str) -> Iterator[Document]:
    """All of a file's trees as one document."""
    trees = []
    depth, start, line, counted = 0, 0, 1, 0
    for bracket in re.finditer(r"[()]", text):
        depth += 1 if bracket[0] == "(" else -1
        if depth <= 0:
            opening = bracket.end() - len(text[start : bracket.end()].lstrip())
            line, counted = line + text.count("\n", counted, opening), opening
            with located(f"line {line}"):
                trees.append(parse_tree(text[opening : bracket.end()]))
            start = bracket.end()
    if text[start:].strip():
        line = text.count("\n", 0, len(text) - len(text[start:].lstrip())) + 1
        raise InputError(f"line {line}: expected a tree whose brackets all close")
    document = Document.from_tokens(words for words, _ in trees)
    for sentence, (_, syntax) in zip(document.sentences, trees, strict=True):
        sentence.syntax = syntax
    yield document


def parse_tree(text: str) -> tuple[list[str], Syntax]:
    """One tree's words and syntax, less its outer wrapper, function tags and empty elements."""
    from nltk.tree import Tree  # Slow to import, and most runs read no tree.

    steps = (1 if bracket == "(" else -1 for bracket in re.findall(r"[()]", text))
    check_depth(max(accumulate(steps), default=0) - 2)  # Less the wrapper and the word.
    try:
        tree = Tree.fromstring(text)
    except ValueError as error:
        raise InputError(f"not a bracketed tree: {' '.join(str(error).split()[:12])}") from None
    words: list[str] = []
    pos: list[str] = []
    phrases: list[Phrase] = []

    def visit(node: Any) -> None:
        if isinstance(node, str):
            raise InputError(f"the word {node!r} must stand alone under its part of speech")
        if len(node) == 1 and isinstance(node[0], str):
            if node.label() != "-NONE-":
                words.append(BRACKET_NAMES.get(node[0], node[0]))
                pos.append(node.label())
            return
        start, slot = len(words), len(phrases)
        for child in node:
            visit(child)
        if len(words) > start:
            phrases.insert(slot, Phrase(start, len(words), _FUNCTION_TAGS.sub("", node.label())))

    visit(tree)
    if not words:
        raise InputError("the tree has no words")
    while phrases and phrases[0].label in _WRAPPERS:
        del phrases[0]
    if not phrases or phrases[0][:2] != (0, len(words)):
        phrases.insert(0, Phrase(0, len(words), "X"))
    syntax = Syntax(pos=pos, phrases=phrases)
    syntax.check(len(words))
    return words, syntax


def format_tree(words: Sequence[str], pos: Sequence[str], phrases: Sequence[Phrase]) -> str:
    """The tree on one line, under ROOT."""
    opening, closing = [""] * len(words), [""] * len(words)
    for start, end, label in phrases:
        opening[start] += f"({_escape(label)} "
        closing[end - 1] += ")"
    leaves = (
        f"{before}({_escape(tag)} {_escape(word)}){after}"
        for before, tag, word, after in zip(opening, pos, words, closing, strict=True)
    )
    return f"(ROOT {' '.join(leaves)})"


def _escape(text: str) -> str:
    return "_".join(text.translate(_ESCAPES).split()) or "_"
