"""Building every pair's three graphs, batch by batch, from parsed sentences."""

from dataclasses import replace

from benchmarks.speed.workers.clock import medians_in_turn
from benchmarks.speed.workers.pair_graphs import as_tensors, batched, graphs_of
from relweave.corpora.named import load_corpus
from relweave.graphs.builder import SUBSPACES, build
from relweave.parser.sources import load_parser
from relweave.relations.instances import Instances
from relweave.segmentation import Segmenter


def compare(*, sentences, batch, repeats):
    """Seconds for all batches. `ready` is PyG's share alone, given each pair's tensors."""
    examples = _parsed(load_corpus("conll04").test[:sentences])
    batches = [examples[start : start + batch] for start in range(0, len(examples), batch)]
    for each in batches:
        _check(_together(each), _pair_by_pair(each))
    ready = [[*map(as_tensors, graphs)] for each in batches for graphs in graphs_of(each).values()]
    works = {
        "ours": lambda: [_together(each) for each in batches],
        "theirs": lambda: [_pair_by_pair(each) for each in batches],
        "ready": lambda: [batched(graphs) for graphs in ready],
    }
    sizes = {"batches": len(batches), "pairs": len(Instances.of(examples))}
    return medians_in_turn(works, repeats=repeats) | sizes


def _parsed(documents):
    segmenter = Segmenter("en")
    examples = [each for document in documents for each in segmenter(document, annotated=True)]
    parses = load_parser(device="cpu").parse([example.words for example in examples])
    return [replace(each, syntax=syntax) for each, syntax in zip(examples, parses, strict=True)]


def _together(examples):
    instances = Instances.of(examples)
    return {name: build(instances.forest, instances.pairs, name) for name in SUBSPACES}


def _pair_by_pair(examples):
    return {name: batched(map(as_tensors, graphs)) for name, graphs in graphs_of(examples).items()}


def _check(ours, theirs):
    for name in SUBSPACES:
        one = (len(ours[name].pair), ours[name].edge_index.shape[1])
        other = (theirs[name].num_nodes, theirs[name].num_edges)
        if one != other:
            raise RuntimeError(f"The {name} graphs' nodes and edges differ: {one} and {other}.")
