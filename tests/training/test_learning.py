"""Short runs on real corpora. An untrained model scores under 10 on each of them."""

import pytest

from relweave.nn.gnn import LAYERS
from tests.support import SMALL, run_training

pytestmark = pytest.mark.usefixtures("public_data")
GRAPHS = ["seq", "syn", "dep", "seq_syn", "seq_dep", "syn_dep", "none"]
SHORT = (*SMALL, "score_test=false", "trainer.batch_size=16")


@pytest.mark.parametrize(
    "choice", [*(f"gnn={layer}" for layer in LAYERS), *(f"graphs={name}" for name in GRAPHS)]
)
def test_each_layer_and_each_choice_of_graphs_learns_conll04(tmp_path, choice):
    settings = ("data=conll04", "task=relations", "encoder=embedding", "trainer.max_epochs=3")
    run = run_training(tmp_path / "run", *settings, *SHORT, choice)
    assert run.metrics["dev"]["relation"]["f1"] > (35 if choice == "graphs=none" else 50)


def test_a_bilstm_learns_conll04_jointly(tmp_path):
    run = run_training(
        tmp_path / "run", "data=conll04", "encoder=bilstm", *SHORT, "trainer.max_epochs=6"
    )
    assert run.metrics["dev"]["entity"]["f1"] > 60
    assert run.metrics["dev"]["relation"]["f1"] > 25


@pytest.mark.parametrize(
    ("file", "task"),
    [
        ("semeval/TEST_FILE_FULL.TXT", "relations"),
        ("conll04/conll04.json", "joint"),
        ("scierc/test.json", "joint"),
    ],
)
def test_files_of_each_format_train_for_their_own_task(tmp_path, public_data, file, task):
    settings = ("encoder=bilstm", "graphs=none", "trainer.max_epochs=3")
    run = run_training(
        tmp_path / "run", "data=files", f"data.train={public_data / file}", *settings, *SHORT
    )
    assert f"task: {task}" in (run.folder / "config.yaml").read_text()
    assert run.metrics["dev"]["entity" if task == "joint" else "relation"]["f1"] > 10
