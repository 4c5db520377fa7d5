"""A pair's three instance graphs as a picture, drawn from what the classifiers read."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from relweave.example import Example
from relweave.files import replacing
from relweave.graphs.builder import Graphs, build
from relweave.graphs.forest import NONE, Forest
from relweave.graphs.pruning import prune

_TITLES = {"seq": "Sequence", "syn": "Constituency tree", "dep": "Dependency tree"}
_ARGUMENT_TAGS = {
    "0: neither": "#f2f2f2",
    "1: arg1": "#a6d3f2",
    "2: arg2": "#f9c784",
    "3: both": "#d3bdeb",
}
_INCHES_A_LETTER, _INCHES_A_LEVEL = 0.085, 0.8
_LEFT, _RIGHT, _TOP, _BOTTOM = (0, 0.5), (1, 0.5), (0.5, 1), (0.5, 0)
_SIDES = {"seq": (_RIGHT, _LEFT), "syn": (_BOTTOM, _TOP), "dep": (_TOP, _BOTTOM)}
"""Where an arrow leaves its box and meets the next. So it stays between two rows of boxes."""


def save_picture(example: Example, path: Path, pruning: Collection[str] = ()) -> None:
    """The graphs of the example's first two mentions, in the format that `path` names."""
    forest = Forest.of([example])
    types = [placed.mention.label for placed in example.mentions]
    graphs = {
        name: prune(build(forest, np.array([[0, 1]]), name), name, pruning) for name in _TITLES
    }
    texts = {name: _texts(each, forest, types) for name, each in graphs.items()}
    levels = {name: _levels(each, name) for name, each in graphs.items()}

    room = np.zeros(len(forest.words))  # Each word is one column in all three panels.
    for name, each in graphs.items():
        for word, text in zip(each.word, texts[name], strict=True):
            if word != NONE:
                room[word] = 0.55 + _INCHES_A_LETTER * max(map(len, text.split("\n")))
    columns = np.cumsum(room) - room / 2
    heights = [each.max() + 1 for each in levels.values()]
    size = (max(room.sum(), 6), _INCHES_A_LEVEL * sum(heights) + 1.4)
    figure = Figure(figsize=size, layout="constrained")
    panels = figure.subplots(3, height_ratios=heights)
    for axes, (name, each) in zip(panels, graphs.items(), strict=True):
        axes.set_title(_TITLES[name], loc="left", fontweight="bold")
        axes.set(xlim=(0, room.sum()), ylim=(levels[name].max() + 0.5, -0.5))
        axes.set_axis_off()
        places = np.column_stack([_across(each, columns), levels[name]])
        _draw(axes, each, name, texts[name], places)
    keys = [Patch(facecolor=c, edgecolor="grey", label=tag) for tag, c in _ARGUMENT_TAGS.items()]
    figure.legend(handles=keys, title="Argument tag", loc="outside lower center", ncols=4)
    with replacing(path) as draft, rc_context({"svg.fonttype": "none"}):
        figure.savefig(draft, dpi=130)


def _texts(graphs: Graphs, forest: Forest, types: list[str]) -> list[str]:
    texts = []
    for word, tag, mention in zip(graphs.word, graphs.tag, graphs.mention, strict=True):
        lines = [forest.words[word]] if word != NONE else []
        lines += [forest.tags[tag], *([types[mention]] if mention != NONE else [])]
        printable = ("".join(c if c.isprintable() else "\ufffd" for c in line) for line in lines)
        texts.append("\n".join(printable))
    return texts


def _levels(graphs: Graphs, subspace: str) -> np.ndarray:
    """Each node's depth. A word of the constituency tree that has lost its edge goes last."""
    levels = np.zeros(len(graphs.pair))
    if subspace != "seq":
        parents, children = graphs.edge_index[:: 1 if subspace == "syn" else -1]
        for _ in parents:
            levels[children] = levels[parents] + 1
    if subspace == "syn":
        levels[(levels == 0) & (graphs.word != NONE)] = levels.max()
    return levels


def _across(graphs: Graphs, columns: np.ndarray) -> np.ndarray:
    """A word stands in its column, and a phrase amid its children."""
    places = columns[graphs.word]
    for node in np.flatnonzero(graphs.word == NONE)[::-1]:
        children = graphs.edge_index[1, graphs.edge_index[0] == node]
        places[node] = places[children].mean() if len(children) else places[node + 1]
    return places


def _draw(axes: Axes, graphs: Graphs, subspace: str, texts: list[str], places: np.ndarray) -> None:
    colours = list(_ARGUMENT_TAGS.values())
    boxes = [
        axes.text(
            across,
            down,
            text,
            ha="center",
            va="center",
            fontsize=9,
            parse_math=False,
            bbox={"boxstyle": "round", "facecolor": colours[tag], "edgecolor": "grey"},
        ).get_bbox_patch()
        for (across, down), text, tag in zip(places, texts, graphs.argument, strict=True)
    ]
    leaving, meeting = _SIDES[subspace]
    for source, target in graphs.edge_index.T:
        axes.annotate(
            "",
            xy=meeting,
            xycoords=boxes[target],
            xytext=leaving,
            textcoords=boxes[source],
            arrowprops={"arrowstyle": "-|>", "color": "dimgrey", "shrinkA": 0, "shrinkB": 1},
            zorder=4,  # After the texts, whose boxes have a size only once they are drawn.
            in_layout=False,
        )
