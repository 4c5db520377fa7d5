"""The text of PDF, Word and HTML files. The libraries come with the `documents` extra."""

import importlib
import io
from collections.abc import Iterator
from types import ModuleType

from relweave.document import Document
from relweave.errors import InputError, first_line


def read_pdf(content: bytes) -> Iterator[Document]:
    """Blank lines part its blocks of text, and a form feed ends each page."""
    library = _library("pdfminer.high_level", "PDF")
    try:
        text = library.extract_text(io.BytesIO(content))
    except Exception as error:  # A damaged file fails anywhere in the parser, with any error.
        raise InputError(
            f"not a PDF that can be read ({first_line(error)}). It may be damaged or locked."
        ) from None
    if not text.strip():
        raise InputError("the PDF holds no text. If it is a scan, run OCR on it first.")
    yield Document(text)


def read_word(content: bytes) -> Iterator[Document]:
    """The paragraphs of the body, with those in tables and text boxes."""
    library = _library("mammoth", "Word")
    try:
        text = library.extract_raw_text(io.BytesIO(content)).value
    except Exception as error:
        raise InputError(
            f"not a Word file that can be read ({first_line(error)}). Save it as .docx, without "
            "a password."
        ) from None
    yield Document(text.rstrip())


def read_html(markup: str) -> Iterator[Document]:
    """All visible text. Each block is a paragraph, so a menu never runs into a sentence."""
    library = _library("html_text", "HTML")
    blocks = (library.NEWLINE_TAGS | library.DOUBLE_NEWLINE_TAGS) - {"br"}
    yield Document(library.extract_text(markup, newline_tags={"br"}, double_newline_tags=blocks))


def _library(module: str, kind: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise InputError(
            f'reading {kind} needs the extra "documents". In relweave\'s folder, run: '
            'pip install ".[documents]"'
        ) from None
