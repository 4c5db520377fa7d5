"""The files of a run folder, for the run that writes them and the comparison that reads them."""

from pathlib import Path

CONFIG, RECORD = "config.yaml", "run.json"
METRICS = "metrics.json"
"""Written last, so that it marks a finished run."""


def split_file(folder: Path, split: str, name: str) -> Path:
    """Where the `gold` or the `predictions` of dev or test are."""
    return folder / f"{'dev_' * (split == 'dev')}{name}.jsonl"
