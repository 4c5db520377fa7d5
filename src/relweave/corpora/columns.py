"""CoNLL columns: a token a line with its tag, in IO, IOB1, BIO, BIOES or BILOU."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from relweave.corpora.notices import Notice, Reading
from relweave.document import Document, Mention
from relweave.errors import InputError

DOCUMENT_START = "-DOCSTART-"
_TAG = re.compile(r"([BIESLU])[-_](\S.*)")
_MOST_COLUMNS = 12
_NO_ENTITY = ("O", "o", "0", "_", "-")
_CHUNKS = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "INTJ", "CONJP", "LST", "UCP"}
_TOKEN_HEADING = re.compile(r"(?i)words?|tokens?|form")
_TAG_HEADING = re.compile(r"(?i)(ner?|entity|bio|iob2?|)[ _-]?(tags?|labels?)|ner|bio|iob2?|entity")
_SENTENCE_HEADING = re.compile(r"(?i)sent(ence)?[ _-]?(id|idx|no|number)")
_SEPARATED_TAG = re.compile(r'([,;])"?(?:O|[BIESLU][-_][^\s,;"]+)"?$')
_TITLE_LINES = 8
_SAMPLED_LINES = 500


class _Row(NamedTuple):
    line: int
    cells: list[str]


def is_columns(opening: str) -> bool:
    """Whether most lines have the same few columns, with tags in one of them."""
    rows = [row.cells for row in _below_header(list(_rows(opening))) if row.cells]
    if rows and rows[0][0] == DOCUMENT_START:
        return True
    (width, count), *_ = [*Counter(map(len, rows)).most_common(1), (0, 0)]
    if count < max(2, 0.6 * len(rows)) or width > _MOST_COLUMNS:
        return False
    columns = list(zip(*(cells for cells in rows if len(cells) == width), strict=True))
    return any(map(_holds_tags, columns[1:]))


def read_columns(text: str) -> Reading:
    """A document for each -DOCSTART-; or for each sentence, if they divide nothing."""
    rows = _below_header(list(_rows(text)))
    documents = [sentences for sentences in _documents(rows) if sentences]
    if len(documents) == 1:
        documents = [[sentence] for sentence in documents[0]]
    every = [sentence for sentences in documents for sentence in sentences]
    if not every:
        return
    tag_column, *others = _tag_columns([row for sentence in every for row in sentence])
    for column in others:
        yield Notice(f"column {column + 1}", "further columns of tags, left out")
    # Some files number the words of each sentence before giving them.
    numbered = tag_column > 1 and all(
        row.cells[0] in (str(index), str(index + 1)) for s in every for index, row in enumerate(s)
    )
    for sentences in documents:
        document = Document.from_tokens([row.cells[numbered] for row in s] for s in sentences)
        for sentence, placed in zip(sentences, document.sentences, strict=True):
            tokens = placed.tokens or []
            for start, end, label in _spans([row.cells[tag_column] for row in sentence]):
                document.mentions.append(Mention(tokens[start][0], tokens[end][1], label))
        document.check()
        yield document


def _rows(text: str) -> Iterator[_Row]:
    """Each line's cells. Only a tab or a space divides them, as a token may be any other."""
    lines = re.split(r"\r*\n|\r", text)
    for number, line in enumerate(_from_spreadsheet(lines), 1):
        cells = line.split("\t" if "\t" in line.strip(" \t") else " ")
        cells = [cell.strip(" \t") for cell in cells if cell.strip(" \t")]
        is_tagged = any(cell in _NO_ENTITY or _TAG.match(cell) for cell in cells[1:][-2:])
        if not line.startswith("#") or (is_tagged and not re.match(r"# \S+ = ", line)):
            yield _Row(number, cells if line.strip() else [])


def _from_spreadsheet(lines: list[str]) -> list[str]:
    """With tabs, where most lines end in a comma or a semicolon and a tag."""
    filled = [line for line in lines[:_SAMPLED_LINES] if line.strip(',;" ')]
    marks = Counter(match[1] for line in filled if (match := _SEPARATED_TAG.search(line)))
    (separator, count), *_ = [*marks.most_common(1), ("", 0)]
    if count <= len(filled) / 2:
        return lines
    try:
        return ["\t".join(next(csv.reader([line], delimiter=separator), [])) for line in lines]
    except csv.Error as error:
        raise InputError(f"not a table of tokens and tags: {error}") from None


def _below_header(rows: list[_Row]) -> list[_Row]:
    """The token and the tag of each row under a header that names them; else the rows as given."""
    for index, (_, names) in enumerate(rows[:_TITLE_LINES]):
        token, tag = (
            next((column for column, name in enumerate(names) if heading.fullmatch(name)), None)
            for heading in (_TOKEN_HEADING, _TAG_HEADING)
        )
        if token is not None and tag is not None:
            return [
                _Row(line, [cells[token], cells[tag]] if len(cells) > max(token, tag) else cells)
                for line, cells in _by_sentence(rows[index + 1 :], names)
            ]
        if _holds_tags(names[-1:]):
            break
    return rows


def _by_sentence(rows: list[_Row], names: list[str]) -> Iterator[_Row]:
    """With an empty row wherever a column of sentence numbers changes."""
    numbered = [column for column, name in enumerate(names) if _SENTENCE_HEADING.fullmatch(name)]
    for _, own in groupby(rows, lambda row: [row.cells[column:][:1] for column in numbered]):
        yield from (*own, _Row(0, []))


def _documents(rows: list[_Row]) -> Iterator[list[list[_Row]]]:
    sentences: list[list[_Row]] = [[]]
    for row in [*rows, _Row(0, [DOCUMENT_START])]:
        if not row.cells:
            sentences.append([])
        elif row.cells[0] == DOCUMENT_START:
            yield [sentence for sentence in sentences if sentence]
            sentences = [[]]
        else:
            sentences[-1].append(row)


def _holds_tags(cells: Sequence[str]) -> bool:
    return sum(cell == "O" or bool(_TAG.match(cell)) for cell in cells) > len(cells) / 2


def _tag_columns(rows: list[_Row]) -> list[int]:
    """The column to read, then others that hold entities: the first is outermost by custom."""
    widths = [len(row.cells) for row in rows]
    width = max(sorted(set(widths), reverse=True), key=widths.count)
    for row in rows:
        if len(row.cells) != width or width < 2:
            raise InputError(
                f"line {row.line}: expected {max(width, 2)} columns, from the token to its tag, "
                f"but found {' '.join(row.cells)[:60]!r}. Mend the line, or start it with #."
            )
    labels = {
        column: {tag[2] for row in rows if (tag := _TAG.match(row.cells[column]))}
        for column in range(1, width)
        if _holds_tags([row.cells[column] for row in rows])
    }
    entities = [column for column, found in labels.items() if not found <= _CHUNKS]
    last = width - 1
    if not entities or (last not in labels and any(row.cells[last] == "O" for row in rows)):
        return [last]
    return entities


def _spans(tags: list[str]) -> Iterator[tuple[int, int, str]]:
    """Each mention's first and last token. One rule reads every scheme, as conlleval's does."""
    start, label = 0, None
    for index, tag in enumerate([*tags, "O"]):
        prefix, name = match.groups() if (match := _TAG.match(tag)) else ("I", tag)
        if tag in ("B", "I"):  # A file with one class may leave it out.
            prefix, name = tag, "entity"
        if label and (name != label or prefix in "BSU"):
            yield start, index - 1, label
            label = None
        if label is None and tag not in _NO_ENTITY:
            start, label = index, name
        if label and prefix in "ELSU":
            yield start, index, label
            label = None
