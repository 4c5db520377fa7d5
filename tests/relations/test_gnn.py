from dataclasses import replace

import pytest
import torch

from relweave.graphs.builder import SUBSPACES
from relweave.nn.gnn import LAYERS, GraphEncoder
from relweave.relations.attributes import ATTRIBUTES, Attributes
from relweave.relations.gnn import GNNClassifier
from relweave.relations.instances import Instances
from relweave.syntax import Phrase
from tests.support import paper_example

EXAMPLE = paper_example()
WORDS = torch.randn(1, 7, 8, generator=torch.Generator().manual_seed(0))


def with_syntax(**layers):
    return replace(EXAMPLE, syntax=replace(EXAMPLE.syntax, **layers))


def with_mention(**fields):
    first, second = EXAMPLE.mentions
    return replace(
        EXAMPLE, mentions=[first._replace(mention=replace(first.mention, **fields)), second]
    )


VARIANTS = {
    "stem": replace(EXAMPLE, words=["swarms", *EXAMPLE.words[1:]]),
    "entity_tag": with_mention(label="Group"),
    "dependency": with_syntax(dependencies=["dep"] * 7),
    "pos": with_syntax(pos=["NN"] * 7),
    "phrase": with_syntax(phrases=[p._replace(label="S") for p in EXAMPLE.syntax.phrases]),
    "entity_type": with_mention(label="Group"),
    "subtype": with_mention(subtype="Crowd"),
    "mention_type": with_mention(mention_type="NOM"),
}


def classifier(subspaces=SUBSPACES, order="trigram", used=ATTRIBUTES, layer="sage", layers=None):
    torch.manual_seed(0)
    model = GNNClassifier(
        labels=["Located"],
        symmetric=[],
        attributes=Attributes.survey([EXAMPLE, *VARIANTS.values()], used, words=False),
        features=dict.fromkeys(subspaces, order),
        pruning=[],
        pairs="shared",
        layer=layer,
        layers=layers,
        width=16,
        head_width=16,
        dropout=0.0,
        input_width=8,
    ).eval()

    def scores(example, words=WORDS):
        return model(words, model.prepare(Instances.of([example]), None))

    scores.model = model
    return scores


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.parametrize("subspaces", [(), ("seq",), ("syn",), ("dep",)])
def test_scores_follow_the_parse_of_a_selected_graph_and_no_other(layer, subspaces):
    scores = classifier(subspaces, layer=layer)
    other = {
        "dep": with_syntax(heads=[2, 2, 3, -1, 6, 6, 3]),
        "syn": with_syntax(phrases=[Phrase(0, 7, "S"), Phrase(2, 5, "VP")]),
    }
    assert torch.equal(scores(EXAMPLE), scores(paper_example()))
    for subspace, example in other.items():
        assert torch.equal(scores(EXAMPLE), scores(example)) == (subspace not in subspaces)


@pytest.mark.parametrize("attribute", ATTRIBUTES)
def test_each_attribute_counts_until_it_is_switched_off(attribute):
    changed = (EXAMPLE, -WORDS) if attribute == "word" else (VARIANTS[attribute],)
    others = set(ATTRIBUTES) - {attribute, "entity_tag", "entity_type"}  # Both show the label.
    on, off = classifier(used={*others, attribute}), classifier(used=others)
    assert not torch.equal(on(EXAMPLE), on(*changed))
    assert torch.equal(off(EXAMPLE), off(*changed))


@pytest.mark.parametrize(("order", "reads_verb"), [("entity", False), ("unigram", True)])
def test_entity_features_see_the_arguments_alone(order, reads_verb):
    scores, words = classifier(order=order), WORDS.clone()
    words[0, 3] *= -3
    assert torch.equal(scores(EXAMPLE), scores(EXAMPLE, words)) != reads_verb


@pytest.mark.parametrize(
    ("order", "layers", "depth"),
    [("unigram", None, 0), ("bigram", None, 1), ("trigram", None, 2), ("unigram", 4, 4)],
)
def test_features_set_the_depth_unless_layers_do(order, layers, depth):
    assert len(classifier(order=order, layers=layers).model.graphs["seq"].layers) == depth


@pytest.mark.parametrize("layer", LAYERS)
@pytest.mark.parametrize("depth", [0, 1, 2])
def test_a_message_travels_one_edge_a_layer_in_both_directions(layer, depth):
    torch.manual_seed(0)
    x = torch.randn(7, 16, requires_grad=True)
    chain = torch.stack([torch.arange(6), torch.arange(1, 7)])
    GraphEncoder(layer, width=16, depth=depth)(x, chain)[3, 0].backward()
    assert x.grad.abs().sum(1).nonzero().flatten().tolist() == list(range(3 - depth, 4 + depth))
