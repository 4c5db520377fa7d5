"""What `relweave explain` prints."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from relweave.corpora.semeval import from_markup, has_markup
from relweave.document import Document
from relweave.errors import ConfigError, InputError, require_choice
from relweave.pipeline import Pipeline
from relweave.relations.classes import NIL
from relweave.relations.sparse.explanation import Reason, class_name, explain, strongest
from relweave.relations.sparse.linear import LinearClassifier


def of_model(pipeline: Pipeline, relation: str | None, top: int) -> Iterator[str]:
    classifier = _linear(pipeline, relation)
    for number, (label, _) in enumerate(classifier.classes.meanings):
        reasons = strongest(classifier, number, top)
        if number != NIL and relation in (None, label) and reasons:
            yield class_name(classifier, number)
            yield from _lines(reasons)


def of_text(
    pipeline: Pipeline, text: str, types: list[str], relation: str | None, top: int
) -> Iterator[str]:
    """A marked pair, whatever its class; in plain text, each relation that the model finds."""
    classifier = _linear(pipeline, relation)
    marked = has_markup(text)
    if not marked and pipeline.task == "relations":
        raise InputError("This model finds no mentions. Mark the pair with <e1></e1>, <e2></e2>.")
    document = _typed(from_markup(text), types, classifier) if marked else pipeline(text)
    examples = [e for e in pipeline.segmenter(document, annotated=True) if e.has_pair]
    lines: list[str] = []
    for example, syntax in zip(examples, pipeline.syntax(examples), strict=True):
        for found in explain(classifier, replace(example, syntax=syntax), top):
            label, _ = classifier.classes.meanings[found.best]
            if marked or (found.best != NIL and relation in (None, label)):
                first, second = (document.quote(example.mentions[i].mention) for i in found.pair)
                best, rival = (class_name(classifier, n) for n in (found.best, found.rival))
                lines.append(f"arg1 = {first}, arg2 = {second}")
                lines.append(f"{best}, score {found.probability:.2f}; ahead of {rival} by")
                lines += _lines(found.reasons)
    yield from lines or ["No relation was found."]


def _linear(pipeline: Pipeline, relation: str | None) -> LinearClassifier:
    classifier = pipeline.extractor.classifier
    if not isinstance(classifier, LinearClassifier):
        raise ConfigError("Only a model with classifier=maxent or svm has features to show.")
    if relation is not None:
        require_choice("--relation", relation, classifier.labels)
    return classifier


def _typed(document: Document, types: list[str], classifier: LinearClassifier) -> Document:
    known = classifier.attributes.values.get("entity_type", [])
    if len(known) > 1 and len(types) != 2:
        raise InputError(f"Give the pair's labels, as in --types {known[0]},{known[1]}.")
    for mention, label in zip(document.mentions, types or known * 2, strict=False):
        require_choice("--types", label, known)
        mention.label = label
    return document


def _lines(reasons: Iterable[Reason]) -> list[str]:
    return [
        *(f"  {weight:+.3f}  {where:<6}  {subgraph}" for weight, where, subgraph in reasons),
        "",
    ]
