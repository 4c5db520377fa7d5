"""A network as files. A format is a function from a network to the pieces of a file's text."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path

from relweave.errors import ConfigError
from relweave.files import writing
from relweave.network.exports import tables
from relweave.network.exports.dynetml import dynetml
from relweave.network.exports.explorer import explorer
from relweave.network.exports.gexf import gexf
from relweave.network.exports.graphml import graphml
from relweave.network.graph import Network

Writer = Callable[[Network], Iterable[str]]

# For each suffix, what goes before it in each file's name, and that file's writer.
EXPORTS: dict[str, dict[str, Writer]] = {
    ".html": {"": explorer},
    ".graphml": {"": graphml},
    ".gexf": {"": gexf},
    ".xml": {"": dynetml},
    ".csv": {"": tables.edges, ".nodes": tables.nodes, ".evidence": tables.evidence},
}


def files_of(path: Path) -> dict[Path, Writer]:
    """The files that exporting to `path` writes."""
    if path.suffix.lower() not in EXPORTS:
        raise ConfigError(f"{path}: the suffix names the format. Use one of {', '.join(EXPORTS)}.")
    writers = EXPORTS[path.suffix.lower()]
    files = {path.with_stem(path.stem + part): writer for part, writer in writers.items()}
    if folders := [file for file in files if file.is_dir()]:
        raise ConfigError(f"{folders[0]} is a folder. Name a file.")
    return files


def export(network: Network, path: Path) -> list[Path]:
    """No file is replaced until all are written."""
    files = files_of(path)
    with ExitStack() as stack:
        for file, writer in files.items():
            stream = stack.enter_context(writing(file))
            stream.writelines(writer(network))
            stream.flush()
    return list(files)
