"""The notebooks run from top to bottom, on a copy, so that their files stay out of the checkout."""

import json
import re
import shutil

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support import CHECKOUT

NOTEBOOKS = sorted((CHECKOUT / "notebooks").glob("*.ipynb"))


def shown(notebook):
    """The kinds of result that each code cell has: text, HTML, a picture."""
    return [
        {kind for output in cell.outputs for kind in output.get("data", [output.get("name")])}
        - {"stderr", "text/plain", "application/vnd.jupyter.widget-view+json"}
        for cell in notebook.cells
        if cell.cell_type == "code"
    ]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_it_runs_and_shows_the_kinds_of_result_that_were_saved(path, tmp_path, monkeypatch):
    for folder in ("notebooks", "examples"):
        shutil.copytree(CHECKOUT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("runs"))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    notebook = nbformat.read(path, as_version=4)
    saved = shown(notebook)
    NotebookClient(notebook, timeout=600).execute(cwd=tmp_path / "notebooks")
    assert shown(notebook) == saved


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_its_saved_results_hold_no_warning_and_no_absolute_path(path):
    for cell in nbformat.read(path, as_version=4).cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop("image/png", None)
            assert output.get("name") != "stderr"
            assert not re.search(r"""[\s"'=]/\w+/""", json.dumps(output))
