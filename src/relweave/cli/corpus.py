"""The commands that work on annotated files without a model: inspect and convert."""

import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from relweave.cli.inputs import InputFiles, check_file
from relweave.corpora.named import CORPORA, from_files, load_corpus
from relweave.corpora.notices import collecting, reported
from relweave.corpora.writing import WRITERS, write
from relweave.errors import InputError, require_choice

if TYPE_CHECKING:
    from relweave.segmentation import Segmenter


def inspect_corpus(
    data: str, dev: Path | None, test: Path | None, format: str | None, language: str, as_json: bool
) -> str:
    from relweave.summary import summarize

    with collecting() as notices:
        if data not in CORPORA or Path(data).exists():
            corpus = from_files(Path(data), dev, test, format)
        elif dev or test:
            raise InputError(f"{data} has its own splits. --dev and --test go with your own files.")
        else:
            corpus = load_corpus(data)
    summary = summarize(corpus, language)
    summary.notices[:0] = notices
    if as_json:
        return json.dumps(summary.to_record(), indent=2, ensure_ascii=False)
    return "\n".join([str(summary), *([""] if summary.notices else []), *map(str, summary.notices)])


def convert_files(
    inputs: list[Path], to: str | None, out: Path | None, format: str | None, language: str
) -> None:
    to = to or ("conll" if out and out.suffix.lower() == ".conll" else "documents")
    require_choice("--to", to, WRITERS)
    if to != "brat":
        check_file(out)
    files = InputFiles(inputs, format, out)
    losses = write(files, to, out, lambda each: _segmenter(language)(each, annotated=True))
    list(reported(losses, f"Changed to fit {to}"))
    files.check()


@cache
def _segmenter(language: str) -> Segmenter:
    from relweave.segmentation import Segmenter  # Most conversions need no tokens, nor spaCy.

    return Segmenter(language)
