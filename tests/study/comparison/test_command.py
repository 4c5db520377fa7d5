import csv
import os

import numpy as np
import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from relweave.cli.app import app
from relweave.study.tables import blocks, latex, markdown
from tests.study.comparison.folders import corpus, write_run
from tests.support import run_command, run_training

ODD = r"=[/b] $\nope{$ _a_|<i>&amp; 5% #*x*"


def compare(*arguments):
    return CliRunner().invoke(app, ["compare", *map(str, arguments)], catch_exceptions=False)


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_the_report_has_the_figures_and_needs_no_torch(tmp_path):
    gold, out, f1 = corpus(labels=[ODD, "leads"]), tmp_path / "report", {}
    for kind, accuracy in (("gcn", 0.3), (ODD, 0.9)):
        for seed in (1, 2, 3):
            folder = tmp_path / f"{accuracy}-{seed}"
            metrics = write_run(folder, seed, accuracy, gold, gnn={"kind": kind})
            f1.setdefault(kind, []).append(metrics["test"]["relation"]["f1"])
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1", "COLUMNS": "200"}
    result = run_command("compare", tmp_path, "--out", out, env=environment)
    assert result.returncode == 0, result.stderr[-2000:]
    assert "torch" not in {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert f"gnn={ODD}" in result.stdout

    first, second = rows(out / "scores.csv")
    mean, deviation = np.mean(f1[ODD]), np.std(f1[ODD], ddof=1)
    expected = {
        "relation.f1": mean,
        "relation.f1.deviation": deviation,
        "difference": mean - np.mean(f1["gcn"]),
        "training.seconds": 20,
        "training.parameters": 1234,
    }
    assert {key: float(second[key]) for key in expected} == pytest.approx(expected)
    assert (second["baseline"], first["baseline"]) == ("gnn=gcn", "")
    assert float(second["holm"]) < 0.05
    assert f"{mean:.1f} ± {deviation:.1f}" in (out / "comparison.md").read_text(encoding="utf-8")
    assert rf"{mean:.1f} $\pm$ {deviation:.1f}" in (out / "scores.tex").read_text(encoding="utf-8")
    assert rows(out / "label.csv")[0]["label"] == rows(out / "runs.csv")[-1]["gnn"] == f"'{ODD}"
    assert {path.stem for path in out.glob("*.png")} == {"scores", "label", "distance"}


def test_trained_runs_can_be_compared(tmp_path):
    quick = ("encoder=embedding", "syntax=none", "graphs=seq", "task=relations")
    runs = [run_training(tmp_path / k, f"classifier={k}", *quick) for k in ("maxent", "svm")]
    for split in ("test", "dev"):
        lines = compare(tmp_path, "--split", split).stdout.splitlines()
        for run in runs:
            line = next(line for line in lines if f"classifier={run.folder.name} " in line)
            assert line.split()[2] == f"{run.metrics[split]['relation']['f1']:.1f}"


def test_a_mistake_gets_one_message(tmp_path):
    write_run(tmp_path / "parser", task="syntax")
    (tmp_path / "empty").mkdir()
    for arguments, message in (
        ([tmp_path / "absent"], "not a folder"),
        ([tmp_path / "empty"], "no finished run"),
        ([tmp_path / "parser"], "task=syntax"),
        ([tmp_path, "--out", tmp_path / "parser/run.json"], "is a file"),
    ):
        result = compare(*arguments)
        assert (result.exit_code, result.stdout) == (1, "")
        assert message in result.stderr


def test_a_cell_stays_text():
    tokens = MarkdownIt().enable("table").parse(markdown([["a_b", "< 1"], [ODD, "x\ny"]]))
    cells = [[(c.type, c.content) for c in each.children] for each in tokens if each.children]
    assert cells == [[("text", text)] for text in ("a_b", "< 1", ODD, "x y")]
    table = latex([["", "a"], ["[x]_$%&", "-1 \\"]], "#")
    assert r"{[}x{]}\_\$\%\& & $-$1 \textbackslash{} \\" in table
    assert r"\caption{\#}" in table


def test_a_wide_table_is_split_and_loses_nothing():
    parts = list(blocks([["", "aaaa", "bbbb", "c" * 30], ["row", "1", "2", "3"]], 20))
    assert [part[1] for part in parts] == [["row", "1", "2"], ["row", "3"]]
