import subprocess
import sys

import networkx
import pytest
from typer.testing import CliRunner

import relweave
from relweave.cli.app import app
from relweave.network.thesaurus import Entry, Thesaurus
from tests.network.marked import marked, news, ties
from tests.support import SAMPLE, save_documents


def network(*arguments):
    return CliRunner().invoke(app, ["network", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pronoun = marked("[a She] leads [O Velmark].", (0, "leads", 1))
    save_documents(tmp_path / "news.jsonl", [marked("Nothing."), *news(), pronoun])
    (tmp_path / "terms.csv").write_text("Velmark,Velmark Union,organization\n")
    return tmp_path


def test_labelled_documents_need_no_torch(folder):
    arguments = ["network", "news.jsonl", "--out", "a.html", "--thesaurus", "terms.csv"]
    program = (
        f"import sys, relweave.cli.app as c; c.app({arguments}, standalone_mode=False);"
        "sys.exit('torch' in sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert {
        "5 documents: 8 nodes, 6 ties",
        "membership 4 3 4",
        "Ilka Voss 6 Ilka Voss 0.8",
        "Velmark Union 1",
        "ties with a pronoun: 1",
    } <= set(lines)


def test_options_reach_every_export(folder):
    (folder / "delete.txt").write_text("Velmark\n")
    result = network(
        *("news.jsonl", "--out", "a.graphml", "--out", "a.csv", "--merges", "merges.csv"),
        *("--delete-list", "delete.txt", "--classes", "agent, organization", "--named"),
        *("--relations", "leads,member_of,co_occurs", "--co-occurrence", "sentence"),
        *("--min-weight", 2, "--min-score", 0.5, "--no-isolates", "--slice", "year"),
    )
    assert result.exit_code == 0
    edges = networkx.read_graphml(folder / "a.graphml").edges(data="relation")
    assert sorted(edges) == [
        ("Bram Okoro", "Ilka Voss", "co_occurs"),
        ("Ilka Voss", "Norvane", "co_occurs"),
        ("Ilka Voss", "Norvane", "leads"),
    ]
    assert "Norvane,leads,2,0.9,membership,False,2020" in (folder / "a.csv").read_text()
    assert "Voss,Ilka Voss" in (folder / "merges.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "a.png"], ".graphml"),
        (["--out", "terms.csv", "--thesaurus", "terms.csv"], "also an input"),
        (["--out", "a.html", "--merges", "news.jsonl"], "also an input"),
        (["--out", "a.csv", "--merges", "a.nodes.csv"], "another output"),
        (["--out", "a.html", "--thesaurus", "gone.csv"], "gone.csv"),
        (["--out", "a.html", "--slice", "week"], "month"),
        (["--out", "a.html", "--co-occurrence", "0"], "paragraph"),
        (["--out", "a.html", "--relations", "lead"], "leads"),
    ],
)
def test_a_mistake_gets_one_message_and_changes_no_file(folder, arguments, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = network("news.jsonl", *arguments)
    assert result.exit_code == 1
    assert message in result.stderr.splitlines()[-1]
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_an_unreadable_file_is_named_and_the_rest_are_woven(folder):
    (folder / "bad.pdf").write_text("not one")
    result = network("bad.pdf", "news.jsonl", "--out", "a.gexf")
    assert (result.exit_code, "bad.pdf" in result.stderr) == (1, True)
    assert len(networkx.read_gexf(folder / "a.gexf")) == 8


def test_raw_text_gives_the_network_of_its_extraction(folder, sample_run):
    texts = [document.text.replace('"', "") for document in relweave.read(SAMPLE / "train.jsonl")]
    (folder / "raw.csv").write_text(f'When;Story\n3.4.2020;"{texts[0]}"\n3.5.2020;"{texts[1]}"')
    options = ("raw.csv", "--model", sample_run.folder, "--text-column", "story")
    options += ("--date-column", "when", "--date-order", "dmy")
    CliRunner().invoke(app, ["extract", *map(str, options), "--out", "saved.jsonl"])
    network(*options, "--slice", "month", "--out", "direct.xml")
    network("saved.jsonl", "--slice", "month", "--out", "rebuilt.xml")
    direct = (folder / "direct.xml").read_text("utf-8")
    assert direct == (folder / "rebuilt.xml").read_text("utf-8")
    assert 'id="2020-05"' in direct
    assert "<link " in direct
    mistaken = network(*options, "--classes", "agnet", "--out", "a.html")
    assert mistaken.stderr.startswith("Error: --classes=agnet")


def test_a_term_that_the_model_missed_takes_part_in_relations(sample_run):
    model = relweave.load(sample_run.folder)
    whole = model(relweave.read(SAMPLE / "train.jsonl")[0].text)
    edge = next(e for e in relweave.weave([whole]).edges if e.target.named and e.target.count == 1)
    missed = edge.target.mentions[0]
    mentions = [mention for mention in whole.mentions if mention.start != missed.start]
    partial = model(relweave.Document(whole.text, mentions=mentions), given_mentions=True)
    thesaurus = Thesaurus([Entry(missed.text, "Found", edge.target.cls)])
    tie = (edge.source.id, edge.relation, "Found")
    assert tie not in ties(relweave.weave([partial], thesaurus=thesaurus))
    assert tie in ties(relweave.weave([partial], thesaurus=thesaurus, model=model))
