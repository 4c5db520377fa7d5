import os
import shutil
import subprocess
import sys

import pytest

from tests.support import CHECKOUT, SMALL


def run(*command, **options):
    return subprocess.run(
        [*map(str, command)], check=True, capture_output=True, text=True, **options
    )


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_elsewhere_it_trains_and_extracts(tmp_path, source):
    if source == "wheel":  # `build` makes it from the source distribution.
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, CHECKOUT)
        (package,) = tmp_path.glob("*.whl")
    elif shutil.which("git") and (CHECKOUT / ".git").exists():
        package = f"git+{CHECKOUT.as_uri()}"
    else:
        pytest.skip("needs a git checkout")
    site = tmp_path / "site"
    options = ("--no-deps", "--no-index", "--no-build-isolation", "--target", site)
    run(sys.executable, "-m", "pip", "install", *options, package)

    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    conf = run(
        sys.executable, "-c", "from relweave.cli.settings import CONF; print(CONF)", **elsewhere
    )
    assert conf.stdout.strip() == str(site / "relweave/conf")
    settings = ("encoder=embedding", "trainer.max_epochs=3", *SMALL)
    run(site / "bin/relweave", "train", "out=run", *settings, **elsewhere)
    text = (site / "relweave/corpora/sample/train.jsonl").read_text("utf-8")
    found = run(site / "bin/relweave", "extract", "-", "--model", "run", input=text, **elsewhere)
    assert '"score"' in found.stdout
