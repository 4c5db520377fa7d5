import json

from relweave.corpora.named import Corpus
from relweave.document import Document, Relation
from relweave.summary import summarize
from tests.cli.test_commands import invoke
from tests.corpora import samples
from tests.support import mention_of

TEXT = "The Tarsk Harbour Board met. Ilka left."


def document(*relations, label="agent"):
    quotes = ("Tarsk Harbour Board", "Tarsk Harbour", "Tarsk", "Board", "Ilka")
    mentions = [mention_of(TEXT, quote, label) for quote in quotes]
    return Document(TEXT, "d", {}, mentions, [Relation(*each) for each in relations])


def test_counts_nesting_and_shared_sentences():
    corpus = Corpus([document((0, 2, "in")), Document("Rain.")], test=[Document("Ilka  left. No.")])
    record = summarize(corpus).to_record()
    assert record["splits"]["train"] == {
        "documents": 2,
        "without_mentions": 1,
        "sentences": 3,
        "words": 11,
        "mentions": 5,
        "nested": 3,
        "depth": 3,
        "relations": 1,
        "mention_labels": {"agent": 5},
        "relation_labels": {"in": 1},
    }
    assert record["shared_sentences"] == {"of test that are also in train": 1}
    assert not record["notices"]


def test_each_annotation_that_no_model_can_learn_has_its_reason():
    train = document((0, 2, "in"), (2, 0, "has"), (4, 0, "leads"), (1, 1, "is"))
    notices = summarize(Corpus([train], [document(label="Agent")])).notices
    assert [(notice.reason.partition(",")[0], notice.detail) for notice in notices] == [
        ("relations on a pair that has another", "'Tarsk' at 4 has 'Tarsk Harbour Board' at 4"),
        ("relations across sentences", "'Ilka' at 29 leads 'Tarsk Harbour Board' at 4"),
        ("relations of a mention to itself", "'Tarsk Harbour' at 4 is 'Tarsk Harbour' at 4"),
        ("labels of mentions that train does not have", "Agent"),
        ("labels that are spelt nearly alike", "'Agent' and 'agent'"),
    ]


def test_inspect_lists_what_a_reader_left_out_with_file_and_line(tmp_path):
    files = samples.brat()
    files["a.ann"] += "T8\ttown 90 99\tTarsk\nT9\ttown 0 3\tTarsk\n"
    samples.save(tmp_path, files)
    result = invoke("inspect", tmp_path, "--test", tmp_path / "a.txt")
    assert (result.exit_code, result.stderr) == (0, "")
    assert ["town", "2", "2"] in [line.split() for line in result.stdout.splitlines()]
    assert f"{tmp_path / 'a.ann'}: line 7: mentions outside the text" in result.stdout
    assert f"{tmp_path / 'a.ann'}: line 8: mentions whose offsets miss" in result.stdout
    assert len(json.loads(invoke("inspect", tmp_path, "--json").stdout)["notices"]) == 2
    assert list(json.loads(invoke("inspect", "sample", "--json").stdout)["splits"])[2] == "test"
