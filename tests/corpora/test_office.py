import sys
import zipfile

import matplotlib
import pytest
from matplotlib.figure import Figure

import relweave
from relweave.errors import InputError

WORD = """<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><body>
<p><r><t>Zo\u00eb </t></r><r><t>leads Norvane.</t></r></p>
<tbl><tr><tc><p><r><t>Bram left.</t></r></p></tc></tr></tbl></body></document>"""
HTML = """<html><script>var hidden;</script><style>p {}</style>
<div>Zo&euml; <b>leads</b>\n Norvane.</div><div>Bram left.</div></html>"""


def save_pdf(path, *lines):
    figure = Figure()
    for number, line in enumerate(lines):
        figure.text(0.1, 0.9 - 0.3 * number, line)
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        figure.savefig(path)


def test_a_folder_of_pdf_word_and_html_gives_their_paragraphs(tmp_path):
    save_pdf(tmp_path / "a.pdf", "Zo\u00eb leads Norvane.", "Bram left.")
    with zipfile.ZipFile(tmp_path / "b.docx", "w") as archive:
        archive.writestr("word/document.xml", WORD)
    (tmp_path / "c.html").write_text(HTML)
    found = {document.id: document.text.strip() for document in relweave.read(tmp_path)}
    assert found == dict.fromkeys(
        ["a.pdf", "b.docx", "c.html"], "Zo\u00eb leads Norvane.\n\nBram left."
    )


@pytest.mark.parametrize("name", ["a.pdf", "a.docx"])
def test_a_damaged_file_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(b"%PDF-1.4 \0\xff cut off")
    with pytest.raises(relweave.RelweaveError, match=rf"{name}: not a .* that can be read"):
        relweave.read(tmp_path / name)


def test_a_scan_and_a_missing_extra_say_what_to_do(tmp_path, monkeypatch):
    save_pdf(tmp_path / "scan.pdf")
    with pytest.raises(relweave.RelweaveError, match="OCR"):
        relweave.read(tmp_path / "scan.pdf")
    monkeypatch.setitem(sys.modules, "pdfminer", None)
    with pytest.raises(InputError, match=r"scan\.pdf: .*pip install .*\[documents\]"):
        relweave.read(tmp_path / "scan.pdf")
