"""The corpora that have a name, and the splits of any corpus."""

import json
import os
import random
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from pathlib import Path

from relweave.corpora import re3d
from relweave.corpora.news import news_splits
from relweave.corpora.notices import reported
from relweave.corpora.reading import read, read_gold, stream
from relweave.corpora.spert import SPLIT_NAMES
from relweave.document import Document
from relweave.errors import InputError, first_line, require_choice
from relweave.files import cache_folder, needing_room, read_text

_HERE = Path(__file__).parent
SPLITS = ("train", "dev", "test")


@dataclass
class Corpus:
    train: list[Document]
    dev: list[Document] = field(default_factory=list)
    test: list[Document] = field(default_factory=list)

    def with_dev(self, share: float) -> Corpus:
        """Hold out a share of the training documents as dev: the same ones for every seed."""
        count = len(self.train)
        held = set(random.Random(0).sample(range(count), max(1, round(share * count))))
        return replace(
            self,
            train=[document for index, document in enumerate(self.train) if index not in held],
            dev=[document for index, document in enumerate(self.train) if index in held],
        )

    def without_genres(self, genres: Collection[str]) -> Corpus:
        """Keep documents whose `meta` names one of these genres out of train and dev."""
        train, dev = (
            [document for document in split if document.meta.get("genre") not in genres]
            for split in (self.train, self.dev)
        )
        return Corpus(train, dev, self.test)


def from_files(train: Path, dev: Path | None, test: Path | None, format: str | None) -> Corpus:
    """A user's corpus. A file that holds several splits also serves those that are not named."""
    documents = read_gold(train, format=format)
    corpus = Corpus(select_split(documents, "train"))
    for split, path in (("dev", dev), ("test", test)):
        if path is not None:
            chosen = select_split(read_gold(path, format=format), split)
            if not chosen:
                raise InputError(f"{path}: there are no documents for data.{split}.")
            setattr(corpus, split, chosen)
        elif has_splits(documents):
            setattr(corpus, split, select_split(documents, split))
    return corpus


def has_splits(documents: list[Document]) -> bool:
    """Whether `meta.split` puts the documents in several splits, which must then be kept apart."""
    splits = {_split_of(document) for document in documents}
    if len(splits) < 2 or splits.isdisjoint(SPLITS):
        return False
    if unknown := [document for document in documents if _split_of(document) not in SPLITS]:
        raise InputError(
            f"The documents are in several splits, but that of {unknown[0].id} is "
            f"{unknown[0].meta.get('split')}. Each must be in one of: {', '.join(SPLITS)}."
        )
    return True


def select_split(documents: list[Document], split: str) -> list[Document]:
    """One split of a file that holds several; otherwise all of it."""
    if not has_splits(documents):
        return documents
    return [document for document in documents if _split_of(document) == split]


def _split_of(document: Document) -> str:
    name = str(document.meta.get("split")).strip().lower()
    return SPLIT_NAMES.get(name, name)


def load_corpus(name: str) -> Corpus:
    require_choice("data", name, CORPORA)
    return CORPORA[name]()


def fetch(name: str) -> Path:
    """A public corpus file: from `RELWEAVE_DATA`, or else downloaded once and checked."""
    if folder := os.environ.get("RELWEAVE_DATA"):
        path = Path(folder, name)
        if not path.is_file():
            raise InputError(f"{path} is missing. Add it, or unset RELWEAVE_DATA to download it.")
        return path
    import pooch
    import requests

    digest, url = _addresses()[name]
    target = cache_folder() / "corpora" / name
    try:
        with needing_room(target):
            pooch.retrieve(url, f"sha256:{digest}", fname=target.name, path=target.parent)
    except (OSError, ValueError) as error:
        offline = isinstance(error, requests.ConnectionError | requests.Timeout)
        cause = "the server cannot be reached." if offline else first_line(error)
        raise InputError(
            f"Could not download {name} from {url}: {cause}\n"
            f"Check the connection, or set RELWEAVE_DATA to a folder that holds {name}."
        ) from None
    return target


@cache
def _addresses() -> dict[str, tuple[str, str]]:
    """Each public file's sha256, and its address at a fixed commit."""
    folders = json.loads(read_text(_HERE / "downloads.json"))
    return {
        name: (digest, url + Path(name).name)
        for url, files in folders.items()
        for name, digest in files.items()
    }


def _sample() -> Corpus:
    return Corpus(*(read(_HERE / "sample" / f"{split}.jsonl") for split in SPLITS))


def _semeval() -> Corpus:
    train, test = fetch("semeval/TRAIN_FILE.TXT"), fetch("semeval/TEST_FILE_FULL.TXT")
    return Corpus(read(train), test=read(test))


def _conll04() -> Corpus:
    return from_files(fetch("conll04/conll04.json"), None, None, "spert")


def _scierc() -> Corpus:
    return Corpus(*(read(fetch(f"scierc/{split}.json")) for split in SPLITS))


def _gum() -> Corpus:
    _, *sections = re.split(r"^## (\w+)", read_text(fetch("gum/splits.md")), flags=re.MULTILINE)
    listed = dict(zip(sections[::2], sections[1::2], strict=True))
    # The list also names documents whose text GUM does not distribute.
    names = [re.findall(r"GUM_\w+", listed[split]) for split in SPLITS]
    return Corpus(
        *([_gum_text(n) for n in split if f"gum/dep/{n}.conllu" in _addresses()] for split in names)
    )


def _gum_text(name: str) -> Document:
    (document,) = read(fetch(f"gum/dep/{name}.conllu"))
    (trees,) = read(fetch(f"gum/const/{name}.ptb"))
    document.meta["genre"] = name.split("_")[1]
    for sentence, tree in zip(document.sentences, trees.sentences, strict=True):
        sentence.syntax = replace(sentence.syntax, phrases=tree.syntax.phrases)
    document.check()
    return document


def _re3d() -> Corpus:
    files = [fetch(name) for name in _addresses() if name.startswith("re3d/")]
    corpus = Corpus([])
    held_out = {"Wikipedia": corpus.dev, "BBC Online": corpus.test}
    readings = (re3d.read_re3d(file) for file in files if file.name == re3d.DOCUMENTS)
    for document in reported(chain.from_iterable(readings)):
        held_out.get(document.meta["source"], corpus.train).append(document)
    return corpus


def _redocred() -> Corpus:
    train, test = (read(fetch(f"redocred/{split}_revised.json")) for split in ("dev", "test"))
    return Corpus(train, test=test)


def _news() -> Corpus:
    wikinews, gum = [fetch(f"wikinews/wikinews_{year}.csv") for year in (2019, 2020)], _gum()
    public = {"gum": gum.train + gum.dev, "redocred": _redocred().train, "re3d": _re3d().train}
    return Corpus(**news_splits(wikinews=wikinews, **public))


def load_bbn(root: Path) -> Corpus:
    """The .qa files below a licensed copy of BBN. It has no splits of its own."""
    files = sorted(root.rglob("[!.]*.[qQ][aA]")) if root.is_dir() else []
    if not files:
        raise InputError(f"{root}: found no .qa file. Set data.root to the unpacked LDC package.")
    return Corpus(list(stream(root, files, format="bbn")))


CORPORA: dict[str, Callable[[], Corpus]] = {
    "sample": _sample,
    "semeval": _semeval,
    "conll04": _conll04,
    "scierc": _scierc,
    "gum": _gum,
    "re3d": _re3d,
    "redocred": _redocred,
    "news": _news,
}
