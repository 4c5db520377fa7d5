"""How every command talks: results on standard output, the rest on standard error."""

import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from relweave.errors import RelweaveError
from relweave.files import needing_room


@contextmanager
def reporting() -> Iterator[None]:
    """Show relweave's log, and turn a user's mistake into one message and exit status 1."""
    log, handler = logging.getLogger("relweave"), logging.StreamHandler(sys.stderr)
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    # The hub's client narrates its retries and suggests tokens; a real failure raises.
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with needing_room("the output"):
            yield
            sys.stdout.flush()
    except BrokenPipeError:  # As after `| head`.
        _settle_output()
        raise SystemExit(1) from None
    except (RelweaveError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        _settle_output()
        raise SystemExit(1) from None
    finally:
        log.removeHandler(handler)


@contextmanager
def starting() -> Iterator[None]:
    """For imports and models, which stay: looking for garbage among them only takes time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
        if "triton" in sys.modules:  # It comes with torch for CUDA, and calls what stays a leak.
            atexit.register(gc.unfreeze)


def _settle_output() -> None:
    """If standard output takes no more, Python must not complain of it again on its way out."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
