"""A parser's scores on given tokens, punctuation included."""

from collections.abc import Iterable

from relweave.scoring.counts import Item, Metrics, Tally
from relweave.syntax import Syntax


def score_parses(pairs: Iterable[tuple[Syntax, Syntax]]) -> Metrics:
    """Accuracies and labelled bracket F1 of (gold, predicted) pairs, for the layers of the gold."""
    tallies: dict[str, Tally] = {}
    for wanted, found in pairs:
        found_items = _items(found)
        for name, items in _items(wanted).items():
            if items:
                tallies.setdefault(name, Tally()).add(items, found_items[name])
    scores = {name: tally.micro() for name, tally in tallies.items()}
    return {
        name: rates if name == "bracket" else {"accuracy": rates["recall"], "gold": rates["gold"]}
        for name, rates in scores.items()
    }


def _items(syntax: Syntax) -> dict[str, list[Item]]:
    arcs = list(enumerate(syntax.heads or []))
    return {
        "pos": [(tag, word) for word, tag in enumerate(syntax.pos or [])],
        "unlabelled_attachment": [("", arc) for arc in arcs],
        "labelled_attachment": list(zip(syntax.dependencies or [], arcs, strict=False)),
        "bracket": [(label, (start, end)) for start, end, label in syntax.phrases or []],
    }
