import os
import threading

import pytest

from relweave.errors import InputError
from relweave.files import read_text, writing


def test_line_ends_stay_and_the_byte_order_mark_goes(tmp_path):
    (tmp_path / "a").write_bytes(b"\xef\xbb\xbfone\r\ntwo")
    assert read_text(tmp_path / "a") == "one\r\ntwo"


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
