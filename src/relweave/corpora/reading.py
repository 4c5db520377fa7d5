"""Files and folders to documents, in whichever format they are."""

import logging
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from relweave.corpora import bbn, columns, conllu, semeval
from relweave.corpora.ace import read_ace
from relweave.corpora.brackets import read_brackets
from relweave.corpora.docred import read_docred
from relweave.corpora.dygie import read_dygie
from relweave.corpora.jsonl import read_documents
from relweave.corpora.notices import Notice, Reading, reported
from relweave.corpora.records import records
from relweave.corpora.spert import is_split_object, read_spert
from relweave.document import Document
from relweave.errors import InputError, located, require_choice
from relweave.files import read_text

log = logging.getLogger(__name__)


def _read_plain(text: str) -> Iterator[Document]:
    if "\0" in text:
        raise InputError("this is not a text file: it holds NUL bytes. Save it as UTF-8 text.")
    yield Document(text)


FORMATS: dict[str, Callable[[str], Reading]] = {
    "documents": read_documents,
    "semeval": semeval.read_semeval,
    "spert": read_spert,
    "dygie": read_dygie,
    "docred": read_docred,
    "conll": columns.read_columns,
    "bbn": bbn.read_bbn,
    "conllu": conllu.read_conllu,
    "brackets": read_brackets,
    "text": _read_plain,
}
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_TREE_SUFFIXES = (".ptb", ".mrg", ".tree", ".trees")
_SUFFIXES = (".txt", ".text", ".conllu", ".conll", ".qa", *_JSON_SUFFIXES, *_TREE_SUFFIXES)


def read(path: str | Path, *, format: str | None = None) -> list[Document]:
    """The documents of a file, or of a folder's files in the order of their names.

    `format` is one of `FORMATS`; by default each file's name and content decide. A folder with
    ACE's .apf.xml files is read as that corpus.
    """
    path = Path(path).expanduser()
    if format is None and path.is_dir() and any(path.rglob("*.[aA][pP][fF].[xX][mM][lL]")):
        return read_ace(path)
    return list(stream(path, files_in(path), format=format))


def stream(path: Path, files: list[Path], *, format: str | None = None) -> Iterator[Document]:
    """The documents of `files_in(path)`, lazily. One without an id is named after its file."""
    if format is not None:
        require_choice("format", format, FORMATS)
    return reported(_read_files(path, files, format))


def _read_files(path: Path, files: list[Path], format: str | None) -> Reading:
    for file in files:
        text = read_text(file)
        name = (file.relative_to(path) if path.is_dir() else Path(file.name)).as_posix()
        with located(file):
            kind = format or _detect(file, text)
            number = 0
            for document in FORMATS[kind](text):
                if isinstance(document, Notice):
                    yield document.within(file)
                    continue
                number += 1
                if document.id is None:
                    document.id = name if kind in ("text", "brackets") else f"{name}:{number}"
                yield document


def files_in(path: Path) -> list[Path]:
    """The file itself, or those below a folder that have a known suffix and are not hidden."""
    if not path.is_dir():
        return [path]
    visible = [
        file
        for file in sorted(path.rglob("*"))
        if not file.is_dir() and not any(p.startswith(".") for p in file.relative_to(path).parts)
    ]
    known = [file for file in visible if file.suffix.lower() in _SUFFIXES]
    if not known:
        raise InputError(f"{path}: the folder has no file that ends in {', '.join(_SUFFIXES)}.")
    if others := [file.name for file in visible if file.suffix.lower() not in _SUFFIXES]:
        shown = ", ".join(others[:5]) + (", ..." if len(others) > 5 else "")
        log.warning("%s: left out %d files of unknown kinds: %s", path, len(others), shown)
    return known


def _detect(path: Path, text: str) -> str:
    suffix, opening = path.suffix.lower(), text[:20_000]
    if suffix in _JSON_SUFFIXES or re.match(r'\s*(\[\s*)?\{\s*"', opening):
        return _detect_json(text)
    if suffix == ".conllu" or conllu.TOKEN_LINE.search(opening):
        return "conllu"
    if suffix in _TREE_SUFFIXES or re.match(r"\s*(\(\s*[A-Z-]*\s*){2,}\([A-Z]", opening):
        return "brackets"
    if suffix == ".qa" or bbn.OPENING.search(opening):
        return "bbn"
    if suffix == ".conll" or columns.is_columns(opening):
        return "conll"
    return "semeval" if semeval.SENTENCE.search(opening) else "text"


def _detect_json(text: str) -> str:
    _, first = next(records(text), ("", {}))
    if not isinstance(first, dict):
        return "documents"
    if "mentions" in first:
        return "documents"
    if "sents" in first:
        return "docred"
    if is_split_object(first) or (
        "tokens" in first and ("entities" in first or "text" not in first)
    ):
        return "spert"
    if "sentences" in first and ("ner" in first or "text" not in first):
        return "dygie"
    return "documents"
