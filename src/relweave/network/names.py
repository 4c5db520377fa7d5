"""What a mention's words say about its entity, once the accidents of spelling are gone.

The word lists are English. Folding and acronyms work in any language.
"""

import re
import unicodedata
from typing import NamedTuple

from relweave.document import Mention
from relweave.network import lexicon

_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b\ufeff]")
_PLAIN = str.maketrans(
    {"\u2019": "'", "\u2018": "'", "\u00f8": "o", "\u0142": "l", "\u0111": "d", "\u0131": "i"}
)
# Other control characters stay, so that they keep two names apart.
_BREAKS = re.compile('[ \t\r\n_,"\u201c\u201d\u2010-\u2014]+|(?<=\\w)-(?=\\w)')
_STOPS = re.compile(r"(?<=[^\W\d])\.(?=\s|$)|(?<=\b[^\W\d])\.")
_SPACES = re.compile("[ \t\r\n\u00a0]+")
_POSSESSIVE = re.compile("(?<=\\w) ?['\u2019][sS]$|(?<=s) ?['\u2019]$")
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_NUMBER = re.compile(r"[\d,.]+")
_ACRONYM = re.compile(r"[A-Z][A-Za-z&]{0,6}[A-Z]")
_PLURAL_ENDINGS = {"s": [""], "ies": ["y"], "ves": ["f", "fe"], "men": ["man"]}
_PLURAL_ENDINGS |= {f"{stem}es": [stem] for stem in ("s", "x", "z", "ch", "sh", "o")}

_LONGEST_NAME = 7
_PHRASE_WORDS = frozenset({"and", "or", "'s", "who"})

PERSON, GROUP, PLACE, EVENT, TIME = "agent", "organization", "location", "event", "time"


class Name(NamedTuple):
    """One way of writing an entity of one class."""

    cls: str
    named: bool
    key: str
    """Folded, and without determiners, titles, a possessive or a company's legal form."""
    label: str
    """As written, without determiners and titles."""
    is_acronym: bool = False


def fold(text: str) -> str:
    """Without letter case, accents, the stops of abbreviations and the kind of word break."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(_PLAIN)
    return _BREAKS.sub(" ", _STOPS.sub("", plain)).strip(" ").replace(" & ", " and ") or text


def spaced(text: str) -> str:
    """On one line, with single spaces."""
    return text if text.isalpha() else _SPACES.sub(" ", text).strip(" ")


def printable(text: str) -> str:
    """With a visible symbol for each character that XML, UTF-8 or a terminal cannot take."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda m: chr(0x2400 + ord(m[0])) if m[0] < " " else "\ufffd", text)


def role(cls: str) -> str:
    """The meta-matrix class that a corpus's label, such as PER or ORG, stands for."""
    return lexicon.ROLES.get(cls.casefold().partition(":")[0], cls)


def is_pronoun(text: str) -> bool:
    """Not US or WHO."""
    return text.casefold() in lexicon.PRONOUNS and (len(text) == 1 or not text.isupper())


def is_possessive(text: str) -> bool:
    return bool(_POSSESSIVE.search(text))


def is_named(mention: Mention, text: str) -> bool:
    if mention.named is not None:
        return mention.named
    return {"NAM": True, "NOM": False}.get(mention.mention_type or "", looks_named(text))


def looks_named(text: str) -> bool:
    """For a mention that does not say: a name's last word is not in small letters."""
    words = [word for word in _POSSESSIVE.sub("", text).split() if any(map(str.isalpha, word))]
    return not words or not words[-1].islower()


def analyse(text: str, cls: str, named: bool) -> Name:
    """`text` is `spaced`."""
    bare = _POSSESSIVE.sub("", text)
    words, possessive = bare.split(" "), text[len(bare) :]
    kind = role(cls)
    if not named:
        concept = " ".join(_concept(words, kind))
        return Name(cls, False, fold(concept), concept)
    if len(words) > 1 and words[0].casefold() == "the":
        words = words[1:]
    if kind == PERSON:
        words = _without_titles(words)
        return Name(cls, True, fold(" ".join(words)), " ".join(words))
    # An apostrophe at the end of a thing's name may be part of it, as in McDonald's.
    label = " ".join(words) + ("" if possessive.startswith(" ") else possessive)
    core = words
    while kind == GROUP and len(core) > 1 and fold(core[-1]) in lexicon.LEGAL_FORMS:
        core = core[:-1]
    is_acronym = kind != TIME and bool(_ACRONYM.fullmatch(" ".join(core).replace(".", "")))
    return Name(cls, True, fold(" ".join(core)), label, is_acronym)


def singulars(key: str) -> list[str]:
    """What the phrase would be if its last word were a plural."""
    before, space, last = key.rpartition(" ")
    if last in lexicon.NOT_PLURALS or last.endswith("ss") or len(last) < 3:
        return []
    if last in lexicon.IRREGULAR_PLURALS:
        return [before + space + lexicon.IRREGULAR_PLURALS[last]]
    endings = (ending for ending in _PLURAL_ENDINGS if last.endswith(ending))
    return [
        key.removesuffix(ending) + stem for ending in endings for stem in _PLURAL_ENDINGS[ending]
    ]


def initials(key: str) -> set[str]:
    """The acronyms that a name of several words may have."""
    words = key.split(" ")
    main = [word for word in words if word not in lexicon.MINOR_WORDS]
    if len(main) < 2:
        return set()
    return {"".join(word[:1] for word in chosen) for chosen in (words, main)}


def short_forms(key: str) -> tuple[set[str], set[str]]:
    """What a person may be called for short: by surname, and otherwise."""
    words = key.split(" ")
    if len(words) > _LONGEST_NAME or not _PHRASE_WORDS.isdisjoint(words):
        return set(), set()  # Some corpora mark whole phrases, and these hold others' names.
    if words[-1] in lexicon.GENERATIONS:  # Without it, the full name is the father's.
        return {" ".join(words[-2:]), words[-2]} - {key} if len(words) > 1 else set(), set()
    surnames = {" ".join(words[start:]) for start in range(max(1, len(words) - 4), len(words))}
    others = {words[0], f"{words[0]} {words[-1]}", f"{words[0][:1]} {words[-1]}"}
    return surnames, others - surnames - {key} if len(words) > 1 else set()


def _without_titles(words: list[str]) -> list[str]:
    """What follows the last title. One such as King may be a name, so it must come first."""
    start = 0
    for index, word in enumerate(words[:-1]):
        folded = fold(word)
        is_title = folded in lexicon.TITLES or (
            index == start and folded in lexicon.NAMELIKE_TITLES
        )
        is_title |= index > 1 and folded == "state" and fold(words[index - 2]) == "secretary"
        if is_title and fold(words[index + 1]) not in lexicon.MINOR_WORDS | lexicon.GENERATIONS:
            start = index + 1
    return words[start:]


def _concept(words: list[str], kind: str) -> list[str]:
    """Without determiners and numbers. A time needs its number, and "her son" is not "his son"."""
    is_amount = kind == TIME or words[-1].casefold() in lexicon.QUANTITIES
    while len(words) > 1:
        first = words[0].casefold()
        counts = not is_amount and (first in lexicon.QUANTITIES or bool(_NUMBER.fullmatch(first)))
        owns = kind != PERSON and first in lexicon.POSSESSIVES
        if not (first in lexicon.ARTICLES or counts or owns):
            break
        words = words[1:]
    return words
