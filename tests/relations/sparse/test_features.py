from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from relweave.corpora.brackets import parse_tree
from relweave.graphs.builder import SUBSPACES
from relweave.graphs.pruning import HEURISTICS
from relweave.relations.attributes import Attributes
from relweave.relations.instances import Instances
from relweave.relations.sparse.explanation import describe
from relweave.relations.sparse.features import ORDERS
from relweave.relations.sparse.linear import SVMClassifier
from relweave.syntax import Syntax
from tests.graphs.reference import instance_of
from tests.support import example_of, paper_example, parsed_examples

PAPERS = ("word", "pos", "phrase", "entity_type", "subtype", "mention_type")


def extracted(examples, features, pruning=(), used=PAPERS):
    """Each pair's features, as they are explained to users."""
    classifier = SVMClassifier(
        labels=["r"],
        symmetric=[],
        attributes=Attributes.survey(examples, used, words=True),
        features=features,
        pruning=sorted(pruning),
        cost=1,
        least_count=1,
        nil_bias=0,
    )
    classifier.fit(examples, seed=0)
    rows = classifier.values(classifier.matrices(Instances.of(examples)))
    return [
        {" ".join(describe(classifier, int(classifier.keys[column]))) for column in row.indices}
        for row in rows
    ]


def small():
    """Ilka left Tarsk, with `left` as the head of both."""
    words, syntax = parse_tree("(S (NP (NNP Ilka)) (VP (VBD left) (NP (NNP Tarsk))))")
    syntax = Syntax(syntax.pos, [1, -1, 1], None, syntax.phrases)
    return example_of(words, [(0, 1, "PER"), (2, 3, "LOC")], syntax)


ILKA = ['"ilka"/1', "NNP/1", "entity_type=PER/1"]
LEFT = ['"left"', "VBD"]
TARSK = ['"tarsk"/2', "NNP/2", "entity_type=LOC/2"]
ENTITY = {"entity entity_type=PER/1 & entity_type=LOC/2"}


def every(pattern, *nodes):
    return {pattern.format(*choice) for choice in product(*nodes)}


WORKED_OUT = {
    ("seq", "unigram"): every("{}", ILKA + LEFT + TARSK),
    ("seq", "bigram"): every("{} -> {}", ILKA, LEFT) | every("{} -> {}", LEFT, TARSK),
    ("seq", "trigram"): every("{} -> {} -> {}", ILKA, LEFT, TARSK),
    ("dep", "unigram"): every("{}", ILKA + LEFT + TARSK),
    ("dep", "bigram"): every("{} -> {}", ILKA + TARSK, LEFT),
    ("dep", "trigram"): every("{} -> {} <- {}", ILKA, LEFT, TARSK),
    ("syn", "unigram"): every("{}", [*ILKA, *LEFT, *TARSK, "S/3", "NP/1", "VP/2", "NP/2"]),
    ("syn", "bigram"): {"S/3 -> NP/1", "S/3 -> VP/2", "VP/2 -> NP/2"}
    | every("NP/1 -> {}", ILKA)
    | every("VP/2 -> {}", LEFT)
    | every("NP/2 -> {}", TARSK),
    ("syn", "trigram"): {"NP/1 <- S/3 -> VP/2", "S/3 -> VP/2 -> NP/2"}
    | every("S/3 -> NP/1 -> {}", ILKA)
    | every("S/3 -> VP/2 -> {}", LEFT)
    | every("VP/2 -> NP/2 -> {}", TARSK)
    | every("{} <- VP/2 -> NP/2", LEFT),
    ("syn", "productions"): {
        "S/3 => NP/1 VP/2",
        "NP/1 => NNP/1",
        "VP/2 => VBD NP/2",
        "NP/2 => NNP/2",
    },
}


def unordered(features):
    """A fork reads the same from either end."""
    mirror = {"->": "<-", "<-": "->"}

    def canonical(feature):
        subspace, *parts = feature.split()
        flipped = [mirror.get(part, part) for part in reversed(parts)]
        return (subspace, *(min(parts, flipped) if "<-" in parts else parts))

    return {canonical(feature) for feature in features}


