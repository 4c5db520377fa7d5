"""Ontologies as YAML files, and as the same plain values inside a saved model."""

import json
import reprlib
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from relweave.document import NAMEDNESS, Covers
from relweave.errors import InputError, located
from relweave.files import read_text
from relweave.ontology.model import LabelMap, Ontology, RelationType

FORMAT = 1
BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}
_KEYS = "format extends rename drop classes like relations networks mappings"
_SAVED = "model.json"
_NOTHING = ("", "~", "null", "none")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


class _Loader(yaml.BaseLoader):
    """Every value is text, so that a label such as NO stays a label, and no key may repeat."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        keys = [key.value for key, _ in node.value]
        for index, (key, _) in enumerate(node.value):
            if key.value in keys[:index]:
                raise InputError(f"line {key.start_mark.line + 1}: '{key.value}' is given twice")
        return super().construct_mapping(node, deep)


def load_ontology(source: str | Path = "metamatrix") -> Ontology:
    """A built-in ontology by its name, or any other by its file or by the model that has it."""
    return _load(str(source), Path(), ())


def from_values(values: Any, base: Ontology | None = None) -> Ontology:
    values, base = _section(values, _KEYS), base or Ontology([])
    if str(values.get("format", FORMAT)) != str(FORMAT):
        raise InputError(f"it has format {values['format']}, not {FORMAT}. Upgrade relweave.")
    earlier = [*base.classes, *base.relations]
    with located("rename and drop"):
        pairs = _table(values.get("rename")).items()
        renamed = {_one([old], earlier or None): _one(new) for old, new in pairs}
        ontology = base.revised(renamed, _names(values.get("drop"), earlier))
    with located("classes"):
        for name in _names(values.get("classes")):
            ontology = ontology.with_class(name)
    for name, like in _table(values.get("like")).items():
        with located(f"like: {name}"):
            ontology = ontology.with_class(name, _one(like, ontology.classes))
    if not ontology.classes:
        raise InputError("it has no classes. List them, as in 'classes: [agent, location]'.")
    for key, read in (("relations", _relation), ("networks", _network), ("mappings", _mapping)):
        entries = dict(getattr(ontology, key))
        for name, value in _table(values.get(key)).items():
            with located(f"{key}: {name}"):
                entries[name] = read(value, ontology)
        ontology = replace(ontology, **{key: entries})  # type: ignore[arg-type]
    return ontology


def to_values(ontology: Ontology) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "classes": ontology.classes,
        "relations": {
            name: [
                {"head": [h], "tail": [t], "symmetric": kind.symmetric}
                for h, t in sorted(kind.joins)
            ]
            for name, kind in ontology.relations.items()
        },
        "networks": {name: [*map(list, pairs)] for name, pairs in ontology.networks.items()},
        "mappings": {
            name: vars(each) | {"covers": each.covers._asdict()}
            for name, each in ontology.mappings.items()
        },
    }


def _load(source: str, folder: Path, extending: tuple[Path, ...]) -> Ontology:
    path = BUILT_IN.get(source.lower()) or folder / Path(source).expanduser()
    if saved := [file for file in (path / _SAVED, path / "model" / _SAVED) if file.is_file()]:
        with located(saved[0]):
            return from_values(_of_model(read_text(saved[0])))
    if not path.is_file():
        raise InputError(
            f"The ontology {source} is no file or model, nor one of: {', '.join(BUILT_IN)}."
        )
    text = read_text(path)
    with located(path):
        if path.resolve() in extending:
            raise InputError("it extends itself")
        try:
            values = _section(yaml.load(text, _Loader), _KEYS)
        except (yaml.YAMLError, RecursionError) as error:
            raise InputError(f"not valid YAML: {' '.join(str(error).split())}") from None
        bases = _names(values.get("extends"))
        base = _load(_one(bases), path.parent, (*extending, path.resolve())) if bases else None
        return from_values(values, base)


def _of_model(description: str) -> Any:
    with suppress(ValueError, AttributeError):
        if values := json.loads(description).get("ontology"):
            return values
    raise InputError("this model has no ontology")


def _relation(value: Any, ontology: Ontology) -> RelationType:
    joins: set[tuple[str, str]] = set()
    symmetric = False
    for each in value if isinstance(value, list) else [value]:
        entry = _section(each, "head tail symmetric")
        heads, tails = (_names(entry.get(end), ontology.classes) for end in ("head", "tail"))
        if not heads or not tails:
            raise InputError("it needs the classes of its head and of its tail")
        joins.update(product(heads, tails))
        symmetric |= _TRUTHS[_one(str(entry.get("symmetric", False)).lower(), _TRUTHS)]
    return RelationType(frozenset(joins | {(t, h) for h, t in joins if symmetric}), symmetric)


def _network(value: Any, ontology: Ontology) -> list[tuple[str, str]]:
    several = isinstance(value, list) and all(isinstance(each, list) for each in value)
    pairs = [_names(each, ontology.classes) for each in (value if several else [value])]
    if {*map(len, pairs)} != {2}:
        raise InputError("a network is between two classes, as in [agent, location]")
    return [(first, second) for first, second in pairs]


def _mapping(value: Any, ontology: Ontology) -> LabelMap:
    entry = _section(value, "mentions relations without covers")
    stated = _section(entry.get("covers"), "mentions relations")
    tables, covers = [], []
    for key, known in (("mentions", ontology.classes), ("relations", list(ontology.relations))):
        tables.append({k: _names(meant, known) for k, meant in _table(entry.get(key)).items()})
        finer = [f"{name}:{part}" for name in ontology.classes for part in NAMEDNESS.values()]
        meant = sorted({name for names in tables[-1].values() for name in names})
        covers.append(_names(stated[key], [*known, *finer]) if key in stated else meant)
    return LabelMap(tables[0], tables[1], _names(entry.get("without")), Covers(*covers))


def _table(value: Any) -> dict[str, Any]:
    if value is None or (isinstance(value, str) and value.lower() in _NOTHING):
        return {}
    if not isinstance(value, dict):
        raise InputError(f"expected lines of 'name: value', found {reprlib.repr(value)}")
    return value


def _section(value: Any, keys: str) -> dict[str, Any]:
    """A table with fixed keys, in any letter case."""
    return {_one(key.lower(), keys.split()): each for key, each in _table(value).items()}


def _names(value: Any, known: Collection[str] | None = None) -> list[str]:
    """A list, or one or more names with commas between; each as `known` spells it."""
    if value is None or isinstance(value, str):
        value = [] if not value or value.lower() in _NOTHING else value.split(",")
    if not isinstance(value, list) or not all(isinstance(n, str) and n.strip() for n in value):
        raise InputError(f"expected a name or a list of names, found {reprlib.repr(value)}")
    names = [name.strip() for name in value]
    if known is None:
        return names
    spellings = {name.lower(): name for name in known}
    for name in names:
        if name.lower() not in spellings:
            plain = (each for each in known if ":" not in each)
            raise InputError(f"'{name}' is not known. There are: {', '.join(plain) or 'none'}.")
    return [name if name in known else spellings[name.lower()] for name in names]


def _one(value: Any, known: Collection[str] | None = None) -> str:
    names = _names(value, known)
    if len(names) != 1:
        raise InputError(f"expected one name, found {reprlib.repr(value)}")
    return names[0]
