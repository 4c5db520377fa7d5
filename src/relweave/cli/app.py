"""The `relweave` command. Each command imports what it needs, so that `--help` is quick."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from relweave.cli.comparison import compare
from relweave.cli.console import reporting, starting
from relweave.cli.inputs import InputFiles, check_file
from relweave.cli.network import network
from relweave.cli.options import (
    DateColumn,
    DateOrder,
    Device,
    Format,
    GivenMentions,
    IdColumn,
    Inputs,
    Language,
    ModelName,
    Out,
    Precision,
    TextColumn,
)
from relweave.corpora.table import Layout
from relweave.files import writing

app = typer.Typer(
    help="Find the entities in text and the relations between them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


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
    text_column: TextColumn = None,
    id_column: IdColumn = None,
    date_column: DateColumn = None,
    date_order: DateOrder = None,
    given_mentions: GivenMentions = False,
    device: Device = "auto",
    precision: Precision = "auto",
    ray: Annotated[
        str | None, Option(metavar="ADDRESS", help="A Ray cluster: auto, HOST:PORT or local.")
    ] = None,
    workers: Annotated[
        int | None, Option(min=1, help="With --ray, the workers; by default all that fit.")
    ] = None,
    worker_cpus: Annotated[
        int | None, Option(min=1, help="With --ray, the CPUs of each worker; by default 1.")
    ] = None,
) -> None:
    """Text to documents with mentions and relations, as JSON Lines.

    With --out, a run that was stopped resumes when the same command is given again.
    """
    from relweave.cli.cluster import requested

    with reporting():
        check_file(out)
        cluster = requested(ray, workers, worker_cpus)
        layout = Layout(text_column, id_column, date_column, date_order)
        files = InputFiles(inputs, format, out, layout)

        from relweave.cli.extraction import extract_documents

        extract_documents(
            files,
            model,
            out,
            given_mentions=given_mentions,
            device=device,
            precision=precision,
            cluster=cluster,
        )
        files.check()


app.command()(network)
app.command()(compare)


@app.command()
def evaluate(
    data: Annotated[str, Argument(help="An annotated file or folder, or a corpus's name.")],
    model: ModelName = None,
    as_json: Annotated[bool, Option("--json", help="Print the scores as JSON.")] = False,
    split: Annotated[str, Option(help="The split to score, where DATA has several.")] = "test",
    mapping: Annotated[str | None, Option(help="The ontology's mapping for DATA's labels.")] = None,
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
        metrics = score(model, gold, given_mentions, mapping, device=device, precision=precision)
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
        check_file(out)
        files = InputFiles(inputs, format, out)

        with starting():
            from relweave.cli.extraction import Progress
            from relweave.corpora.conllu import write_conllu
            from relweave.nn.memory import keep_few_kernels
            from relweave.parser.documents import parse_documents
            from relweave.parser.sources import load_parser

            keep_few_kernels()
            parser = load_parser(model, device=device, precision=precision)
        with Progress() as progress, writing(out) as output:
            write_conllu(progress.count(parse_documents(parser, files)), output)
        files.check()


@app.command()
def convert(
    inputs: Inputs,
    to: Annotated[
        str | None, Option(help="documents (the default), brat, or conll (for --out NAME.conll).")
    ] = None,
    out: Annotated[Path | None, Option(help="The file to write; for brat, a new folder.")] = None,
    format: Format = None,
    language: Language = "en",
) -> None:
    """Any corpus format to documents, brat or CoNLL columns."""
    from relweave.cli.corpus import convert_files

    with reporting():
        convert_files(inputs, to, out, format, language)


@app.command()
def inspect(
    data: Annotated[str, Argument(help="An annotated file or folder, or a corpus's name.")],
    dev: Annotated[Path | None, Option(help="The dev split that goes with DATA.")] = None,
    test: Annotated[Path | None, Option(help="The test split that goes with DATA.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the summary as JSON.")] = False,
    format: Format = None,
    language: Language = "en",
) -> None:
    """Count a corpus's labels, and list each annotation that cannot be used."""
    from relweave.cli.corpus import inspect_corpus

    with reporting():
        print(inspect_corpus(data, dev, test, format, language, as_json))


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
