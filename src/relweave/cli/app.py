"""The `relweave` command. Each command imports what it needs, so that `--help` is quick."""

import json
import logging
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from relweave.cli.console import reporting
from relweave.corpora.reading import FORMATS, files_in, stream
from relweave.document import Document
from relweave.errors import InputError
from relweave.files import STANDARD_INPUT, writing

log = logging.getLogger(__name__)
app = typer.Typer(
    help="Find the entities in text and the relations between them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Inputs = Annotated[list[Path], Argument(help="Files or folders; - is standard input.")]
ModelName = Annotated[str | None, Option("--model", help="A model or run folder, or a hub name.")]
Out = Annotated[Path | None, Option(help="The file to write, instead of standard output.")]
Format = Annotated[str | None, Option(help=f"One of {', '.join(FORMATS)}; by default detected.")]
Device = Annotated[str, Option(help="auto, cpu, cuda, cuda:1 and so on.")]
Precision = Annotated[str, Option(help="fp32, bf16, or auto for bf16 where it is native.")]
GivenMentions = Annotated[
    bool, Option("--given-mentions", help="Keep the input's mentions; predict relations only.")
]


@app.command(
    add_help_option=False,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
def train(context: typer.Context) -> None:
    """Train a model: relweave train KEY=VALUE..."""
    from relweave.cli.train import main

    sys.argv = ["relweave train", *context.args]
    main()


@app.command()
def extract(
    inputs: Inputs,
    model: ModelName = None,
    out: Out = None,
    format: Format = None,
    given_mentions: GivenMentions = False,
    device: Device = "auto",
    precision: Precision = "auto",
) -> None:
    """Text to documents with mentions and relations, as JSON Lines."""
    from relweave import load
    from relweave.corpora.jsonl import write_documents

    with reporting():
        documents: Iterable[Document] = _read(inputs, format, out)
        pipeline = load(model, device=device, precision=precision)
        if given_mentions or pipeline.task == "relations":
            documents = list(documents)
            if not any(document.mentions for document in documents):
                raise InputError(
                    "The input has no mentions to classify the relations of. For raw text, use a "
                    "model trained with task=joint, without --given-mentions."
                )
        with writing(out) as output:
            results = pipeline.pipe(documents, given_mentions=given_mentions)
            write_documents(_with_progress(results), output)


@app.command()
def evaluate(
    data: Annotated[str, Argument(help="An annotated file or folder, or a corpus's name.")],
    model: ModelName = None,
    as_json: Annotated[bool, Option("--json", help="Print the scores as JSON.")] = False,
    split: Annotated[str, Option(help="The split to score, where DATA has several.")] = "test",
    format: Format = None,
    given_mentions: GivenMentions = False,
    device: Device = "auto",
    precision: Precision = "auto",
) -> None:
    """Score a model on annotated documents."""
    from relweave.cli.evaluation import gold_documents, score
    from relweave.cli.tables import print_scores

    with reporting():
        gold = gold_documents(data, split, format)
        metrics = score(model, gold, given_mentions, device=device, precision=precision)
        if as_json:
            print(json.dumps(metrics, indent=2))
        else:
            print_scores(metrics, Path(data).name)


@app.command()
def parse(
    inputs: Inputs,
    out: Out = None,
    model: Annotated[str | None, Option(help="A parser that you have trained.")] = None,
    format: Format = None,
    device: Device = "auto",
    precision: Precision = "auto",
) -> None:
    """Text or CoNLL-U tokens to CoNLL-U, with the bracketed tree as a comment."""
    with reporting():
        documents = _read(inputs, format, out)

        from relweave.corpora.conllu import write_conllu
        from relweave.parser.documents import parse_documents
        from relweave.parser.sources import load_parser

        parser = load_parser(model, device=device, precision=precision)
        with writing(out) as output:
            write_conllu(_with_progress(parse_documents(parser, documents)), output)


@app.command()
def draw(
    text: Annotated[str, Argument(help="A sentence, with its pair in <e1></e1> and <e2></e2>.")],
    out: Annotated[Path, Option(help="The picture to write: .png, .svg or .pdf.")],
    model: Annotated[str | None, Option(help="A model to find the pair in plain text.")] = None,
    pruning: Annotated[str, Option(help="Heuristics to apply, as in h1,h4.")] = "",
) -> None:
    """Picture the sequence, constituency and dependency graphs of a pair."""
    with reporting():
        from relweave.cli.drawing import draw_pair

        draw_pair(text, out, model, pruning.lower().strip("[]").replace(",", " ").split())


@app.command()
def explain(
    text: Annotated[
        str | None, Argument(help="A sentence; its pair may be in <e1></e1> and <e2></e2>.")
    ] = None,
    model: ModelName = None,
    relation: Annotated[str | None, Option(help="Show only this relation.")] = None,
    types: Annotated[str, Option(help="The marked pair's labels, as in agent,location.")] = "",
    top: Annotated[int, Option(min=1, help="The features to show for each.")] = 10,
) -> None:
    """Show a maxent or svm model's strongest features: for each relation, or for a sentence."""
    with reporting():
        from relweave import load
        from relweave.cli.explanation import of_model, of_text

        if text is None:
            lines = of_model(load(model), relation, top)
        else:
            labels = [label.strip() for label in types.split(",") if label.strip()]
            lines = of_text(load(model), text, labels, relation, top)
        print("\n".join(lines))


def main() -> None:
    app(prog_name="relweave")


def _read(inputs: list[Path], format: str | None, out: Path | None) -> Iterator[Document]:
    """The inputs' documents, lazily. A wrong path is reported now, before any model loads."""
    if out and out.is_dir():
        raise InputError(f"--out {out} is a folder. Name a file.")
    for path in inputs:
        if path != STANDARD_INPUT and not path.exists():
            raise InputError(f"{path}: no such file or folder.")
    listed = [(path, files_in(path)) for path in inputs]
    if out and out.resolve() in {file.resolve() for _, files in listed for file in files}:
        raise InputError(f"--out {out} is also an input. Write somewhere else.")
    return (each for path, files in listed for each in stream(path, files, format=format))


def _with_progress(documents: Iterable[Document]) -> Iterator[Document]:
    from tqdm import tqdm

    count, words, started = 0, 0, time.perf_counter()
    for document in tqdm(documents, unit=" documents", leave=False, disable=None):
        count, words = count + 1, words + len(document.text.split())
        yield document
    seconds = time.perf_counter() - started
    log.info("%d documents, %d words, %.0f words a second", count, words, words / seconds)
