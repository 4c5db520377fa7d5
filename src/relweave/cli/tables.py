"""Scores as tables for the terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from relweave.scoring.counts import Metrics
from relweave.scoring.extraction import NOTHING

_RATES = ("precision", "recall", "f1")


def print_scores(metrics: Metrics, title: str) -> None:
    parsing = any("accuracy" in scores for scores in metrics.values())
    table = Table(box=box.SIMPLE_HEAD)
    table.add_column(Text(title))
    for heading in (*(["accuracy"] if parsing else []), "precision", "recall", "F1", "gold"):
        table.add_column(heading, justify="right")

    def add(name: str, scores: Metrics, style: str = "") -> None:
        keys = (*(["accuracy"] if parsing else []), *_RATES)
        cells = [f"{scores[key]:.1f}" if key in scores else "" for key in keys]
        table.add_row(Text(name), *cells, str(scores.get("gold", "")), style=style)

    for name, scores in metrics.items():
        if name in ("unrepresentable", "classification"):
            continue
        add(
            "entity (classification)" if name == "entity" else name.replace("_", " "),
            scores,
            "bold",
        )
        if name in ("entity", "relation"):
            add("  (macro average)", {rate: scores[f"macro_{rate}"] for rate in _RATES})
            for label, rates in scores["labels"].items():
                add(f"  {label}", rates)
    Console().print(table)
    if "classification" in metrics:
        _print_confusion(metrics["classification"]["confusion"])


def _print_confusion(matrix: dict[str, dict[str, int]]) -> None:
    """Columns are numbered as the rows are, so that many classes fit on a line."""
    labels = [*sorted({*matrix, *(c for row in matrix.values() for c in row)} - {NOTHING}), NOTHING]
    table = Table("gold \\ predicted", box=box.SIMPLE_HEAD, padding=(0, 1, 0, 0))
    for number in range(1, len(labels) + 1):
        table.add_column(str(number), justify="right")
    for number, label in enumerate(labels, 1):
        cells = (str(matrix.get(label, {}).get(column, ".")) for column in labels)
        table.add_row(Text(f"{number} {label}"), *cells)
    Console().print(table)
