from dataclasses import replace

import pytest
import torch

from relweave.document import Covers, Document, Mention
from relweave.entities.crfsuite import _count, _features, _word_scores
from relweave.entities.taggers import TAGGERS
from relweave.errors import ConfigError
from tests.support import example_of, mention_of, run_training, save_documents

WORDS = ["Ilka", "left", "Tarsk"]


def nested():
    text = "The head of Tarsk Harbour Board met Ilka in Velm."
    quotes = {
        "The head of Tarsk Harbour Board": "agent",
        "Tarsk Harbour Board": "organization",
        "Tarsk": "location",
        "Ilka": "agent",
        "Velm": "location",
    }
    mentions = [mention_of(text, quote, label) for quote, label in quotes.items()]
    for mention in mentions:
        mention.named = mention.start > 0
    return [Document(text, mentions=mentions), Document("It rained.")]


def train_on(tmp_path, documents, *overrides):
    data = save_documents(tmp_path / "data.jsonl", documents)
    files = ("data=files", f"data.train={data}", f"data.test={data}", "data.dev_share=0")
    schedule = ("encoder=bilstm", "trainer.max_epochs=60", "trainer.learning_rate=1e-2")
    return run_training(tmp_path / "run", *files, *schedule, *overrides)


@pytest.mark.parametrize("tagger", TAGGERS)
def test_nested_mentions_are_learnt_with_their_namedness(tmp_path, tagger):
    run = train_on(tmp_path, nested() * 4, f"tagger={tagger}")
    found = run.predictions[0].mentions
    assert [replace(mention, score=None) for mention in found] == nested()[0].mentions
    assert all(0.4 < mention.score <= 1 for mention in found)
    assert run.metrics["test"]["unrepresentable"] == {}


def test_mentions_below_the_last_level_are_counted_as_missed(tmp_path):
    scores = train_on(tmp_path, nested() * 4, "tagger=crfsuite", "tagger.levels=2").metrics["test"]
    assert (scores["entity"]["recall"], [*scores["unrepresentable"].values()]) == (80, [4])


@pytest.mark.parametrize("tagger", ["crf", "softmax"])
def test_a_label_that_a_corpus_does_not_cover_is_no_negative(tmp_path, tagger):
    text = "Ilka left Tarsk"
    people = Document(text, mentions=[Mention(0, 4, "agent")], covers=Covers(["agent"]))
    places = Document(text, mentions=[Mention(10, 15, "location")], covers=Covers(["location"]))
    run = train_on(tmp_path, [people] * 6 + [places, Document("They left")], f"tagger={tagger}")
    assert [(m.start, m.label) for m in run.predictions[0].mentions] == [
        (0, "agent"),
        (10, "location"),
    ]
    assert run.metrics["test"]["entity"]["precision"] == 100


@pytest.mark.parametrize("tagger", ["two_step", "crfsuite"])
def test_the_others_refuse_partial_labels(tmp_path, tagger):
    with pytest.raises(ConfigError, match="partly labelled"):
        train_on(
            tmp_path, [*nested(), Document("Ilka left.", covers=Covers([]))], f"tagger={tagger}"
        )


def test_the_loss_of_a_choice_is_that_of_all_its_labellings_together():
    torch.manual_seed(0)
    tagger = TAGGERS["crf"](kinds=[("a", None), ("b", None)], levels=1, dropout=0, input_width=4)
    vectors = torch.randn(1, 3, 4)

    def likelihood(example):
        return (-tagger.loss(vectors, tagger.collate([example]))).exp()

    partial = replace(example_of(WORDS, [(0, 1, "a")]), covers=Covers(["a"]))
    partial.mentions[0].mention.alternatives = ["b"]
    rests = [[], [(1, 2, "b")], [(2, 3, "b")], [(1, 3, "b")], [(1, 2, "b"), (2, 3, "b")]]
    total = sum(likelihood(example_of(WORDS, [(0, 1, x), *r])) for x in "ab" for r in rests)
    torch.testing.assert_close(likelihood(partial), total)
    for weight in (tagger.emissions.weight, tagger.crf.transitions, tagger.crf.end_transitions):
        gradients = (
            torch.autograd.grad(y, weight, retain_graph=True) for y in (likelihood(partial), total)
        )
        torch.testing.assert_close(*gradients)


def test_the_features_of_the_paper():
    examples = [
        example_of(WORDS, [(0, 1, "agent")]),
        example_of(["Ilka", "Bram"], [(0, 2, "agent")]),
    ]
    outside = torch.zeros(3, dtype=torch.long).numpy()
    rows = _features(["Ilka", "bram", "Velm"], _word_scores(_count(examples)), 0, outside)
    ilka, bram, velm = rows
    assert 1 > ilka["score agent"] > bram["score agent"] > 0
    assert {"word+0 ilka", "word-1 <s>", "elsewhere ", "shape+0 Xxx"} < ilka.keys()
    assert {"unknown", "word+1 </s>", "suffix lm"} < velm.keys()
