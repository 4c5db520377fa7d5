"""Documents to examples: sentences, tokens, and the words that each mention covers."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from relweave.document import Document, Sentence, Span
from relweave.errors import ConfigError, first_line
from relweave.example import Example, Placed
from relweave.limits import LONGEST_SENTENCE, check_length
from relweave.syntax import BRACKET_NAMES, Syntax, join

if TYPE_CHECKING:
    from spacy.language import Language

_SURROGATE = re.compile("[\ud800-\udfff]")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|[\f\u2029]")
_AFTER_STOP = re.compile(r"\b(\w{2,6}|\w\.\w)\.\s+(?=([A-Z][a-z]*)(?:,?\s+[a-z0-9]|(?<=The)\s))")
_NEVER_FINAL = frozenset(
    {
        "mr",
        "mrs",
        "ms",
        "messrs",
        "dr",
        "prof",
        "rev",
        "gen",
        "adm",
        "sen",
        "rep",
        "gov",
        "st",
        "mt",
    }
    | {"vs", "e.g", "i.e"}
)
# spaCy tries its affix rules again after each affix that it takes off, which is quadratic.
_LONGEST_TOKEN = 200
_UNBROKEN_RUN = re.compile(rf"\S{{{_LONGEST_TOKEN}}}(?=\S)")
_INNER_HYPHEN = re.compile(r"(?<=[\w.])-(?=\w)")
# spaCy keeps every word that it has seen, so a long stream gets a fresh tokenizer now and then.
_LARGEST_VOCABULARY = 200_000
_GROUP_WORDS = 20_000
_COLUMNS: list[int | str] = ["IDX", "LENGTH", "IS_SPACE", "SENT_START"]


class Segmenter:
    """Splits documents by spaCy's rules for a language, keeping sentences and tokens they bring.

    With `compounds`, a hyphen inside a word does not split it.
    """

    def __init__(self, language: str, *, compounds: bool = False) -> None:
        self.language, self.compounds = language, compounds
        if language != "en":
            self.prepare()

    def prepare(self) -> None:
        """Load the rules now. That takes seconds, which documents with tokens need not wait."""
        self._rules = self._blank()

    def __call__(self, document: Document, *, annotated: bool) -> list[Example]:
        """A document's sentences.

        With `annotated` they carry its mentions and its relations within a sentence; a token is
        split, and sentences are joined, where a mention needs it. Without, the annotations have
        no influence, as a fair test of a tagger requires.
        """
        check_length(len(document.text))
        sentences = self._sentences(document)
        if not annotated or not document.mentions:
            return [_example(document.text, sentence) for sentence in sentences]
        spans = [document.trimmed(mention) for mention in document.mentions]
        boundaries = sorted({offset for span in spans for offset in span})
        examples = [
            _example(document.text, _split_tokens(sentence, boundaries))
            for sentence in _join_sentences(sentences, spans)
        ]
        _annotate(examples, document, spans)
        return examples

    def groups(
        self, documents: Iterable[Document], *, annotated: bool
    ) -> Iterator[list[tuple[Document, list[Example]]]]:
        """Documents with their examples, lazily, in groups that are worth sorting by length."""
        group, words = [], 0
        for document in documents:
            examples = self(document, annotated=annotated)
            group.append((document, examples))
            words += 1 + sum(len(example.words) for example in examples)
            if words >= _GROUP_WORDS:
                yield group
                group, words = [], 0
        if group:
            yield group

    @cached_property
    def _rules(self) -> Language:
        return self._blank()

    def _blank(self) -> Language:
        import spacy
        from spacy.attrs import IS_PUNCT, IS_SPACE, LANG, NORM

        try:
            rules = spacy.blank(self.language)
        except ImportError as error:
            raise ConfigError(
                f"There is no tokenizer for the language '{self.language}'. Use a code such as "
                f"en or de, or xx for general rules. spaCy says: {first_line(error)}"
            ) from None
        rules.add_pipe("sentencizer")
        # Most of the time of a new word would go into attributes that nothing here reads.
        vocabulary: Any = rules.vocab
        getters, read = vocabulary.lex_attr_getters, (LANG, NORM, IS_SPACE, IS_PUNCT)
        vocabulary.lex_attr_getters = {key: getters[key] for key in read if key in getters}
        return rules

    def _sentences(self, document: Document) -> list[Sentence]:
        """The given sentences, with tokens, and those found in the text that they leave out."""
        text = document.text
        sentences, position = [], 0
        for sentence in document.sentences:
            sentences += self._split(text, position, sentence.start)
            if not sentence.tokens:
                pieces = self._split(text, sentence.start, sentence.end)
                sentence = replace(sentence, tokens=[t for p in pieces for t in p.tokens or []])
            if sentence.tokens:
                sentences.append(sentence)
            position = sentence.end
        return sentences + self._split(text, position, len(text))

    def _split(self, whole: str, start: int, end: int) -> list[Sentence]:
        if not whole[start:end].strip():
            return []
        if len(self._rules.vocab) > _LARGEST_VOCABULARY:
            self.prepare()
        text = _SURROGATE.sub("\ufffd", whole[start:end])
        cuts = [0, *(match.end() for match in _UNBROKEN_RUN.finditer(text)), len(text)]
        tokens: list[Span] = []
        firsts = {0}
        for left, right in pairwise(cuts):
            doc = self._rules(self._rules.tokenizer(text[left:right]))
            rows = doc.to_array(_COLUMNS).astype("int64").tolist()
            for index, length, is_space, opens in rows:
                if opens == 1 and index:
                    firsts.add(_with_opening_marks(tokens, start + left + index, is_space))
                if not is_space:
                    tokens.append((start + left + index, start + left + index + length))
                    if self.compounds:
                        _join_compound(whole, tokens)
        openings = [match.end() for match in _BLANK_LINE.finditer(text)]
        # spaCy ends no sentence at an abbreviation, though "Ltd. The" shows that one does end.
        stop_words = self._rules.Defaults.stop_words
        openings += [
            match.start(2)
            for match in _AFTER_STOP.finditer(text)
            if match[2].lower() in stop_words and match[1].lower() not in _NEVER_FINAL
        ]
        firsts.update(bisect_left(tokens, (start + opening,)) for opening in openings)
        return [
            _sentence(whole, piece)
            for first, last in pairwise(sorted({*firsts, len(tokens)}))
            for piece in _pieces(whole, tokens[first:last])
        ]


def has_compounds(documents: Iterable[Document]) -> bool:
    """Whether the tokens that documents bring have more hyphens inside words than on their own."""
    balance = 0
    for document in documents:
        for start, end in (token for each in document.sentences for token in each.tokens or []):
            if "-" in (word := document.text[start:end]):
                balance += len(_INNER_HYPHEN.findall(word)) - (word == "-")
    return balance > 0


def _join_compound(text: str, tokens: list[Span]) -> None:
    if len(tokens) > 2:
        (start, before), hyphen, (after, end) = tokens[-3:]
        is_between = hyphen == (before, after) == (before, before + 1)
        if is_between and _INNER_HYPHEN.match(text, before) and end - start <= _LONGEST_TOKEN:
            tokens[-3:] = [(start, end)]


def _pieces(text: str, tokens: list[Span]) -> Iterator[list[Span]]:
    """A sentence, or one past the limit in parts that end where a name is least likely to go on."""

    def fitness(cut: int) -> tuple[bool, bool, int]:
        (start, gap), (after, end) = tokens[cut - 1 : cut + 1]
        is_plain = text[start:gap].islower() and text[after:end].islower()
        return is_plain or text[start:gap] in (",", ";"), "\n" in text[gap:after], cut

    done = 0
    while len(tokens) - done > LONGEST_SENTENCE:
        cut = max(range(done + LONGEST_SENTENCE // 2, done + LONGEST_SENTENCE), key=fitness)
        yield tokens[done:cut]
        done = cut
    yield tokens[done:]


def _sentence(text: str, tokens: list[Span]) -> Sentence:
    """A final abbreviation gives up its full stop, so that a mention can end before it."""
    start, end = tokens[-1]
    if end - start > 1 and text[end - 1] == "." and text[end - 2].isalpha():
        tokens[-1:] = [(start, end - 1), (end - 1, end)]
    return Sentence(tokens[0][0], end, tokens)


def _with_opening_marks(tokens: list[Span], position: int, is_space: bool) -> int:
    """Where a sentence starts: spaCy leaves its opening quote with the sentence before."""
    first = len(tokens)
    while not is_space and first and tokens[first - 1][1] == position and len(tokens) - first < 3:
        first -= 1
        position = tokens[first][0]
    detached = first and tokens[first - 1][1] != position and len(tokens) - first < 3
    return first if detached else len(tokens)


def _example(text: str, sentence: Sentence) -> Example:
    tokens = sentence.tokens or []
    words = [text[start:end] for start, end in tokens]
    if not text[sentence.start : sentence.end].isascii():
        words = [_SURROGATE.sub("\ufffd", word) for word in words]
    return Example([BRACKET_NAMES.get(word, word) for word in words], tokens, sentence.syntax)


def _join_sentences(sentences: list[Sentence], spans: list[Span]) -> list[Sentence]:
    starts = [sentence.start for sentence in sentences]
    crossed = {
        index
        for start, end in spans
        for index in range(max(1, bisect_right(starts, start)), bisect_left(starts, end))
    }
    firsts = [index for index in range(len(sentences) + 1) if index not in crossed]
    return [_joined(sentences[first:last]) for first, last in pairwise(firsts)]


def _joined(parts: list[Sentence]) -> Sentence:
    tokens = [part.tokens or [] for part in parts]
    syntax = join([part.syntax for part in parts], [len(each) for each in tokens])
    return Sentence(parts[0].start, parts[-1].end, [t for each in tokens for t in each], syntax)


def _split_tokens(sentence: Sentence, boundaries: list[int]) -> Sentence:
    if sentence.syntax.has_tree:  # Its tokens are the leaves, so mentions take whole ones.
        return sentence
    tokens: list[Span] = []
    for start, end in sentence.tokens or []:
        inside = boundaries[bisect_right(boundaries, start) : bisect_left(boundaries, end)]
        tokens += pairwise([start, *inside, end])
    syntax = sentence.syntax if tokens == sentence.tokens else Syntax()
    return Sentence(sentence.start, sentence.end, tokens, syntax)


def _covered(tokens: list[Span], span: Span) -> Span:
    """The tokens that a span touches, or the nearest one if it lies between two."""
    first = min(bisect_right(tokens, span[0], key=lambda token: token[1]), len(tokens) - 1)
    return first, max(first + 1, bisect_left(tokens, span[1], key=lambda token: token[0]))


def _annotate(examples: list[Example], document: Document, spans: list[Span]) -> None:
    ends = [example.offsets[-1][1] for example in examples]
    places = {}
    for index in sorted(range(len(spans)), key=lambda i: (spans[i][0], -spans[i][1])):
        mention = document.mentions[index]
        number = min(bisect_right(ends, spans[index][0]), len(examples) - 1)
        example = examples[number]
        start, end = _covered(example.offsets, spans[index])
        head = None
        if mention.head_span:
            head = min(max(start, _covered(example.offsets, mention.head_span)[1] - 1), end - 1)
        places[index] = (number, len(example.mentions))
        example.mentions.append(Placed(start, end, mention, head))
    for relation in document.relations:
        (number, head), (other, tail) = places[relation.head], places[relation.tail]
        if number == other:
            examples[number].relations.append(replace(relation, head=head, tail=tail))
