import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from relweave.corpora import named
from relweave.document import Document
from relweave.errors import InputError
from relweave.segmentation import Segmenter

CONTENT = b'{"train": [{"tokens": ["a"]}], "dev": [], "test": [{"tokens": ["b"]}]}'
NAME = "conll04/conll04.json"


@pytest.fixture
def server(monkeypatch, tmp_path):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(server.content)

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.status, server.content = 0, 200, CONTENT
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = (hashlib.sha256(CONTENT).hexdigest(), f"http://127.0.0.1:{server.server_port}/c.json")
    monkeypatch.setattr(named, "_addresses", lambda: {NAME: address})
    monkeypatch.delenv("RELWEAVE_DATA", raising=False)
    monkeypatch.setenv("RELWEAVE_CACHE", str(tmp_path))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    yield server
    server.shutdown()
    server.server_close()


def test_a_corpus_is_downloaded_once(server):
    for _ in range(2):
        corpus = named.load_corpus("conll04")
        assert (corpus.train[0].text, corpus.test[0].text, server.requests) == ("a", "b", 1)


@pytest.mark.parametrize(("change", "cause"), [("content", "SHA256"), ("status", "404")])
def test_a_bad_download_is_refused_and_not_kept(server, tmp_path, change, cause):
    setattr(server, change, {"content": b"other", "status": 404}[change])
    with pytest.raises(InputError, match=f"Could not download {NAME}.*{cause}"):
        named.load_corpus("conll04")
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_offline_a_cached_corpus_loads_and_another_gets_a_message(server, tmp_path):
    named.load_corpus("conll04")
    server.shutdown()
    server.server_close()
    assert named.load_corpus("conll04").train
    (tmp_path / "corpora" / NAME).unlink()
    with pytest.raises(InputError, match="the server cannot be reached"):
        named.load_corpus("conll04")


def test_a_data_folder_without_the_file_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("RELWEAVE_DATA", str(tmp_path))
    with pytest.raises(InputError, match=r"conll04\.json is missing"):
        named.load_corpus("conll04")


def test_the_checksums_are_those_of_the_public_files(public_data):
    for name, (digest, _) in named._addresses().items():
        assert hashlib.sha256((public_data / name).read_bytes()).hexdigest() == digest


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("semeval", [8000, 0, 2717]),
        ("conll04", [922, 231, 288]),
        ("scierc", [350, 50, 100]),
        ("gum", [177, 30, 30]),
    ],
)
def test_public_corpora_have_their_published_sizes(public_data, name, sizes):
    corpus = named.load_corpus(name)
    assert [len(corpus.train), len(corpus.dev), len(corpus.test)] == sizes


@pytest.mark.parametrize("names", ["train dev test", "Train validation TEST", "training val test"])
def test_a_files_own_splits_stay_apart_however_they_are_spelt(tmp_path, names):
    path = tmp_path / "all.json"
    path.write_text(
        json.dumps({n: [{"tokens": [w]}] for n, w in zip(names.split(), "abc", strict=True)})
    )
    corpus = named.from_files(path, None, None, None)
    splits = (corpus.train, corpus.dev, corpus.test)
    assert [[each.text for each in split] for split in splits] == [["a"], ["b"], ["c"]]


@pytest.mark.parametrize("meta", [{}, {"split": "holdout"}])
def test_a_document_in_no_known_split_is_not_mixed_in(tmp_path, meta):
    metas = [{"split": "train"}, {"split": "test"}, meta]
    (tmp_path / "all.json").write_text(json.dumps([{"text": "a", "meta": each} for each in metas]))
    with pytest.raises(InputError, match=r"several splits, but that of all\.json:3"):
        named.from_files(tmp_path / "all.json", None, None, None)


def test_dev_is_held_out_of_train_by_document():
    documents = [Document(str(number)) for number in range(50)]
    corpus = named.Corpus(documents, test=[Document("test")]).with_dev(0.1)
    assert (len(corpus.dev), corpus.test) == (5, [Document("test")])
    assert sorted(corpus.train + corpus.dev, key=lambda each: int(each.text)) == documents


def test_the_sample_is_varied_and_all_of_it_can_be_learnt():
    corpus, segment = named.load_corpus("sample"), Segmenter("en")
    documents = corpus.train + corpus.dev + corpus.test
    examples = [example for each in documents for example in segment(each, annotated=True)]
    assert len({tuple(example.words) for example in examples}) == len(examples) > 290
    assert sum(len(e.relations) for e in examples) == sum(len(each.relations) for each in documents)
    assert sum(not example.relations for example in examples) > 50
    assert {mention.named for each in documents for mention in each.mentions} == {True, False}
