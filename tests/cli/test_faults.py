import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

import relweave
from relweave.cli import resuming
from relweave.document import Document
from relweave.errors import RelweaveError
from tests.cli.test_commands import invoke
from tests.corpora import samples
from tests.support import SAMPLE, SMALL, run_command, run_training, save_documents

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs signals, quotas and /dev/full")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    settings = ("encoder=embedding", "graphs=none", "trainer.max_epochs=2", *SMALL)
    return run_training(tmp_path_factory.mktemp("runs") / "tiny", *settings).folder


@on_linux
def test_a_killed_extraction_resumes_and_equals_an_unbroken_one(model, tmp_path):
    texts = [document.text for document in relweave.read(SAMPLE / "train.jsonl")]
    count = 3 * resuming.PART_CHARACTERS * len(texts) // len("".join(texts))
    documents = [Document(f"Day {n}. {texts[n % len(texts)]}", n) for n in range(count)]
    content = save_documents(tmp_path / "in.jsonl", documents).read_text(encoding="utf-8")
    out, journal = tmp_path / "out.jsonl", tmp_path / ".out.jsonl.partial/journal"
    arguments = ["extract", str(tmp_path / "in.jsonl"), "--model", str(model), "--out", str(out)]
    with subprocess.Popen([sys.executable, "-m", "relweave", *arguments]) as process:
        while process.poll() is None and not (journal.exists() and journal.stat().st_size):
            time.sleep(0.005)
        process.kill()
    assert (process.returncode, out.exists()) == (-signal.SIGKILL, False)
    assert "Resuming after" in invoke(*arguments).stderr
    assert out.read_text(encoding="utf-8") == invoke(*arguments[:-2]).stdout
    assert len(relweave.read(out)) == content.count("\n")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]


class TestResuming:
    @pytest.fixture(autouse=True)
    def _stopped_at_d(self, tmp_path, monkeypatch):
        monkeypatch.setattr(resuming, "PART_CHARACTERS", 1)
        self.out, self.folder = tmp_path / "out.jsonl", tmp_path / ".out.jsonl.partial"
        self.out.write_text("old")
        with pytest.raises(KeyboardInterrupt):
            self.run("abc!")
        assert self.out.read_text() == "old"

    def run(self, texts, settings="same"):
        """The texts that had to be worked on."""
        worked = []

        def work(part):
            if part[0].text == "!":
                raise KeyboardInterrupt
            worked.append(part[0].text)
            return [replace(each, text=each.text.upper()) for each in part]

        resuming.write_resumably(map(Document, texts), work, self.out, settings)
        assert "".join(each.text for each in relweave.read(self.out)) == texts.upper()
        assert not self.folder.exists()
        return "".join(worked)

    @pytest.mark.parametrize(("texts", "worked"), [("abcde", "de"), ("axcd", "xcd"), ("ab", "")])
    def test_only_what_is_new_or_changed_is_done(self, texts, worked):
        assert self.run(texts) == worked

    def test_other_settings_start_afresh(self):
        assert self.run("abcd", "other") == "abcd"

    @pytest.mark.parametrize("name", ["draft", "journal"])
    def test_a_line_that_was_cut_off_is_done_again(self, name):
        os.truncate(self.folder / name, (self.folder / name).stat().st_size - 2)
        assert self.run("abcd") == "cd"

    def test_two_commands_never_share_an_output(self):
        def work(part):
            with pytest.raises(RelweaveError, match="Another command is writing"):
                self.run("a")
            return part

        resuming.write_resumably([Document("z")], work, self.out, "same")
        assert relweave.read(self.out)[0].text == "z"


@pytest.mark.parametrize("command", ["extract", "convert"])
def test_bad_files_are_named_and_the_rest_are_processed(model, tmp_path, command):
    files = {"a.txt": "Ilka left.", "b.jsonl": '{"text": "b"}\n{"text"}', "d.txt": "Bram stayed."}
    folder = samples.save(tmp_path / "in", files)
    (folder / "c.txt").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    options = ("--out", tmp_path / "out.jsonl", *(["--model", model] * (command == "extract")))
    result = invoke(command, folder, *options)
    assert [each.id for each in relweave.read(options[1])] == ["a.txt", "b.jsonl:1", "d.txt"]
    assert result.exit_code == 1
    assert f"{folder / 'b.jsonl'}: line 2" in result.stderr
    assert f"{folder / 'c.txt'}: byte 0" in result.stderr
    assert result.stderr.splitlines()[-1].startswith("Error: 2 of 4 files could not be read")

    before = options[1].read_bytes()
    assert invoke(command, folder / "c.txt", folder / "c.txt", *options).exit_code == 1
    assert options[1].read_bytes() == before


@on_linux
def test_a_full_disk_gets_one_message_and_the_old_file_stays(tmp_path):
    import resource

    def quota():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    (out := tmp_path / "out.jsonl").write_text("old")
    result = run_command("convert", SAMPLE / "train.jsonl", "--out", out, preexec_fn=quota)
    (message,) = result.stderr.splitlines()
    assert message.startswith(f"Error: Could not write {out}")
    assert (result.returncode, [path.read_text() for path in tmp_path.iterdir()]) == (1, ["old"])

    command = [sys.executable, "-m", "relweave", "convert", SAMPLE / "dev.jsonl"]
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    (message,) = result.stderr.splitlines()
    assert (result.returncode, "No space left on device" in message) == (1, True)


def test_predictions_can_be_corrected_in_brat_and_read_again(model, tmp_path):
    invoke("extract", SAMPLE / "dev.jsonl", "--model", model, "--out", tmp_path / "found.jsonl")
    invoke("convert", tmp_path / "found.jsonl", "--to", "brat", "--out", tmp_path / "brat")
    again = [json.loads(line) for line in invoke("convert", tmp_path / "brat").stdout.splitlines()]
    found = {each.id: each for each in relweave.read(tmp_path / "found.jsonl")}
    assert {each["id"]: len(each["mentions"]) for each in again} == {
        name: len(each.mentions) for name, each in found.items()
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("convert a.txt --to xml", "documents, brat, conll"),
        ("convert a.txt --to brat", "--out"),
        ("convert a.txt --format xml", "label_studio"),
        ("convert a.txt --out a.ann", "also an input"),
        ("convert a.txt --out .", "is a folder"),
        ("inspect absent", "absent: No such file"),
        ("inspect sample --test a.txt", "its own splits"),
    ],
)
def test_a_mistake_gets_one_message(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(samples.save(tmp_path, samples.brat()))
    result = invoke(*arguments.split())
    (message,) = result.stderr.splitlines()
    assert (result.exit_code, cause in message) == (1, True)
