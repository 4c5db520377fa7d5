from collections import Counter
from itertools import product
from math import sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from relweave.errors import ConfigError
from relweave.relations.attributes import ATTRIBUTES
from relweave.relations.instances import Instances
from relweave.relations.sparse import kernel
from relweave.relations.sparse.convolution import Index
from tests.graphs.reference import head_word, instance_of
from tests.support import example_of, parsed_examples


def classifier(decay=0.4, entity_share=0.0, pruning=()):
    return kernel.TreeKernelClassifier(
        labels=["r"],
        symmetric=[],
        attributes={name: [] for name in ATTRIBUTES},
        features={"syn": "trigram"},
        pruning=sorted(pruning),
        decay=decay,
        entity_share=entity_share,
        cost=1,
        nil_bias=0,
    )


def fragment_vector(example, pair, decay, pruning):
    """Every fragment written out, weighted by the square root of decay for each production."""
    graph = instance_of(example, *pair, "syn", pruning)

    def label(node):
        argument = graph.argument(node)
        typed = node.word and argument and example.mentions[pair[int(argument == 2)]].mention.label
        return bool(node.word), node.tag, argument, typed or None

    def fragments(node):
        children = [child for parent, child in graph.edges if parent is node]
        choices = [[(label(child), 0), *fragments(child)] for child in children]
        return [
            ((label(node), node.word, *(part for part, _ in parts)), 1 + sum(n for _, n in parts))
            for parts in product(*choices)
        ]

    vector = Counter()
    for node in graph.nodes:
        for fragment, size in fragments(node):
            vector[fragment] += sqrt(decay) ** size
    return vector


def entity_vector(example, pair):
    arguments = [example.mentions[index] for index in pair]
    return Counter(
        (side, value)
        for side, placed in enumerate(arguments)
        for value in (placed.mention.label, example.words[head_word(example, placed)])
    )


def cosines(vectors):
    dots = np.array([[sum(a[key] * b[key] for key in a) for b in vectors] for a in vectors])
    return dots / np.sqrt(np.outer(dots.diagonal(), dots.diagonal()))


@given(
    st.lists(parsed_examples(longest=5), min_size=1, max_size=3),
    st.sampled_from([0.4, 1.0]),
    st.sampled_from([0.0, 0.4]),
    st.sets(st.sampled_from(["h1", "h3"])),
)
def test_the_kernel_is_the_dot_product_of_all_fragments(examples, decay, share, pruning):
    instances, model = Instances.of(examples), classifier(decay, share, pruning)
    pairs = [
        (examples[row], pair) for row, pair in zip(instances.rows, instances.local, strict=True)
    ]
    expected = (1 - share) * cosines([fragment_vector(*each, decay, pruning) for each in pairs])
    expected += share * cosines([entity_vector(*each) for each in pairs])
    trees, entities = model._represent(instances)
    some = np.arange(0, len(pairs), 2)
    ours = model._kernel(trees, entities, Index(trees.select(some), decay), entities[some])
    np.testing.assert_allclose(ours, expected[:, some], atol=1e-12)


def test_a_phrase_with_thousands_of_children_gives_finite_scores():
    spans = [(0, 1, "A"), (2999, 3000, "B")]
    examples = [
        example_of([word] * 3000, spans, relations=r)
        for word, r in (("a", [(0, 1, "r")]), ("b", []))
    ]
    model = classifier()
    model.fit(examples, seed=0)
    assert model.probabilities(Instances.of(examples)).argmax(1).tolist() == [1, 0]


def test_too_many_pairs_are_refused_at_once(monkeypatch):
    monkeypatch.setattr(kernel, "MOST_PAIRS", 2)
    example = example_of(list("abc"), [(index, index + 1, "A") for index in range(3)])
    with pytest.raises(ConfigError, match="at most 2 pairs, and there are 3"):
        classifier().fit([example], seed=0)
