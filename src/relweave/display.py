"""A document as HTML for a notebook: its mentions marked in the text, its relations below."""

from collections import defaultdict
from html import escape
from itertools import pairwise
from typing import TYPE_CHECKING

from relweave.palette import colours

if TYPE_CHECKING:
    from relweave.document import Document, Mention


def to_html(document: Document) -> str:
    """Mentions may nest or cross: a stretch of text takes the colour of the shortest over it."""
    labels = sorted({mention.label for mention in document.mentions})
    colour = dict(zip(labels, colours(labels), strict=True))
    starting = defaultdict(list)
    for mention in document.mentions:
        starting[mention.start].append(mention)
    cuts = {0, len(document.text), *starting, *(mention.end for mention in document.mentions)}
    pieces = []
    over: list[Mention] = []
    for start, end in pairwise(sorted(cuts)):
        over = [mention for mention in over if mention.end > start] + starting[start]
        over.sort(key=lambda mention: mention.end - mention.start)
        text = escape(document.text[start:end])
        if over:
            text += "".join(
                f' <small style="opacity:.7;font-weight:600">{escape(mention.label)}</small>'
                for mention in over
                if mention.end == end
            )
            style = f"background:{colour[over[0].label]}44;color:inherit;padding:.1em .15em"
            text = f'<mark style="{style}">{text}</mark>'
        pieces.append(text)
    rows = "".join(
        "<tr>"
        + "".join(f"<td>{escape(cell)}</td>" for cell in triple)
        + ("<td></td>" if relation.score is None else f"<td>{relation.score:.2f}</td>")
        + "</tr>"
        for triple, relation in zip(document.triples(), document.relations, strict=True)
    )
    header = "<tr><th>head</th><th>relation</th><th>tail</th><th>score</th></tr>"
    # The classes stop notebooks from typesetting the text between two dollar signs.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f'<div style="white-space:pre-wrap;line-height:1.9">{"".join(pieces)}</div>'
        f"{rows and f'<table>{header}{rows}</table>'}</div>"
    )
