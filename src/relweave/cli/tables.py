"""Scores as tables for the terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from relweave.scoring.counts import Metrics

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
        if name == "unrepresentable":
            continue
        add(name.replace("_", " "), scores, "bold")
        if name in ("entity", "relation"):
            add("  (macro average)", {rate: scores[f"macro_{rate}"] for rate in _RATES})
            for label, rates in scores["labels"].items():
                add(f"  {label}", rates)
    Console().print(table)
