"""Nodes, edges, evidence and merges as CSV in which no cell is a formula."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from relweave.corpora.rows import guarded
from relweave.network.graph import Edge, Network
from relweave.network.names import printable


def nodes(network: Network) -> Iterator[str]:
    columns = ("id", "label", "class", "count", "named", "document", "aliases")
    return csv_lines(columns, ({"id": node.id} | node.attributes() for node in network.nodes))


def edges(network: Network) -> Iterator[str]:
    """A sliced network has a row for each edge and period."""
    columns = ["source", "target", "relation", "weight", "score", "network", "symmetric"]
    parts = network.slices() if network.unit else {"": network}
    rows = (
        _ends(edge) | edge.attributes() | {"period": period}
        for period, part in parts.items()
        for edge in part.edges
    )
    return csv_lines([*columns, "period"] if network.unit else columns, rows)


def evidence(network: Network) -> Iterator[str]:
    columns = ["source", "target", "relation", "score", "document", "date"]
    offsets = ["head_start", "head_end", "tail_start", "tail_end"]
    rows = (
        _ends(edge)
        | {"relation": edge.relation, "score": each.score, "sentence": each.sentence}
        | {"document": each.source.name, "date": each.source.date}
        | dict(zip(offsets, (*each.head[1:], *each.tail[1:]), strict=True))
        for edge in network.edges
        for each in edge.evidence
    )
    return csv_lines([*columns, *offsets, "sentence"], rows)


def merges(network: Network) -> Iterator[str]:
    """A thesaurus with each spelling of each node that has several.

    It opens with a byte-order mark, without which Excel would spoil its accents on saving.
    """
    yield "\ufeff"
    columns = ("term", "concept", "class", "found_as", "document", "count", "rule")
    yield from csv_lines(columns, _merge_rows(network))


def _merge_rows(network: Network) -> Iterator[dict[str, Any]]:
    for node in sorted(network.nodes, key=lambda node: -node.count):
        if len({form.text for form in node.forms}) < 2:
            continue
        counts: Counter[tuple[str, str, str | None]] = Counter()
        rules: dict[tuple[str, str, str | None], set[str]] = {}
        for form in node.forms:
            document = form.source.name if node.document or form.varies else None
            counts[form.text, form.found_as, document] += form.count
            rules.setdefault((form.text, form.found_as, document), set()).add(form.rule)
        concept = f"{node.label} ({node.document})" if node.document else node.label
        for key, count in counts.most_common():
            row = dict(zip(("term", "found_as", "document"), key, strict=True))
            rule = "; ".join(sorted(rules[key]))
            yield row | {"concept": concept, "class": node.cls, "count": count, "rule": rule}


def _ends(edge: Edge) -> dict[str, Any]:
    return {"source": edge.source.id, "target": edge.target.id}


class _Line:
    """What it is given, the CSV writer gives back."""

    @staticmethod
    def write(line: str) -> str:
        return line


def csv_lines(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """The header and the rows. A spreadsheet shows each string as text, and never runs it."""
    writer = csv.writer(_Line())
    for cells in chain([columns], ([*map(row.get, columns)] for row in rows)):
        yield writer.writerow([guarded(printable(c)) if isinstance(c, str) else c for c in cells])
