import csv
import json
from collections import Counter
from xml.etree import ElementTree

import networkx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relweave import Document, Mention, Relation, RelweaveError, weave
from relweave.corpora.rows import unguarded
from relweave.network.exports import EXPORTS
from tests.network.marked import marked, news, ties


def table(path):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def from_graph(graph):
    nodes = {n: (data["label"], data["class"], data["count"]) for n, data in graph.nodes(data=True)}
    return nodes, {(a, d["relation"], b): d["weight"] for a, b, d in graph.edges(data=True)}


def from_csv(path):
    def rows(part):
        found = table(path.with_suffix(f"{part}.csv"))
        assert not any(cell.startswith(tuple("=+-@")) for row in found for cell in row.values())
        return [{name: unguarded(cell) for name, cell in row.items()} for row in found]

    weights = Counter()
    for row in rows(""):
        weights[row["source"], row["relation"], row["target"]] += int(row["weight"])
    assert weights == Counter((r["source"], r["relation"], r["target"]) for r in rows(".evidence"))
    return {r["id"]: (r["label"], r["class"], int(r["count"])) for r in rows(".nodes")}, weights


def from_dynetml(path):
    nodes, weights = {}, Counter()
    for period in ElementTree.parse(path).iterfind("MetaNetwork"):
        members = {s.get("id"): {n.get("id") for n in s} for s in period.iterfind("nodes/nodeset")}
        for node in period.iter("node"):
            values = {each.get("id"): each.get("value") for each in node}
            count = int(values["count"]) + nodes.get(node.get("id"), [0])[-1]
            nodes[node.get("id")] = (values["label"], values["class"], count)
        for network in period.iter("network"):
            for link in network:
                assert all(
                    link.get(end) in members[network.get(end)] for end in ("source", "target")
                )
                key = (link.get("source"), network.get("id").split(":")[0], link.get("target"))
                weights[key] += int(link.get("value"))
    return nodes, weights


READERS = {
    ".graphml": lambda path: from_graph(networkx.read_graphml(path)),
    ".gexf": lambda path: from_graph(networkx.read_gexf(path)),
    ".xml": from_dynetml,
    ".csv": from_csv,
}


def awkward():
    names = ["Nor\x07vane & <Sons>", "Nor\x0cvane", "Nor\u2407vane & <Sons>", "=1+1", "'=1+1"]
    text = " ".join(f"[O {name}]" for name in [*names, '"\ud83d"', "@x", "-2"]) + "</script>\r\n\0"
    relations = [(index, "part_of", index + 1, np.float32(0.1)) for index in range(7)]
    return [*news(), marked(text, *relations, id="=cmd\x0b")]


@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.parametrize("unit", [None, "quarter"])
def test_each_export_reads_back(tmp_path, suffix, unit):
    network = weave(awkward(), co_occurrence="sentence")
    assert len(network.nodes) == len(weave(news()).nodes) + 8
    (network.sliced(unit) if unit else network).save(tmp_path / f"net{suffix}")
    nodes, edges = READERS[suffix](tmp_path / f"net{suffix}")
    assert (nodes, edges) == from_graph(network.to_networkx())
    assert (len(nodes), edges) == (len(network.nodes), ties(network))


@settings(max_examples=25)
@given(st.lists(st.text(min_size=1).filter(str.strip), min_size=2, max_size=4))
def test_any_names_read_back(tmp_path_factory, names):
    document = Document.from_tokens([names])
    document.mentions = [Mention(*span, "agent") for span in document.sentences[0].tokens]
    document.relations = [Relation(0, 1, "leads")]
    network = weave([document])
    for suffix, read in READERS.items():
        path, *_ = network.save(tmp_path_factory.getbasetemp() / f"any{suffix}")
        assert read(path) == from_graph(network.to_networkx())


def test_exports_carry_the_evidence(tmp_path):
    documents = {document.id: document for document in awkward()}
    network = weave(documents.values())
    network.save(tmp_path / "net.graphml")
    network.save(tmp_path / "net.csv")
    edges = networkx.read_graphml(tmp_path / "net.graphml")["Ilka Voss"]["Norvane"].values()
    second = json.loads(next(e for e in edges if e["relation"] == "leads")["evidence"])[1]
    assert documents[second["document"]].text[slice(*second["tail"])] == "Norvane Ltd"
    assert second["sentence"].endswith("who runs Norvane Ltd.")
    first, *_, last = table(tmp_path / "net.evidence.csv")
    assert (first["sentence"], first["date"]) == ("Ilka Voss leads Norvane.", "2020-01-15")
    assert last["score"] == "0.1"


def test_sliced_gexf_has_spells_and_a_weight_for_each(tmp_path):
    (path,) = weave(news()).sliced("month").save(tmp_path / "net.gexf")
    graph = ElementTree.parse(path).find("{*}graph")
    assert (graph.get("mode"), graph.get("timeformat")) == ("dynamic", "date")
    edge = graph.find("{*}edges/{*}edge[@label='leads']")
    spells = [
        {"start": "2020-01-01", "end": "2020-01-31"},
        {"start": "2020-04-01", "end": "2020-04-30"},
    ]
    assert [spell.attrib for spell in edge.iterfind(".//{*}spell")] == spells
    weights = [value.attrib for value in edge.iterfind(".//{*}attvalue[@for='weight']")]
    assert weights == [{"for": "weight", "value": "1"} | spell for spell in spells]


def test_dynetml_has_the_structure_of_a_real_file(tmp_path, public_data):
    def structure(element, above=""):
        if not element.tag.startswith("propert"):
            yield from (f"{above}/{element.tag}@{name}" for name in ["", *element.attrib])
            for child in element:
                yield from structure(child, f"{above}/{element.tag}")

    real = ElementTree.parse(next((public_data / "formats/dynetml").rglob("*.xml"))).getroot()
    (path,) = weave(news()).sliced("month").save(tmp_path / "net.xml")
    ours = ElementTree.parse(path).getroot()
    differences = {name.rpartition("/")[2] for name in {*structure(real)} ^ {*structure(ours)}}
    assert differences == {"network@dynetmlUndirectedCompressed"}
    assert [period.get("id") for period in ours] == ["2020-01", "2020-04", "undated"]
    assert ours.find(".//nodeset[@id='time']").get("type") == "Unknown"


def test_a_failure_leaves_every_earlier_file_as_it_was(tmp_path, monkeypatch):
    def failing(network):
        yield "source"
        raise OSError("unplugged")

    weave(news()[:1]).save(tmp_path / "net.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setitem(EXPORTS[".csv"], ".evidence", failing)
    with pytest.raises(OSError, match="unplugged"):
        weave(news()).save(tmp_path / "net.csv")
    with pytest.raises(RelweaveError, match=r"\.graphml"):
        weave(news()).save(tmp_path / "net.png")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
