"""The text of PDF, Word and HTML files. The libraries come with the `documents` extra."""

import io
from collections.abc import Iterator

from relweave.document import Document
from relweave.errors import InputError, first_line, require_extra


def read_pdf(content: bytes) -> Iterator[Document]:
    """Blank lines part its blocks of text, and a form feed ends each page."""
    _require("pdfminer", "PDF")
    from pdfminer.high_level import extract_text

    try:
        text = extract_text(io.BytesIO(content))
    except Exception as error:  # A damaged file fails anywhere in the parser, with any error.
        raise InputError(
            f"not a PDF that can be read ({first_line(error)}). It may be damaged or locked."
        ) from None
    if not text.strip():
        raise InputError("the PDF holds no text. If it is a scan, run OCR on it first.")
    yield Document(text)


def read_word(content: bytes) -> Iterator[Document]:
    """The paragraphs of the body, with those in tables and text boxes."""
    _require("mammoth", "Word")
    from mammoth import extract_raw_text

    try:
        text = extract_raw_text(io.BytesIO(content)).value
    except Exception as error:
        raise InputError(
            f"not a Word file that can be read ({first_line(error)}). Save it as .docx, without "
            "a password."
        ) from None
    yield Document(text.rstrip())


def read_html(markup: str) -> Iterator[Document]:
    """All visible text. Each block is a paragraph, so a menu never runs into a sentence."""
    _require("html_text", "HTML")
    from html_text import DOUBLE_NEWLINE_TAGS, NEWLINE_TAGS, extract_text

    blocks = (NEWLINE_TAGS | DOUBLE_NEWLINE_TAGS) - {"br"}
    yield Document(extract_text(markup, newline_tags={"br"}, double_newline_tags=blocks))


def _require(module: str, kind: str) -> None:
    """As a fault of this file, so that a folder's other files are still read."""
    require_extra(f"reading {kind}", module=module, extra="documents", error=InputError)
