"""Run folders with made-up predictions, written without training."""

import json
import random
from copy import deepcopy

import yaml

from relweave.document import Document, Mention, Relation
from relweave.scoring.extraction import score_extraction
from tests.support import save_documents

CONFIG = {
    "task": "joint",
    "data": {"name": "sample", "measure": "f1", "symmetric": []},
    "graphs": ["seq"],
    "gnn": {"kind": "rgcn", "width": 128},
    "trainer": {"learning_rate": 0.001},
}


def document(gap, label):
    """Two mentions with `gap` words, and a comma, between them."""
    text = f"Ann , {'so ' * gap}Bo"
    mentions = [Mention(0, 3, "agent"), Mention(len(text) - 2, len(text), "agent")]
    return Document(text, mentions=mentions, relations=[Relation(0, 1, label)])


def corpus(size=40, labels=("knows", "leads")):
    return [document(index % 7, labels[index % len(labels)]) for index in range(size)]


def guessed(gold, accuracy, seed):
    chance, predicted = random.Random(seed), deepcopy(gold)
    for each in predicted:
        if chance.random() > accuracy:
            wrong = [Relation(1, 0, each.relations[0].label)], [Relation(0, 1, "other")], []
            each.relations = chance.choice(wrong)
    return predicted


def write_run(
    folder, seed=1, accuracy=0.7, gold=None, predicted=None, splits=("dev", "test"), **settings
):
    """`record` adds to run.json, and the other settings to config.yaml. Returns the metrics."""
    gold = gold or corpus()
    predicted = predicted or guessed(gold, accuracy, f"{seed} {settings}")
    record = {"symmetric": []} | settings.pop("record", {})
    config = CONFIG | settings | {"seed": seed, "out": str(folder)}
    metrics = {"training": {"seconds": 10.0 * seed, "parameters": 1234, "words_per_second": None}}
    folder.mkdir(parents=True)
    for split, prefix in (("dev", "dev_"), ("test", "")):
        for name, documents in (("gold", gold), ("predictions", predicted)):
            save_documents(folder / f"{prefix}{name}.jsonl", documents * (split in splits))
        if split in splits:
            metrics[split] = score_extraction(
                gold, predicted, task=config["task"], symmetric=record["symmetric"]
            )
    (folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    (folder / "run.json").write_text(json.dumps(record))
    (folder / "metrics.json").write_text(json.dumps(metrics))
    return metrics
