"""`relweave network`: text or labelled documents to a network."""

import gc
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from relweave import load, weave
from relweave.cli import options
from relweave.cli.console import reporting, starting
from relweave.cli.inputs import InputFiles, check_file, looked_into
from relweave.corpora.table import Layout
from relweave.document import Document
from relweave.errors import ConfigError, InputError, require_choice
from relweave.network.exports import files_of
from relweave.network.graph import CO_OCCURS
from relweave.network.lists import read_delete_list, read_thesaurus
from relweave.network.nearness import checked_scope
from relweave.network.periods import UNITS
from relweave.network.thesaurus import Thesaurus
from relweave.network.weaving import LOCAL
from relweave.ontology import Ontology, load_ontology

if TYPE_CHECKING:
    from relweave.pipeline import Pipeline

log = logging.getLogger(__name__)


def network(
    inputs: options.Inputs,
    out: Annotated[
        list[Path],
        Option(help="A .html, .graphml, .gexf, .xml (DyNetML) or .csv file; may be repeated."),
    ],
    model: options.ModelName = None,
    thesaurus: Annotated[
        list[Path] | None, Option(help="A CSV of term, concept, class; may be repeated.")
    ] = None,
    delete_list: Annotated[Path | None, Option(help="Terms to leave out, one a line.")] = None,
    merges: Annotated[Path | None, Option(help="Write every merge here, as a thesaurus.")] = None,
    co_occurrence: Annotated[
        str | None, Option(help="Also tie what shares a sentence, a paragraph, or N words.")
    ] = None,
    unit: Annotated[str | None, Option("--slice", help="Divide by month, quarter or year.")] = None,
    classes: Annotated[str | None, Option(help="Keep these classes: agent,location.")] = None,
    relations: Annotated[str | None, Option(help="Keep these relations: leads,kin_of.")] = None,
    named: Annotated[
        bool | None, Option("--named/--unnamed", help="Keep only named, or unnamed, nodes.")
    ] = None,
    min_score: Annotated[float, Option(min=0, max=1, help="Drop less sure statements.")] = 0.0,
    min_weight: Annotated[int, Option(min=1, help="Drop ties that are stated less often.")] = 1,
    isolates: Annotated[bool, Option(help="Keep the nodes that have no tie.")] = True,
    local: Annotated[
        str, Option(help="Classes whose unnamed mentions belong to their document, or none.")
    ] = ",".join(LOCAL),
    ontology: Annotated[
        str | None,
        Option(help="A name, file or model: the networks and the symmetric relations."),
    ] = None,
    format: options.Format = None,
    text_column: options.TextColumn = None,
    id_column: options.IdColumn = None,
    date_column: options.DateColumn = None,
    date_order: options.DateOrder = None,
    device: options.Device = "auto",
    precision: options.Precision = "auto",
) -> None:
    """Text or labelled documents to a network in which each tie has its sentences."""
    from relweave.cli.extraction import Progress
    from relweave.cli.summary import print_summary

    gc.set_threshold(100_000)  # Nearly all that is built here stays, so collecting finds nothing.
    with reporting():
        layout = Layout(text_column, id_column, date_column, date_order)
        files = InputFiles(inputs, format, None, layout)
        _check_outputs(out, merges, files, [*(thesaurus or []), delete_list])
        if unit is not None:
            require_choice("--slice", unit, UNITS)
        scope = None if co_occurrence is None else checked_scope(co_occurrence)
        scheme = load_ontology(ontology or "metamatrix")
        terms = read_thesaurus(thesaurus, scheme.classes) if thesaurus else None
        deleted = read_delete_list(delete_list) if delete_list else []

        groups = [looked_into(group) for group in files.by_path()]
        texts = [each for group in groups if isinstance(group, list) for each in group]
        pipeline = None
        if texts or (model and terms):
            with starting():
                pipeline = load(model, device=device, precision=precision)
            if ontology is None:
                scheme = pipeline.ontology or scheme
        elif model:
            log.warning("The input is labelled already, so the model is not used.")
        if pipeline and all(isinstance(group, list) for group in groups):
            # A wrong date or label should show now, and not after the model's hours of work.
            rehearsal = weave(texts, layout=layout)
            if unit:
                rehearsal.sliced(unit)
            _check_labels(pipeline, scheme, terms, _listed(classes), _listed(relations))
        with Progress() as progress:
            whole = weave(
                progress.count(_labelled(groups, pipeline)),
                thesaurus=terms,
                delete=deleted,
                co_occurrence=scope,
                local=_listed(local) or (),
                ontology=scheme,
                model=pipeline,
                layout=layout,
            )
            if not whole.sources:
                raise InputError("The input has no documents.")
        known = {"none", *LOCAL, *whole.labels, *(node.cls for node in whole.nodes)}
        if unknown := set(_listed(local) or ()) - known:
            log.warning("--local names no class: %s", ", ".join(sorted(unknown)))
        result = whole.filter(
            classes=_listed(classes),
            relations=_listed(relations),
            named=named,
            min_score=min_score,
            min_weight=min_weight,
            isolates=isolates,
        )
        result = result.sliced(unit) if unit else result
        written = [file for path in out for file in result.save(path)]
        if merges:
            whole.save_merges(merges)
        log.info("Wrote %s", ", ".join(map(str, [*written, merges] if merges else written)))
        print_summary(result)
        files.check()


def _listed(names: str | None) -> list[str] | None:
    return None if names is None else [name.strip() for name in names.split(",") if name.strip()]


def _check_outputs(
    out: list[Path], merges: Path | None, files: InputFiles, lists: list[Path | None]
) -> None:
    check_file(merges)
    taken = {path.resolve() for path in lists if path}
    for path in (*(file for each in out for file in files_of(each)), *([merges] if merges else [])):
        files.protect(path)
        if path.resolve() in taken:
            raise ConfigError(f"{path} is also an input or another output. Write somewhere else.")
        taken.add(path.resolve())


def _check_labels(
    pipeline: Pipeline,
    ontology: Ontology,
    thesaurus: Thesaurus | None,
    classes: list[str] | None,
    relations: list[str] | None,
) -> None:
    tagger, classifier = pipeline.extractor.tagger, pipeline.extractor.classifier
    added = [entry.cls for entry in thesaurus.entries if entry.cls] if thesaurus else []
    for name in classes or ():
        known = {*ontology.classes, *added, *(tagger.labels if tagger else ())}
        require_choice("--classes", name, sorted(known))
    for name in relations or ():
        known = {*ontology.relations, CO_OCCURS, *(classifier.labels if classifier else ())}
        require_choice("--relations", name, sorted(known))


def _labelled(groups: list[Iterable[Document]], pipeline: Pipeline | None) -> Iterator[Document]:
    for group in groups:
        yield from pipeline.pipe(group) if pipeline and isinstance(group, list) else group
