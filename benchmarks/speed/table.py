"""What a part finds, and the report that shows it."""

from dataclasses import dataclass, field
from typing import Any

_HEADINGS = (
    *("Work", "Against", "relweave", "Peer", "Ratio", "Both at fp32"),
    *("Target", "Met", "Accuracy: relweave; peer"),
)


@dataclass
class Row:
    """A row without a target is there to explain the others."""

    work: str
    against: str = ""
    ours: str = ""
    theirs: str = ""
    ratio: str = ""
    fp32: str = ""
    target: str = ""
    met: bool | None = None
    accuracy: str = ""


@dataclass
class Result:
    rows: list[Row]
    note: str = ""
    measured: Any = None
    reused: list[str] = field(default_factory=list)
    seconds: float = 0


def faster(work, against, ours, theirs, *, show, target=None, fp32=None, accuracy=""):
    """A row from both sides' seconds for the same work. `fp32` is the ratio at that precision."""
    return Row(
        *(work, against, show(ours), show(theirs)),
        ratio=times(theirs / ours),
        fp32="" if fp32 is None else times(fp32),
        target="" if target is None else f"{target}x",
        met=None if target is None else theirs / ours >= target,
        accuracy=accuracy,
    )


def times(ratio):
    return f"{ratio:.2f}x" if ratio < 10 else f"{ratio:.1f}x"


def in_seconds(seconds):
    return f"{seconds:.2f} s" if seconds < 10 else f"{seconds:.1f} s"


def in_milliseconds(seconds):
    return f"{1000 * seconds:.2f} ms"


def as_speed(words):
    return lambda seconds: f"{words / seconds:,.0f} words/s"


def f1_text(scores):
    return " / ".join(f"{score:.1f}" for score in scores)


def report(results, machine, *, quick):
    """Markdown: the hardware, one table, and each part's note."""
    lines = ["**A quick check of the harness. These figures are no measurement.**", ""] * quick
    lines += [
        f"{machine['cpu']}, {machine['cores']} cores, {machine['threads']} torch threads, "
        f"{'native' if machine['bf16'] else 'no native'} bf16, "
        f"{'with' if machine['int8'] else 'no'} int8 prediction; Python {machine['python']}, "
        f"torch {machine['torch']}; {machine['date']}. Two F1 scores are entity / strict relation.",
        "",
        _line(_HEADINGS),
        _line(["---"] * len(_HEADINGS)),
    ]
    for result in results.values():
        for row in result.rows:
            theirs = row.theirs + " (reused)" * bool(result.reused and row.theirs)
            met = {True: "yes", False: "**no**", None: ""}[row.met]
            cells = (row.work, row.against, row.ours, theirs, row.ratio, row.fp32, row.target)
            lines.append(_line((*cells, met, row.accuracy)))
    lines.append("")
    for name, result in results.items():
        reused = " The peer's figures are reused from an earlier run." * bool(result.reused)
        lines.append(f"- `{name}` ({result.seconds:.0f} s): {result.note}{reused}")
    return "\n".join(lines) + "\n"


def _line(cells):
    return f"| {' | '.join(cells)} |"
