"""The contract of every model: it learns, survives saving, and ignores its batch."""

import json
import shutil

import pytest
import torch

import relweave
from relweave.document import Document, Relation
from relweave.errors import ModelError
from relweave.extractor import _affordable
from tests.support import mention_of, run_training, save_documents

BERT = ("encoder.name={bert}", "encoder.learning_rate=4e-3")
RECIPES = {
    "embedding": ("encoder=embedding", "gnn=rgcn", "pruning=[h1,h2,h3,h4]"),
    "softmax": ("encoder=bilstm", "tagger=softmax", "graphs=none"),
    "markers": ("encoder=bilstm", "pairs=markers"),
    "marked relations": (*BERT, "pairs=markers", "task=relations", "graphs=dep"),
    "second pass": (*BERT, "graphs=none", "trainer.adversarial=0.02", "trainer.consistency=1"),
    "transformer": (*BERT, "graphs=seq", "features=bigram", "trainer.layer_decay=0.8"),
    "maxent": ("classifier=maxent", "classifier.least_count=1", "task=relations"),
    "svm": ("classifier=svm", "classifier.least_count=1", "features=productions", "encoder=bilstm"),
    "tree kernel": (
        "classifier=tree_kernel",
        "pruning=[h1]",
        "encoder=embedding",
        "tagger=softmax",
    ),
    "vectors": ("encoder=bilstm", "encoder.vectors={bert}", "graphs=seq", "context=40"),
    "adapter": (*BERT, "encoder.adapter_rank=16", "task=entities"),
}


def documents():
    def annotated(text, *quotes, relation=None):
        labels = {"Ilka": "agent", "Bram": "agent", "Tarsk": "location", "Norvane Ltd": "firm"}
        mentions = [mention_of(text, quote, labels[quote]) for quote in quotes]
        return Document(
            text, mentions=mentions, relations=[Relation(*relation)] if relation else []
        )

    return [
        annotated("Ilka leads Norvane Ltd.", "Ilka", "Norvane Ltd", relation=(0, 1, "leads")),
        annotated("In Tarsk lives Bram, they say.", "Tarsk", "Bram", relation=(1, 0, "in")),
        annotated("Bram phoned Ilka.", "Bram", "Ilka"),
        annotated("It rained."),
    ]


@pytest.mark.parametrize("recipe", RECIPES)
def test_it_learns_is_saved_whole_and_predicts_alone_as_in_a_batch(recipe, tmp_path, tiny_bert):
    bert = shutil.copytree(tiny_bert, tmp_path / "bert")
    data = save_documents(tmp_path / "data.jsonl", documents())
    files = ("data=files", f"data.train={data}", f"data.test={data}", "data.dev_share=0")
    chosen = [override.format(bert=bert) for override in RECIPES[recipe]]
    schedule = ("trainer.max_epochs=150", "trainer.precision=fp32", "trainer.learning_rate=4e-3")
    run = run_training(tmp_path / "run", *files, *schedule, *chosen)
    scores = run.metrics["test"]
    assert {scores[name]["f1"] for name in ("entity", "relation") if name in scores} == {100}

    shutil.rmtree(bert)
    model = relweave.load(shutil.move(run.folder / "model", tmp_path / "moved"), precision="fp32")
    for document, batched in zip(documents(), run.predictions, strict=True):
        alone = model(document)
        assert alone.triples() == batched.triples()
        for ours, theirs in zip(
            alone.mentions + alone.relations, batched.mentions + batched.relations, strict=True
        ):
            assert ours.score == pytest.approx(theirs.score, abs=2e-4)
    assert {path.suffix for path in (tmp_path / "moved").rglob("*.*")} <= {
        ".json",
        ".safetensors",
        ".md",
    }


def edit(folder, change):
    spec = json.loads((folder / "model.json").read_text())
    change(spec)
    (folder / "model.json").write_text(json.dumps(spec))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "model.json").unlink(), "not a relweave model"),
        (lambda folder: (folder / "model.json").write_text("{"), "damaged"),
        (lambda folder: (folder / "weights.safetensors").write_bytes(b"short"), "damaged"),
        (lambda folder: edit(folder, lambda spec: spec.update(format=99)), "format 99.*Upgrade"),
        (lambda folder: edit(folder, lambda spec: spec["tagger"].update(kind="os.system")), "kind"),
        (lambda folder: edit(folder, lambda spec: spec["tagger"]["kinds"].pop()), "damaged"),
        (lambda folder: edit(folder, lambda spec: spec["classifier"].update(layers=3)), "damaged"),
    ],
)
def test_a_damaged_model_is_refused(sample_run, tmp_path, damage, cause):
    folder = shutil.copytree(sample_run.folder / "model", tmp_path / "copy")
    damage(folder)
    with pytest.raises(ModelError, match=cause):
        relweave.load(folder)


def test_a_step_with_too_many_pairs_keeps_the_related_ones():
    torch.manual_seed(0)
    lengths, targets = torch.full((100,), 10).numpy(), (torch.arange(100) % 25 == 0).long().numpy()
    first, second = (set(_affordable(lengths, targets, 200)) for _ in range(2))
    assert len(first) == 20
    assert {0, 25, 50, 75} < first != second