@pytest.mark.parametrize(("subspace", "order"), [("seq", "entity"), *WORKED_OUT])
def test_a_small_sentence_has_the_features_of_the_definitions(subspace, order):
    orders = ORDERS[1 : ORDERS.index(order) + 1]
    expected = ENTITY | {f"{subspace} {f}" for each in orders for f in WORKED_OUT[subspace, each]}
    (found,) = extracted([small()], {subspace: order})
    assert len(found) == len(expected)
    assert unordered(found) == unordered(expected)


def test_the_papers_examples_of_features():
    (found,) = extracted(
        [paper_example()], {"seq": "bigram", "syn": "productions", "dep": "bigram"}
    )
    assert found > {
        "entity entity_type=Person/1 & entity_type=Bounded-Area/2",
        "seq entity_type=Bounded-Area/2",
        "seq entity_type=Person/1 -> VBD",
        "syn VP/2 => VBD PP/2",
        'dep "square"/2 -> "on"',
    }


def test_every_entity_attribute_meets_every_other_and_further_attributes_can_be_added():
    example = small()
    example.mentions[0].mention.subtype, example.mentions[1].mention.named = "Individual", True
    (found,) = extracted([example], {})
    first, second = (
        ["entity_type=PER", "subtype=Individual"],
        ["entity_type=LOC", "mention_type=NAM"],
    )
    assert found == every("entity {}/1 & {}/2", first, second)
    (found,) = extracted([paper_example()], {"seq": "unigram"}, used=["stem"])
    assert {"seq stem=pales/1", "seq stem=conve", "seq stem=on"} < found


def brute_force(example, first, second, subspace, order, pruning):
    types = [f"entity_type={example.mentions[index].mention.label}" for index in (first, second)]
    # H2 and H3 name the orders that they remove features of; H1 and H4 cut the graph itself.
    graph = instance_of(example, first, second, subspace, set(pruning) - {"h2", "h3"})
    quiet = {("seq", "h2"), ("syn", "h3")} & {(subspace, name) for name in pruning}

    def tagged(node, value):
        return f"{value}/{graph.argument(node)}" if graph.argument(node) else value

    def atoms(node):
        own = [f'"{node.word}"', types[graph.argument(node) == 2]] if node.word else []
        return [tagged(node, value) for value in [node.tag, *own[: 1 + bool(graph.argument(node))]]]

    found = {"unigram": set(), "bigram": set(), "trigram": set(), "productions": set()}
    for node in graph.nodes:
        if not (quiet and subspace == "seq" and graph.is_modifier(node)):
            found["unigram"] |= every("{}", atoms(node))
        if subspace == "syn" and (children := [b for a, b in graph.edges if a is node]):
            right = " ".join(tagged(child, child.tag) for child in children)
            found["productions"].add(f"{tagged(node, node.tag)} => {right}")
    for edge in graph.edges:
        if not (quiet and any(map(graph.is_modifier, edge))):
            found["bigram"] |= every("{} -> {}", *map(atoms, edge))
    for (a, b), (c, d) in product(graph.edges, repeat=2):
        if b is c:
            found["trigram"] |= every("{} -> {} -> {}", *map(atoms, (a, b, d)))
    for (a, b), (c, d) in combinations(graph.edges, 2):
        if a is c:
            found["trigram"] |= every("{} <- {} -> {}", *map(atoms, (b, a, d)))
        if b is d:
            found["trigram"] |= every("{} -> {} <- {}", *map(atoms, (a, b, c)))
    orders = ORDERS[1 : ORDERS.index(order) + 1]
    return {f"entity {types[0]}/1 & {types[1]}/2"} | {
        f"{subspace} {feature}" for each in orders for feature in found[each]
    }


@given(
    st.lists(parsed_examples(), min_size=1, max_size=2),
    st.sampled_from(ORDERS[::-1]),
    st.sets(st.sampled_from(list(HEURISTICS))),
)
@pytest.mark.parametrize("subspace", SUBSPACES)
def test_the_extractor_agrees_with_brute_force(subspace, examples, order, pruning):
    instances = Instances.of(examples)
    found = extracted(examples, {subspace: order}, pruning)
    for ours, row, local in zip(found, instances.rows, instances.local, strict=True):
        assert unordered(ours) == unordered(
            brute_force(examples[row], *local, subspace, order, pruning)
        )
