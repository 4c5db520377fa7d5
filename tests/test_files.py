import os
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relweave import files
from relweave.errors import InputError
from relweave.files import read_text, writing

WESTERN = "Renée met François in São Paulo, “for €5”.\r\n"


def test_line_ends_stay_and_the_byte_order_mark_goes(tmp_path):
    (tmp_path / "a").write_bytes(b"\xef\xbb\xbfone\r\ntwo")
    assert read_text(tmp_path / "a") == "one\r\ntwo"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((WESTERN, each) for each in ("utf-8", "utf-16", "utf-16-le", "utf-32", "cp1252")),
        ("Prezydent odwiedził Łódź i spotkał się z ministrem.", "cp1250"),
        ("Президент посетил Москву.", "cp1251"),
        ("東京で会議が開かれ、首相が出席した。", "cp932"),
        ("Nor\x07vane\x0c", "ascii"),
        ("", "ascii"),
    ],
)
def test_usual_encodings_are_read_and_a_guess_is_named(tmp_path, caplog, text, encoding):
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a") == text
    assert (f"read as {encoding}" in caplog.text) == encoding.startswith("cp")


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_utf8_is_never_taken_for_anything_else(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes(text.encode())
    assert read_text(path) == text


@pytest.mark.parametrize("before", range(4090, 4100))
def test_a_letter_may_lie_across_the_end_of_a_chunk(tmp_path, monkeypatch, before):
    monkeypatch.setattr(files, "_CHUNK", 4096)
    text = ("word " * 900)[:before] + "\U0001f680é"
    (tmp_path / "a").write_bytes(text.encode())
    assert read_text(tmp_path / "a") == text


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="absent: No such file"):
        read_text(tmp_path / "absent")


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    def fail():
        with writing(tmp_path / "out") as stream:
            stream.write("half")
            raise KeyboardInterrupt

    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        fail()
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe, heard = tmp_path / "pipe", []
    os.mkfifo(pipe)
    listener = threading.Thread(target=lambda: heard.append(pipe.read_text()), daemon=True)
    listener.start()
    with writing(pipe) as stream:
        stream.write("hello")
    listener.join(10)
    assert heard == ["hello"]
    assert pipe.is_fifo()
