"""The README's commands work as they are written, and the manual points at things that exist."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import nbformat
import pytest

import relweave
from relweave.training.config import check
from tests.support import CHECKOUT, compose

README = (CHECKOUT / "README.md").read_text("utf-8")
PAGES = [
    CHECKOUT / "README.md",
    *sorted(CHECKOUT.glob("docs/*.md")),
    *sorted(CHECKOUT.glob("src/**/README.md")),
    *sorted(CHECKOUT.glob("notebooks/*.ipynb")),
]
# Training takes minutes as it is written. Its settings are checked so, and it is run with these.
SHORTER = ["data=sample", "trainer.max_epochs=1"]
# These make the environment that the tests run in, and run the tests.
SET_UP = re.compile(r"-m venv|pip install|-m pytest")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", README, re.MULTILINE | re.DOTALL)


def commands(block):
    """Each line's command, and for `make` those of its recipe."""
    for line in block.splitlines():
        words = shlex.split(line, comments=True)
        if words[0] == "make":
            recipe = [*words, "--dry-run", "--no-print-directory", "--old-file=.venv/.installed"]
            yield from commands(subprocess.check_output(recipe, cwd=CHECKOUT, text=True))
        elif not SET_UP.search(line):
            yield words


def prose(page):
    if page.suffix == ".md":
        return page.read_text("utf-8")
    cells = nbformat.read(page, as_version=4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("block", blocks("sh"), ids=lambda block: block.split()[0])
def test_the_readmes_commands_write_what_they_name(block, tmp_path):
    if block.startswith("make") and not shutil.which("make"):
        pytest.skip("needs make")
    shutil.copytree(CHECKOUT / "examples", tmp_path / "examples")
    shutil.copy(CHECKOUT / "train.py", tmp_path)
    written = []
    for program, *arguments in commands(block):
        if arguments[0] in ("train", "train.py"):
            check(compose(*arguments[1:]))
            arguments += SHORTER
        command = [Path(sys.executable).with_name(Path(program).name), *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        written += re.findall(r"out[= ](\S+)", " ".join(arguments))
    assert {Path(name).suffix for name in written} >= {"", ".html"}
    for path in (tmp_path / name for name in written):
        if path.suffix:
            assert "Marta Ilvane" in path.read_text("utf-8")
        else:
            assert relweave.load(path).task == "joint"


def test_the_readmes_python_prints_what_its_comments_say(capsys):
    (block,) = blocks("python")
    exec(block, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", block)


def test_the_extras_that_the_manual_installs_exist():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    named = re.findall(r'["`]\.\[([\w,]+)\]', "".join(map(prose, PAGES)))
    assert {*",".join(named).split(",")} <= project["optional-dependencies"].keys()


def test_links_lead_to_a_file_and_its_heading():
    broken = []
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
            name, _, anchor = target.partition("#")
            file = page.parent / name if name else page
            if not file.exists() or (anchor and anchor not in anchors(file)):
                broken.append(f"{page.name}: {target}")
    assert not broken


def test_the_papers_page_names_files_that_exist():
    named = re.findall(r"`([\w/]+\.(?:py|yaml))`", prose(CHECKOUT / "docs/papers.md"))
    assert {name for name in named if (CHECKOUT / "src/relweave" / name).is_file()} == {*named}
    assert named
