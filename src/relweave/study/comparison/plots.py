"""A comparison as pictures."""

from pathlib import Path
from statistics import fmean
from textwrap import fill

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from relweave.files import replacing
from relweave.study.comparison.measures import Measure
from relweave.study.comparison.results import Comparison
from relweave.study.tables import one_line

_LINE_LENGTH = 45


def write_plots(comparison: Comparison, folder: Path) -> list[str]:
    """The names of the tables that have got a picture."""
    with matplotlib.rc_context({"text.parse_math": False, "text.usetex": False}):
        figures = {name: _breakdown(comparison, name) for name in comparison.breakdowns}
        figures["scores"] = _scores(comparison)
        for name, figure in figures.items():
            with replacing(folder / f"{name}.png") as draft:
                figure.savefig(draft, dpi=150)
    return list(figures)


def _scores(comparison: Comparison) -> Figure:
    """Each seed's score with the mean; beside them, each difference with its interval."""
    figure = _figure(comparison, width=7 if comparison.differences else 4, margin=1.1)
    panels = figure.subplots(1, 1 + bool(comparison.differences), sharey=True, squeeze=False)[0]
    for row, group in enumerate(comparison.groups):
        scores = comparison.scores(group)
        panels[0].plot(scores, [row] * len(scores), "o", color="C0", alpha=0.5, markersize=5)
        panels[0].plot(fmean(scores), row, "|", color="black", markersize=14)
        if each := comparison.differences.get(group):
            panels[1].plot([each.low, each.high], [row, row], color="C0")
            face = "C0" if each.significant else "white"
            panels[1].plot(each.points, row, "o", color="C0", markerfacecolor=face)
        elif comparison.differences:
            panels[1].annotate(" baseline", (0, row), va="center", color="grey", size="small")
    panels[0].set_xlabel(f"{comparison.split} {comparison.measure}\n(each seed, and the mean)")
    if comparison.differences:
        panels[1].axvline(0, color="grey", linewidth=1)
        panels[1].set_xlabel("difference, with 95% interval\n(filled: Holm p < 0.05)")
    for axes in panels:
        axes.grid(alpha=0.3)
    _name_rows(panels[0], comparison)
    return figure


def _breakdown(comparison: Comparison, name: str) -> Figure:
    """A heat map, which unlike lines or bars can still be read with dozens of groups."""
    breakdown = comparison.breakdowns[name]
    means = np.array([[each.mean for each in f1.values()] for f1 in breakdown.f1.values()])
    parts = [f"{one_line(part)[:_LINE_LENGTH]} ({n:,})" for part, n in breakdown.gold.items()]
    margin = 1.1 + 0.055 * max(map(len, parts))
    figure = _figure(comparison, width=max(0.55 * len(parts), 4), margin=margin)
    axes = figure.subplots()
    axes.imshow(means, cmap="Blues", vmin=0, vmax=100, aspect="auto")
    for (row, column), mean in np.ndenumerate(means):
        colour = "white" if mean > 60 else "black"
        axes.text(column, row, f"{mean:.1f}", ha="center", va="center", c=colour, in_layout=False)
    axes.set_xticks(range(len(parts)), parts, rotation=45, ha="right", rotation_mode="anchor")
    by = "words between the arguments" if name == "distance" else name
    axes.set_xlabel(f"{by} (gold items)")
    axes.set_title(f"{comparison.split} {Measure(comparison.measure.score, 'f1')}")
    _name_rows(axes, comparison)
    return figure


def _names(comparison: Comparison) -> list[str]:
    return [fill(one_line(group.label), _LINE_LENGTH) for group in comparison.groups]


def _figure(comparison: Comparison, *, width: float, margin: float) -> Figure:
    """With a row for each group, and `width` inches beside their names."""
    names = [name.splitlines() for name in _names(comparison)]
    longest = max(len(line) for lines in names for line in lines)
    height = margin + len(names) * (0.15 + 0.17 * max(map(len, names)))
    return Figure(figsize=(width + 0.5 + 0.085 * longest, height), layout="constrained")


def _name_rows(axes: Axes, comparison: Comparison) -> None:
    axes.set_yticks(range(len(comparison.groups)), _names(comparison))
    axes.set_ylim(len(comparison.groups) - 0.5, -0.5)
