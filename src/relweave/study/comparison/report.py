"""A comparison as tables to read, and as records for other programs."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from relweave.files import writing
from relweave.study.comparison.groups import Group
from relweave.study.comparison.measures import Measure
from relweave.study.comparison.results import Comparison, Spread, spread
from relweave.study.comparison.runs import Run
from relweave.study.tables import Grid, blocks, comma_separated, latex, markdown, markdown_text

REPORT = "comparison.md"
# Each cost's place in metrics.json, its heading and its decimals.
_COSTS = {
    ("training", "parameters"): ("parameters", 0),
    ("training", "seconds"): ("training s", 1),
    ("training", "words_per_second"): ("training words/s", 0),
    ("prediction", "words_per_second"): ("prediction words/s", 0),
}
_PAGE_WIDTH = 100  # Characters of small type across a page.


class Table(NamedTuple):
    title: str
    caption: str
    grid: Grid


def tables(comparison: Comparison) -> dict[str, Table]:
    found = {"scores": _scores(comparison)}
    if comparison.differences:
        found["significance"] = _significance(comparison)
    found["cost"] = _cost(comparison)
    return found | {name: _breakdown(comparison, name) for name in comparison.breakdowns}


def write_report(comparison: Comparison, folder: Path) -> None:
    from relweave.study.comparison.plots import write_plots  # matplotlib is slow to import.

    texts, sections = {}, ["# Comparison\n"]
    replaces = (folder / REPORT).is_file()
    pictures = write_plots(comparison, folder)
    for name, (title, caption, grid) in tables(comparison).items():
        picture = f"\n![{title}]({name}.png)\n" if name in pictures else ""
        sections.append(f"## {title}\n\n{markdown_text(caption)}\n\n{markdown(grid)}{picture}")
        texts[f"{name}.tex"] = "\n".join(latex(part, caption) for part in blocks(grid, _PAGE_WIDTH))
    texts["scores.csv"] = comma_separated(_group_records(comparison))
    texts["runs.csv"] = comma_separated(_run_records(comparison))
    for name in comparison.breakdowns:
        texts[f"{name}.csv"] = comma_separated(_part_records(comparison, name))
    for name, text in (texts | {REPORT: "\n".join(sections)}).items():
        with writing(folder / name) as stream:
            stream.write(text)
    # What an earlier comparison wrote, and this one has not, would pass for part of it.
    for name in ("significance.tex", "distance.tex", "distance.csv", "distance.png"):
        if replaces and name not in texts and Path(name).stem not in pictures:
            (folder / name).unlink(missing_ok=True)


def _measures(comparison: Comparison) -> list[Measure]:
    """The one that is tested, and then the usual ones that any run has."""
    usual = [Measure(comparison.measure.score, rate) for rate in ("precision", "recall", "f1")]
    wanted = [comparison.measure, *usual, Measure("relation", "f1"), Measure("entity", "f1")]
    return [
        measure
        for measure in dict.fromkeys(wanted)
        if any(comparison.scores(group, measure) for group in comparison.groups)
    ]


def _scores(comparison: Comparison) -> Table:
    measures, own = _measures(comparison), f"{comparison.measure.score} ".replace("_", " ")
    grid = [["", "seeds", *(str(measure).removeprefix(own) for measure in measures)]]
    for group in comparison.groups:
        cells = (_text(spread(comparison.scores(group, measure))) for measure in measures)
        grid.append([group.label, str(len(group.runs)), *cells])
    split = "cross-validated" if comparison.groups[0].runs[0].config.get("folds") else None
    caption = (
        f"{own.capitalize()}scores on {comparison.documents:,} {split or comparison.split} "
        "documents: mean ± sample deviation over seeds."
    )
    return Table("Scores", caption, grid)


def _significance(comparison: Comparison) -> Table:
    baselines = list(dict.fromkeys(comparison.against.values()))
    several = len(baselines) > 1
    grid = [["", *["against"] * several, "difference", "95% interval", "p", "Holm p"]]
    for group, each in comparison.differences.items():
        base = comparison.against[group]
        other = " ".join(f"{k}={v}" for k, v in base.terms.items() if group.terms.get(k) != v)
        interval = f"{each.low:+.1f} to {each.high:+.1f}"
        ps = (_probability(each.p), "* " * each.significant + _probability(each.holm))
        grid.append([group.label, *[other] * several, f"{each.points:+.1f}", interval, *ps])
    count = len(comparison.differences)
    baseline = "the baseline with the same other settings" if several else baselines[0].label
    caption = (
        f"Difference in {comparison.split} {comparison.measure} from {baseline}, by a paired "
        "bootstrap over documents, with the variation over seeds. * marks p < 0.05 after Holm's "
        f"correction for {count} comparison{'s' * (count > 1)}; the intervals are not corrected."
    )
    if any(len(g.runs) == len(base.runs) == 1 for g, base in comparison.against.items()):
        caption += " With one seed on each side, a difference may still be the luck of the seed."
    elif any(len(g.runs) < 3 for pair in comparison.against.items() for g in pair):
        caption += " With fewer than three seeds on a side, p may be too small."
    return Table("Significance", caption, grid)


def _cost(comparison: Comparison) -> Table:
    grid = [["", *(heading for heading, _ in _COSTS.values())]]
    for group in comparison.groups:
        means = ((_mean_cost(group, place), decimals) for place, (_, decimals) in _COSTS.items())
        grid.append([group.label, *("" if m is None else f"{m:,.{d}f}" for m, d in means)])
    return Table("Cost", "Size, time and speed: means over seeds.", grid)


def _breakdown(comparison: Comparison, name: str) -> Table:
    breakdown = comparison.breakdowns[name]
    grid = [
        ["", *breakdown.gold],
        *([group.label, *map(_text, f1.values())] for group, f1 in breakdown.f1.items()),
        ["(gold)", *(f"{count:,}" for count in breakdown.gold.values())],
    ]
    by = "the number of words between the arguments" if name == "distance" else name
    f1 = Measure(comparison.measure.score, "f1")
    return Table(f"By {name}", f"{comparison.split.capitalize()} {f1} by {by}.", grid)


def _group_records(comparison: Comparison) -> Iterator[dict[str, Any]]:
    for group in comparison.groups:
        record = {"group": group.label, "split": comparison.split, "seeds": len(group.runs)}
        for measure in _measures(comparison):
            mean, deviation = spread(comparison.scores(group, measure)) or (None, None)
            record |= {".".join(measure): mean, f"{'.'.join(measure)}.deviation": deviation}
        record |= {".".join(place): _mean_cost(group, place) for place in _COSTS}
        if each := comparison.differences.get(group):
            figures = asdict(each)
            record["baseline"] = comparison.against[group].label
            record |= {"difference": figures.pop("points"), **figures}
        yield record


def _run_records(comparison: Comparison) -> Iterator[dict[str, Any]]:
    measures = _measures(comparison)
    for group in comparison.groups:
        for run in group.runs:
            scores = {".".join(measure): measure.of(run, comparison.split) for measure in measures}
            costs = {".".join(place): _run_cost(run, place) for place in _COSTS}
            about = {"group": group.label, **group.terms, "seed": run.seed}
            yield {**about, "folder": str(run.folder), "split": comparison.split, **scores, **costs}


def _part_records(comparison: Comparison, name: str) -> Iterator[dict[str, Any]]:
    breakdown = comparison.breakdowns[name]
    for group, parts in breakdown.f1.items():
        for part, (mean, deviation) in parts.items():
            figures = {"gold": breakdown.gold[part], "f1": mean, "f1.deviation": deviation}
            yield {"group": group.label, name: part, **figures}


def _run_cost(run: Run, place: tuple[str, str]) -> float | None:
    return (run.metrics.get(place[0]) or {}).get(place[1])


def _mean_cost(group: Group, place: tuple[str, str]) -> float | None:
    found = spread(_run_cost(run, place) for run in group.runs)
    return found.mean if found else None


def _text(value: Spread | None) -> str:
    if value is None:
        return ""
    return f"{value.mean:.1f}" + ("" if value.deviation is None else f" ± {value.deviation:.1f}")


def _probability(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"
