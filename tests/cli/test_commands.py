import json
import os
import re
import socket
import subprocess
import sys
from xml.etree import ElementTree

import conllu
import numpy as np
import pytest
from nltk.tree import Tree
from typer.testing import CliRunner

import relweave
from relweave.cli.app import app
from tests.support import SAMPLE, run_command


def invoke(*arguments, **options):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False, **options)


def test_help_and_reading_import_no_torch():
    program = (
        "import sys, relweave.cli.app, typer.testing as t;"
        "assert 'extract' in t.CliRunner().invoke(relweave.cli.app.app, ['--help']).stdout;"
        f"relweave.read({str(SAMPLE / 'dev.jsonl')!r}); sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_extract_reads_files_folders_and_standard_input(sample_run, tmp_path):
    text = relweave.read(SAMPLE / "train.jsonl")[0].text.replace(". ", ".\r\n")
    (tmp_path / "news").mkdir()
    (tmp_path / "news/a.txt").write_bytes(text.encode())
    (tmp_path / "news/empty.txt").touch()
    inputs = (tmp_path / "news", "-", SAMPLE / "test.jsonl", "--model", sample_run.folder)
    result = invoke("extract", *inputs, input="It rained.")
    first, empty, piped, *rest = map(json.loads, result.stdout.splitlines())
    assert (first["id"], first["text"], piped["text"], len(rest)) == (
        "a.txt",
        text,
        "It rained.",
        5,
    )
    assert first["relations"]
    assert empty == {"id": "empty.txt", "text": "", "mentions": [], "relations": []}
    assert "8 documents" in result.stderr
    saved = invoke("extract", *inputs, "--out", tmp_path / "new/out.jsonl", input="It rained.")
    assert (saved.stdout, (tmp_path / "new/out.jsonl").read_text("utf-8")) == ("", result.stdout)


@pytest.mark.parametrize("data", [SAMPLE / "test.jsonl", "sample"])
def test_evaluate_gives_the_runs_scores(sample_run, data):
    arguments = ("evaluate", data, "--model", sample_run.folder / "model")
    assert json.loads(invoke(*arguments, "--json").stdout) == sample_run.metrics["test"]
    assert f"{sample_run.metrics['test']['entity']['f1']:.1f}" in invoke(*arguments).stdout


def test_parse_writes_conllu_that_others_read_and_keeps_given_tokens(tmp_path):
    text = "Ilka (the mayor) left\nTarsk. Bram stayed."
    invoke("parse", "-", "--out", tmp_path / "a.conllu", input=text)
    written = (tmp_path / "a.conllu").read_text()
    first, _ = conllu.parse(written)
    assert [token["form"] for token in first if token["head"] == 0] == ["left"]
    tree = Tree.fromstring(first.metadata["constituency"])
    assert [tag for _, tag in tree.pos()] == [token["xpos"] for token in first]
    assert tree.leaves()[:2] == ["Ilka", "-LRB-"]
    scores = json.loads(invoke("evaluate", tmp_path / "a.conllu", "--json").stdout)
    assert scores["bracket"]["f1"] == scores["labelled_attachment"]["accuracy"] == 100

    rows = [f"{n}\t{word}" + "\t_" * 8 for n, word in enumerate(["New York", "won.", "Yes"], 1)]
    (again,) = conllu.parse(invoke("parse", "-", input="\n".join(["# sent_id = s7", *rows])).stdout)
    assert [token["form"] for token in again] == ["New York", "won.", "Yes"]
    assert again.metadata["sent_id"] == "s7"


@pytest.mark.parametrize(
    "text", ["<e1>Ilka</e1> paid $5 or $6 to <e2>R&D</e2>.", "Ilka paid $5 or $6 to R&D."]
)
def test_draw_pictures_three_graphs_with_text_as_text(tmp_path, text):
    assert invoke("draw", text, "--out", tmp_path / "pair.svg").exit_code == 0
    texts = [node.text for node in ElementTree.parse(tmp_path / "pair.svg").findall(".//{*}text")]
    assert {"Sequence", "Constituency tree", "Dependency tree", "VP", "$"} < set(texts)
    assert texts.count("Ilka") == 3


def test_no_arrow_that_is_drawn_crosses_a_box(tmp_path):
    text = "<e1>Ilka</e1> told us on Monday, after a long talk with her staff, of <e2>Tarsk</e2>"
    assert invoke("draw", text, "--out", tmp_path / "pair.svg").exit_code == 0
    boxes, arrows = [], []
    for path in ElementTree.parse(tmp_path / "pair.svg").findall(".//{*}path"):
        points = np.array(re.findall(r"-?[\d.]+", path.get("d")), float).reshape(-1, 2)
        if "stroke: #808080" in path.get("style"):
            boxes.append((points.min(0) + 2, points.max(0) - 2))
        elif "fill: none; stroke: #696969" in path.get("style"):
            arrows.append(np.linspace(points[0], points[-1], 200))
    assert len(boxes) > len(arrows) > 40
    passed = np.concatenate(arrows)
    assert not any(((low < passed) & (passed < high)).all(1).any() for low, high in boxes)


def test_draw_finds_a_pair_with_a_model(sample_run, tmp_path):
    text = relweave.read(SAMPLE / "train.jsonl")[0].text
    options = ("--model", sample_run.folder, "--pruning", "h1,h2,h3,h4")
    assert invoke("draw", text, "--out", tmp_path / "pair.png", *options).exit_code == 0
    assert (tmp_path / "pair.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("extract absent.txt --model {model}", "absent.txt: no such file"),
        ("extract a.txt --model absent", "no model folder absent"),
        ("extract a.txt --model {model} --out a.txt", "also an input"),
        ("extract bad.jsonl --model {model} --out out.jsonl", "bad.jsonl: line 2"),
        ("extract a.txt --model {model} --given-mentions", "no mentions"),
        ("extract a.txt --model {model} --device abacus", "device 'abacus'"),
        ("evaluate a.txt --model {model}", "no mentions"),
        ("parse a.txt --model {model}", "not 'parser'"),
        ("draw Rain --out a.png", "No pair was found"),
        ("draw Rain --out a.doc", ".png, .svg, .pdf"),
    ],
)
def test_a_mistake_gets_one_message_and_writes_nothing(
    sample_run, tmp_path, monkeypatch, arguments, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("Ilka left.")
    (tmp_path / "bad.jsonl").write_text('{"text": "a"}\n{"text"}')
    result = invoke(*arguments.format(model=sample_run.folder).split())
    (message,) = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in message
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "bad.jsonl"]


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("trainer.epochs=3", "trainer.epochs"),
        ("+trainer.max_steps=3", "trainer.max_steps is not a setting with trainer=auto"),
        ("+epochs=3", "epochs is not a setting. There are: attributes, classifier"),
        ("~seed", "seed is needed"),
        ("experiment=parser encoder=bilstm", "encoder.adapter_rank is not a setting"),
        ("graphs=[seq,dep]", "seq_dep"),
        ("gnn=mlp", "sage"),
        ("data.name=imdb", "conll04"),
    ],
)
def test_a_wrong_key_or_value_for_training_is_named(tmp_path, override, cause):
    result = run_command("train", *override.split(), cwd=tmp_path)
    assert result.returncode == 1
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
    assert not list(tmp_path.iterdir())


def test_a_grid_writes_one_folder_with_a_run_for_each_job(tmp_path):
    settings = ("classifier=svm,maxent", "task=relations", "graphs=none")
    run_command("train", "-m", *settings, cwd=tmp_path, check=True)
    (sweep,) = (tmp_path / "runs").iterdir()
    assert sorted(path.parent.name for path in sweep.rglob("metrics.json")) == [
        f"classifier-{kind}+graphs-none+task-relations" for kind in ("maxent", "svm")
    ]


def test_an_unreachable_hub_gets_one_message(tmp_path):
    with socket.socket() as deaf:  # Bound, but not listening.
        deaf.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}", "HF_HOME": str(tmp_path)}
        result = run_command("train", "graphs=none", cwd=tmp_path, env=os.environ | hub)
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("Error: Could not load the encoder")
    assert "Traceback" not in result.stderr


def test_no_library_adds_warnings_to_a_commands_output():
    result = run_command("extract", "-", input="Ilka Voss leads Norvane.", check=True)
    assert "Norvane" in result.stdout
    assert len(result.stderr.splitlines()) == 1, result.stderr
