"""Every other command, on a small and a large input. These rows have no target."""

import shutil
from functools import partial

import yaml

from benchmarks.speed import texts
from benchmarks.speed.bench import RELWEAVE, BenchError
from benchmarks.speed.table import Result, Row, in_seconds


def measure(bench):
    rows, measured = [], {}
    for name, prepare in COMMANDS.items():
        for size, large in (("small", False), ("large", True)):
            out = bench.path("outputs", f"{name}-{size}")
            shutil.rmtree(out, ignore_errors=True)
            try:
                given, arguments = prepare(bench, out, large=large)
                found = bench.run(*RELWEAVE, *arguments).end
                rows.append(Row(f"`{name}`, {given}", ours=in_seconds(found)))
            except BenchError as error:
                found = str(error)
                rows.append(Row(f"`{name}`, {size}", ours="failed", met=False))
                rows[-1].against = found.strip().splitlines()[-1].replace("|", "/")
            measured[f"{name} {size}"] = found
    return Result(rows, "Whole commands, once each, with no parses cached.", measured)


def _saved(bench, documents, *, large):
    """The large input, or a fiftieth of it: its description and its file."""
    documents = documents[: bench.size(None, quick=4)][:: 1 if large else 50]
    words = texts.count_words(getattr(each, "text", each) for each in documents)
    return f"{words:,} words", texts.save(documents, bench.path("inputs", "command.jsonl"))


def _gum():
    corpus = texts.corpus("gum")
    return corpus.train + corpus.dev + corpus.test


def _parse(bench, out, *, large):
    given, path = _saved(bench, texts.news(2020), large=large)
    return given, ["parse", path, "--out", out.with_suffix(".conllu")]


def _convert(bench, out, *, large, to):
    given, path = _saved(bench, _gum(), large=large)
    out = out if to == "brat" else out.with_suffix(".conll")
    return f"{given} of GUM", ["convert", path, "--to", to, "--out", out]


def _inspect(bench, out, *, large):
    given, path = _saved(bench, _gum(), large=large)
    return f"{given} of GUM", ["inspect", path]


def _evaluate(bench, out, *, large):
    given, path = _saved(bench, texts.corpus("news").train, large=large)
    return given, ["evaluate", path]


def _network(bench, out, *, large):
    given, path = _saved(bench, texts.news(2020), large=large)
    return f"{given} of raw text", ["network", path, "--out", out.with_suffix(".html")]


def _compare(bench, out, *, large):
    """The runs are copies of one, each with a seed of its own."""
    run, count = bench.path("models", "sparse"), bench.size(300, quick=3) if large else 2
    if not large or not run.exists():
        data = _relation_data(bench, large=True)[1]
        bench.run(*RELWEAVE, "train", "experiment=conll04_sparse", *data, *_into(run))
    config = yaml.safe_load((run / "config.yaml").read_text())
    for seed in range(count):
        copy = shutil.copytree(run, out / str(seed), ignore=shutil.ignore_patterns("model"))
        (copy / "model").symlink_to(run / "model")
        (copy / "config.yaml").write_text(yaml.safe_dump(config | {"seed": seed}, sort_keys=False))
    return f"{count} runs", ["compare", out]


def _study(bench, out, *, large):
    given, data = _relation_data(bench, large=large)
    return given, ["train", "experiment=feature_space", *data, *_into(out)]


def _relation_data(bench, *, large):
    if large and not bench.quick:
        texts.corpus("conll04")  # Fetched here, for the command to find.
        return "CoNLL04", ["data=conll04"]
    return "the sample corpus", ["data=sample"]


def _into(folder):
    return [f"out='{folder}'", "overwrite=true"]


COMMANDS = {
    "parse": _parse,
    "convert to brat": partial(_convert, to="brat"),
    "convert to conll": partial(_convert, to="conll"),
    "inspect": _inspect,
    "evaluate": _evaluate,
    "network": _network,
    "compare": _compare,
    "the sparse study": _study,
}
