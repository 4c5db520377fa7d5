"""The source files of the ACE corpora: where they lie, and their text as standoff counts it."""

import html
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from relweave.document import Span
from relweave.errors import ConfigError, InputError

_TEXT, _STANDOFF = ".sgm", ".apf.xml"
_OTHER_LANGUAGES = ("arabic", "chinese")
_FINAL_PASS = "timex2norm"
_PASSES = ("fp1", "fp2", "adj", _FINAL_PASS)
_SOURCES = (
    *("nwire", "bnews", "arabic_treebank", "chinese_treebank", "fisher_transcripts"),
    *("bc", "bn", "cts", "nw", "un", "wl"),
)
_TAG = re.compile(r"<[^>]*>")
_ENTITY_OR_CHARACTER = re.compile(r"&(#?\w{1,32});|.", re.DOTALL)
_XML_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}


class SourceText:
    """The text of an .sgm file without its tags and with its entities decoded."""

    def __init__(self, markup: str) -> None:
        pieces = list(_pieces(_TAG.sub("", markup)))
        self.text = "".join(character for character, _ in pieces)
        # Standoff offsets skip the tags, but count `&amp;` as five positions.
        self._places = [place for place, (_, width) in enumerate(pieces) for _ in range(width)]

    def span(self, first: int, last: int) -> Span | None:
        """Where standoff offsets, the last inclusive, lie in `text`; None if they cover no text."""
        if not 0 <= first <= last < len(self._places):
            return None
        start, end = self._places[first], self._places[last] + 1
        return None if self.text[start:end].isspace() else (start, end)


def decode_entities(text: str) -> str:
    """Unlike `html.unescape`, this keeps what lacks its semicolon, as in `a&copy=1`."""
    return "".join(character for character, _ in _pieces(text))


def _pieces(text: str) -> Iterator[tuple[str, int]]:
    """Each decoded character, and how many characters spell it. Unknown entities stay."""
    for match in _ENTITY_OR_CHARACTER.finditer(text):
        decoded = match[1] and (_XML_ENTITIES.get(match[1].lower()) or html.unescape(match[0]))
        if decoded and len(decoded) == 1:
            yield decoded, len(match[0])
        else:
            yield from ((character, 1) for character in match[0])


@dataclass(frozen=True, slots=True)
class Pair:
    """A document's two files, and its source folder in lower case."""

    name: str
    text: Path
    standoff: Path
    source: str | None


def find_pairs(root: Path, sources: Sequence[str] | None, left_out: Counter[str]) -> list[Pair]:
    """The English documents below `root`, in the order of their names."""
    if not root.is_dir():
        found = "this is not a folder" if root.exists() else "there is no such folder"
        raise InputError(f"{root}: {found}. Set data.root to the unpacked LDC package.")
    root = Path(os.path.normpath(root.absolute()))
    files = _final_pass(root, _of_sources(root, _english_files(root), sources, left_out), left_out)
    texts = {(file.parent, _name(file).lower()): file for file in files if not _is_standoff(file)}
    pairs: dict[str, Pair] = {}
    for file in filter(_is_standoff, files):
        name = _name(file)
        if name.lower() in pairs:
            raise InputError(
                f"{file}: the same document is in {pairs[name.lower()].standoff}. Set data.root "
                "to a folder that holds one copy of the corpus."
            )
        text = texts.pop((file.parent, name.lower()), None)
        if text is None:
            raise InputError(f"{file}: its text is missing. Put {name}{_TEXT} beside it.")
        pairs[name.lower()] = Pair(name, text, file, _source(root, file))
    if not pairs:
        raise InputError(
            f"{root}: found no English pair of NAME{_TEXT} and NAME{_STANDOFF}. Set data.root to "
            "the unpacked LDC package, or to a folder of such pairs."
        )
    left_out[f"{_TEXT} files without an {_STANDOFF}"] += len(texts)
    return [pairs[name] for name in sorted(pairs)]


def _english_files(root: Path) -> list[Path]:
    """Texts and standoff files that are not hidden; only those in English/, if there is one."""
    files = []
    visited = set()
    for name, folders, names in os.walk(root, onerror=_unreadable, followlinks=True):
        folder = Path(name)
        if folder.name.lower() in _OTHER_LANGUAGES or folder.resolve() in visited:
            folders.clear()
            continue
        visited.add(folder.resolve())
        folders[:] = sorted(each for each in folders if not each.startswith("."))
        files += [
            folder / each
            for each in sorted(names)
            if each.lower().endswith((_TEXT, _STANDOFF)) and not each.startswith(".")
        ]
    return [file for file in files if "english" in _folders(root, file)] or files


def _unreadable(error: OSError) -> None:
    raise InputError(f"{error.filename}: {error.strerror}. Make the folder readable.")


def _of_sources(
    root: Path, files: list[Path], sources: Sequence[str] | None, left_out: Counter[str]
) -> list[Path]:
    present = {_source_below(root, file) for file in files}
    names = sorted(name for name in present if name)
    if sources is None or not names:
        return files
    wanted = [str(name).lower() for name in ([sources] if isinstance(sources, str) else sources)]
    unknown = [name for name in wanted if name not in names]
    if unknown or not wanted:
        raise ConfigError(
            f"data.sources names {', '.join(unknown) or 'no folder'}, but the source folders of "
            f"{root} are: {', '.join(names)}. Choose from those, or null for all."
        )
    loose = [file for file in files if _is_standoff(file) and not _source_below(root, file)]
    left_out["documents outside the source folders"] += len(loose)
    return [file for file in files if _source_below(root, file) in wanted]


def _final_pass(root: Path, files: list[Path], left_out: Counter[str]) -> list[Path]:
    """The passes of ACE 2005 annotate the same documents, so only the last one is kept."""
    passes = {file: file.parent.name.lower() for file in files if file.parent != root}
    earlier = {file for file, name in passes.items() if name in _PASSES and name != _FINAL_PASS}
    finished = {file.parent.parent for file, name in passes.items() if name == _FINAL_PASS}
    if unfinished := {file.parent.parent for file in earlier} - finished:
        raise InputError(
            f"{min(unfinished)}: there are annotation passes, but no documents in {_FINAL_PASS}. "
            "Restore that folder, or set data.root to the folder of the pass to read."
        )
    kept = [file for file in files if file not in earlier]
    absent = {_name(file).lower() for file in earlier} - {_name(file).lower() for file in kept}
    left_out[f"documents that are not in {_FINAL_PASS}"] += len(absent)
    return kept


def _source(root: Path, file: Path) -> str | None:
    """A file's source folder, which may be `root` itself or, if that is a pass, its parent."""
    folder = root.parent if root.name.lower() in _PASSES else root
    is_source = folder.name.lower() in _SOURCES or folder.parent.name.lower() == "english"
    return _source_below(root, file) or (folder.name.lower() if is_source else None)


def _source_below(root: Path, file: Path) -> str | None:
    folders = [name for name in _folders(root, file) if name not in _PASSES]
    while "english" in folders:
        del folders[: folders.index("english") + 1]
    return next((name for name in folders if name in _SOURCES), folders[-1] if folders else None)


def _folders(root: Path, file: Path) -> list[str]:
    return [name.lower() for name in file.parent.relative_to(root).parts]


def _is_standoff(file: Path) -> bool:
    return file.name.lower().endswith(_STANDOFF)


def _name(file: Path) -> str:
    """Names contain dots, so only the known suffix is cut."""
    return file.name[: -len(_STANDOFF if _is_standoff(file) else _TEXT)]
