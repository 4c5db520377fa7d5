"""relweave's command line, from a notebook."""

import os
import shlex
import subprocess
import sys


def relweave(arguments: str) -> str:
    """What `relweave ARGUMENTS` prints in a terminal, less its log. A failure stops the cell."""
    command = [sys.executable, "-m", "relweave", *shlex.split(arguments)]
    plain = os.environ | {"TERM": "dumb"}  # Jupyter asks programs for colour codes.
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=plain)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout
