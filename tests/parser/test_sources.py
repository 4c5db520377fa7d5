import shutil
from dataclasses import replace

import pytest
import spacy
from spacy.training import Example as SpacyExample

import relweave
from relweave.errors import ConfigError, InputError
from relweave.parser.cache import Cached
from relweave.parser.documents import parse_documents
from relweave.parser.model import Parser
from relweave.parser.sources import ENGLISH, BuiltIn, load_parser
from tests.support import SAMPLE, SMALL, example_of, run_training, save_documents

QUICK = ("encoder=embedding", "trainer.max_epochs=2", *SMALL)
RUNNING = {"language": "en", "device": "cpu", "precision": "auto"}


@pytest.fixture
def no_parsing(monkeypatch):
    def forbid():
        monkeypatch.setattr(Parser, "parse", lambda *_: pytest.fail("the parser was run"))

    return forbid


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    documents = parse_documents(load_parser(), relweave.read(SAMPLE / "train.jsonl"))
    return save_documents(tmp_path_factory.mktemp("parsed") / "parsed.jsonl", documents)


def test_parses_are_cached_by_content_and_parser(tmp_path, monkeypatch, no_parsing):
    monkeypatch.setenv("RELWEAVE_CACHE", str(tmp_path / "cache"))
    examples, source = [example_of(["Ilka", "left"], [])], BuiltIn(None, **RUNNING)
    first = Cached(source)(examples)
    (entry,) = (tmp_path / "cache/parses").iterdir()
    entry.write_text("[[")
    assert Cached(source)(examples) == first

    other = shutil.copytree(ENGLISH, tmp_path / "other")
    (other / "model.json").write_text((ENGLISH / "model.json").read_text().replace("NNP", "NAME"))
    assert Cached(BuiltIn(other, **RUNNING))(examples)[0].pos[0] == "NAME"
    assert len(Cached(source)([example_of(["Go"], [])])[0].pos) == 1
    no_parsing()
    assert Cached(source)(examples) == first


def test_given_trees_are_used_and_raw_text_still_gets_parsed(tmp_path, treebank):
    files = ("data=files", f"data.train={treebank}", f"data.test={treebank}", "syntax=given")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Parser, "parse", lambda *_: pytest.fail("the parser was run"))
        run = run_training(
            tmp_path / "run", *files, "task=relations", *QUICK, "trainer.max_epochs=6"
        )
    assert run.metrics["test"]["relation"]["f1"] > 30
    bare = [replace(document, sentences=[]) for document in relweave.read(treebank)]
    assert relweave.load(run.folder).evaluate(bare)[0]["relation"]["f1"] > 30


def test_given_syntax_needs_trees(tmp_path):
    with pytest.raises(InputError, match=r"syntax=given, but the sentence .* has no tree"):
        run_training(tmp_path / "run", "syntax=given", *QUICK)


def test_a_spacy_pipeline_parses_and_travels_with_the_model(tmp_path, no_parsing):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("tagger"), pipeline.add_pipe("parser", config={"min_action_freq": 1})
    gold = {"tags": ["N", "V", "N"], "heads": [1, 1, 1], "deps": ["nsubj", "ROOT", "obj"]}
    pipeline.initialize(
        lambda: [SpacyExample.from_dict(pipeline.make_doc("Ilka left Tarsk"), gold)]
    )
    pipeline.to_disk(tmp_path / "nlp")
    no_parsing()
    chosen = ("syntax=spacy", f"syntax.model={tmp_path / 'nlp'}", "task=relations", *QUICK)
    with pytest.raises(ConfigError, match=r"is for the language 'en', but data\.language is 'de'"):
        run_training(tmp_path / "run", *chosen, "data.language=de")
    run = run_training(tmp_path / "run", *chosen)
    shutil.rmtree(tmp_path / "nlp")
    model = relweave.load(run.folder)
    assert set(model.extractor.classifier.attributes.values["pos"]) <= {"N", "V"}
    assert list(model.pipe(relweave.read(SAMPLE / "test.jsonl"))) == run.predictions


def test_another_language_is_never_parsed_as_english(tmp_path, no_parsing, caplog):
    no_parsing()
    with pytest.raises(ConfigError, match=r"parser is for the language 'en'.*graphs=seq"):
        run_training(tmp_path / "run", "data.language=de", "graphs=seq_dep", *QUICK)
    run = run_training(tmp_path / "run", "data.language=de", *QUICK)
    assert "this run has graphs=seq" in caplog.text
    assert run.metrics["test"]["entity"]["predicted"]

    documents = [replace(d, meta={"language": "de"}) for d in relweave.read(SAMPLE / "dev.jsonl")]
    german = save_documents(tmp_path / "de.jsonl", documents)
    with pytest.raises(InputError, match="declares the language 'de'"):
        run_training(tmp_path / "other", "data=files", f"data.train={german}", *QUICK)


def test_the_parser_alone_refuses_another_language_too():
    german = relweave.Document("Es regnet.", "d1", {"lang": "de"})
    with pytest.raises(InputError, match="document d1: its meta declares the language 'de'"):
        next(parse_documents(load_parser(), [german]))


@pytest.mark.parametrize("suffix", ["conllu", "ptb"])
def test_a_treebank_trains_a_parser_that_an_extractor_can_use(tmp_path, treebank, suffix):
    from relweave.corpora.conllu import write_conllu

    path = tmp_path / f"trees.{suffix}"
    with path.open("w") as stream:
        write_conllu(relweave.read(treebank), stream)
    lines = path.read_text().splitlines()
    trees = [line.partition("= ")[2] for line in lines if line.startswith("# constituency")]
    columns = [line for line in lines if not line.startswith("# constituency")]
    path.write_text("\n".join(trees if suffix == "ptb" else columns))
    files = ("data=files", f"data.train={path}", f"data.test={path}")
    run = run_training(tmp_path / "parser", *files, "encoder=bilstm", "trainer.max_epochs=10")
    scores = run.metrics["test"]
    assert scores["pos"]["accuracy"] > 70
    assert ("bracket" in scores, "labelled_attachment" in scores) == (
        suffix == "ptb",
        suffix != "ptb",
    )
    used = run_training(tmp_path / "run", f"syntax.model={run.folder}", "task=relations", *QUICK)
    assert (used.folder / "model/syntax/model.json").read_text() == (
        run.folder / "model/model.json"
    ).read_text()
