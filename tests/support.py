"""What many tests need: a training run in this process, and small annotated sentences."""

import subprocess
import sys
from pathlib import Path

from hypothesis import strategies as st

from relweave.corpora.brackets import parse_tree
from relweave.corpora.jsonl import write_documents
from relweave.document import Document, Mention, Relation
from relweave.example import Example, Placed
from relweave.syntax import ROOT, Phrase, Syntax

CHECKOUT = Path(__file__).parents[1]
SAMPLE = CHECKOUT / "src/relweave/corpora/sample"
SMALL = ("gnn.width=32", "classifier.head_width=64", "trainer.learning_rate=4e-3")


def compose(*overrides):
    from hydra import compose, initialize_config_dir
    from omegaconf import OmegaConf

    with initialize_config_dir(str(CHECKOUT / "conf")):
        return OmegaConf.to_container(compose("train", list(overrides)), resolve=True)


def run_training(out, *overrides):
    from relweave.training.run import train

    return train(compose(f"out='{out}'", *overrides))


def run_command(*arguments, **options):
    command = [sys.executable, "-m", "relweave", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def save_documents(path, documents):
    with path.open("w", encoding="utf-8") as stream:
        write_documents(documents, stream)
    return path


def mention_of(text, quote, label="agent", after=0):
    start = text.index(quote, after)
    return Mention(start, start + len(quote), label)


def example_of(words, spans, syntax=None, relations=()):
    """`spans` are start, end, label and, optionally, the head word."""
    offsets = Document.from_tokens([words]).sentences[0].tokens
    mentions = [
        Placed(start, end, Mention(offsets[start][0], offsets[end - 1][1], label), *head)
        for start, end, label, *head in spans
    ]
    return Example(words, offsets, syntax or Syntax(), mentions, [Relation(*r) for r in relations])


def paper_example(before="", after=""):
    """Jiang & Zhai's instance, with Collins's tree and heads; it may stand inside a longer one."""
    clause = """(S (NP (NPB (NNS hundreds)) (PP (IN of) (NPB (NNP Palestinians))))
                   (VP (VBD converged) (PP (IN on) (NPB (DT the) (NN square)))))"""
    words, syntax = parse_tree(f"(S {before} {clause} {after})" if before or after else clause)
    if not before and not after:
        syntax = Syntax(syntax.pos, [3, 0, 1, ROOT, 3, 6, 4], None, syntax.phrases)
    at = words.index("hundreds")
    spans = [(at, at + 3, "Person", at + 2), (at + 5, at + 7, "Bounded-Area", at + 6)]
    return example_of(words, spans, syntax)


@st.composite
def dependency_trees(draw, length):
    order = draw(st.permutations(range(length)))
    heads = [ROOT] * length
    for rank in range(1, length):
        heads[order[rank]] = order[draw(st.integers(0, rank - 1))]
    return heads


@st.composite
def phrase_trees(draw, length):
    def below(start, end):
        phrases = [Phrase(start, end, draw(st.sampled_from(["S", "NP", "VP"])))]
        while start < end:
            stop = draw(st.integers(start + 1, end))
            if len(phrases) < 4 and draw(st.integers(0, 2)) == 2:
                phrases += below(start, stop)
            start = stop
        return phrases

    return below(0, length)


@st.composite
def parsed_examples(draw, longest=8):
    """A sentence with any two trees, and two to four mentions that may nest."""
    length = draw(st.integers(2, longest))
    lexicon = [("the", "DT"), ("this", "DT"), ("old", "JJ"), ("far", "RB"), ("port", "NN")]
    tagged = [draw(st.sampled_from([*lexicon, ("left", "VBD")])) for _ in range(length)]
    words, pos = map(list, zip(*tagged, strict=True))
    syntax = Syntax(pos, draw(dependency_trees(length)), None, draw(phrase_trees(length)))
    ranges = [(start, end) for start in range(length) for end in range(length, start, -1)]
    spans = draw(st.lists(st.sampled_from(ranges), min_size=2, max_size=4, unique=True))
    labelled = [(*span, draw(st.sampled_from("AB"))) for span in sorted(spans, key=ranges.index)]
    return example_of(words, labelled, syntax)
