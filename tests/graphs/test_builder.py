from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from relweave.graphs.builder import SUBSPACES, build
from relweave.graphs.conversion import complete
from relweave.graphs.forest import NONE, Forest
from relweave.graphs.pruning import HEURISTICS, arguments_only, prune
from relweave.relations.instances import Instances
from relweave.syntax import Syntax
from tests.graphs.reference import instance_of
from tests.support import example_of, paper_example, parsed_examples


def picture(example, subspace, *pruning):
    """The nodes and edges of an example's only pair, a node written as `name/argument tag`."""
    forest = Forest.of([example])
    graphs = prune(build(forest, np.array([[0, 1]]), subspace), subspace, pruning)
    nodes = [
        f"{forest.tags[tag] if word == NONE else forest.words[word]}/{argument}"
        for tag, word, argument in zip(graphs.tag, graphs.word, graphs.argument, strict=True)
    ]
    return " ".join(nodes), {f"{nodes[a]} > {nodes[b]}" for a, b in graphs.edge_index.T}


WORDS = "hundreds/0 of/0 Palestinians/1 converged/0 on/0 the/0 square/2"


def test_the_papers_sequence():
    nodes, edges = picture(paper_example(), "seq")
    assert nodes == WORDS
    assert len(edges) == 6
    assert {"Palestinians/1 > converged/0", "the/0 > square/2"} < edges


def test_the_papers_constituency_tree():
    nodes, edges = picture(paper_example(), "syn")
    assert nodes == (
        "S/3 NP/1 NPB/0 hundreds/0 PP/1 of/0 NPB/1 Palestinians/1 "
        "VP/2 converged/0 PP/2 on/0 NPB/2 the/0 square/2"
    )
    assert len(edges) == 14
    assert {
        "S/3 > VP/2",
        "VP/2 > converged/0",
        "VP/2 > PP/2",
        "PP/2 > on/0",
        "PP/2 > NPB/2",
    } < edges


def test_the_papers_dependency_tree():
    assert picture(paper_example(), "dep") == (
        WORDS,
        {
            "hundreds/0 > converged/0",
            "of/0 > hundreds/0",
            "Palestinians/1 > of/0",
            "on/0 > converged/0",
            "square/2 > on/0",
            "the/0 > square/2",
        },
    )


@pytest.mark.parametrize("subspace", SUBSPACES)
def test_entity_attributes_sit_on_the_head_words(subspace):
    forest = Forest.of([paper_example()])
    graphs = arguments_only(build(forest, np.array([[0, 1]]), subspace))
    assert [forest.words[word] for word in graphs.word] == ["Palestinians", "square"]
    assert (graphs.mention.tolist(), graphs.edge_index.size) == ([0, 1], 0)


@pytest.mark.parametrize("subspace", SUBSPACES)
def test_what_lies_outside_the_minimum_complete_subtree_is_left_out(subspace):
    longer = paper_example(before="(NP (PRP We)) (VBD heard)", after="(. .)")
    assert picture(longer, subspace) == picture(paper_example(), subspace)


def test_head_rules_give_the_papers_dependencies():
    syntax = paper_example().syntax
    assert complete(replace(syntax, heads=None), 7) == syntax


def test_h2_drops_the_article_and_h3_only_its_edge():
    nodes, edges = picture(paper_example(), "seq", "h2")
    assert (nodes, len(edges)) == (WORDS.replace("the/0 ", ""), 4)
    whole, cut = picture(paper_example(), "syn"), picture(paper_example(), "syn", "h3")
    assert (cut[0], whole[1] - cut[1]) == (whole[0], {"NPB/2 > the/0"})


def test_a_mentions_head_is_its_highest_word_that_is_no_punctuation():
    syntax = Syntax(heads=[1, 4, 3, 1, -1, 4, 5])
    words = ["the", "mayor", "of", "Tarsk", "left", "(", "Velm"]
    example = example_of(words, [(0, 4, "agent"), (5, 7, "location")], syntax)
    assert Forest.of([example]).mention_heads.tolist() == [1, 6]


@given(
    st.lists(parsed_examples(), min_size=1, max_size=3),
    st.sets(st.sampled_from(list(HEURISTICS))),
)
@pytest.mark.parametrize("subspace", SUBSPACES)
def test_a_batch_equals_the_definitions_pair_by_pair(subspace, examples, pruning):
    instances = Instances.of(examples)
    forest = instances.forest
    graphs = prune(build(forest, instances.pairs, subspace), subspace, sorted(pruning))
    for pair, (row, local) in enumerate(zip(instances.rows, instances.local, strict=True)):
        wanted = instance_of(examples[row], *local, subspace, pruning)
        nodes = np.flatnonzero(graphs.pair == pair)
        words = [None if word == NONE else forest.words[word] for word in graphs.word[nodes]]
        assert words == [node.word for node in wanted.nodes]
        assert [forest.tags[tag] for tag in graphs.tag[nodes]] == [n.tag for n in wanted.nodes]
        assert graphs.argument[nodes].tolist() == [wanted.argument(node) for node in wanted.nodes]
        edges = graphs.edge_index[:, graphs.pair[graphs.edge_index[0]] == pair] - nodes[0]
        assert sorted(edges.T.tolist()) == sorted(
            [*map(wanted.nodes.index, e)] for e in wanted.edges
        )


@given(parsed_examples(), st.sets(st.sampled_from(["pos", "heads", "phrases"])))
def test_missing_layers_are_completed_with_well_formed_ones(example, missing):
    syntax = complete(replace(example.syntax, **dict.fromkeys(missing)), len(example.words))
    syntax.check(len(example.words))
    for layer in ("pos", "heads", "phrases"):
        assert getattr(syntax, layer)
        assert layer in missing or getattr(syntax, layer) == getattr(example.syntax, layer)
