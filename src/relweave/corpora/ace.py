"""ACE 2004 (LDC2005T09) and ACE 2005 (LDC2006T06): .sgm texts with .apf.xml standoff files."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from relweave.corpora.sgml import Pair, SourceText, decode_entities, find_pairs
from relweave.document import Document, Mention, Relation, Span
from relweave.errors import InputError, located, require_choice
from relweave.files import read_text

log = logging.getLogger(__name__)

SPANS = ("heads", "extents")
_NOT_READ = {"value": "values", "timex2": "time expressions", "event": "events"}
_RESTORE = "Restore the file from the LDC package."


def read_ace(
    root: Path,
    *,
    spans: str = "heads",
    subtypes: bool = False,
    sources: Sequence[str] | None = None,
) -> list[Document]:
    """The English documents below `root`, in the order of their names.

    `spans` says whether a mention covers its head or its extent, `subtypes` whether a relation's
    label is `TYPE.SUBTYPE`, and `sources` which source folders are read (None for all). The
    schemas and layouts of the two years do not clash, so this reads both.
    One warning counts all that was left out.
    """
    require_choice("data.spans", spans, SPANS)
    left_out: Counter[str] = Counter()
    pairs = find_pairs(Path(root).expanduser(), sources, left_out)
    documents = [_read_pair(pair, spans, subtypes, left_out) for pair in pairs]
    if counts := [f"{what}: {count}" for what, count in sorted(left_out.items()) if count]:
        log.warning("%s: left out of ACE: %s", root, "; ".join(counts))
    return documents


def _read_pair(pair: Pair, spans: str, subtypes: bool, left_out: Counter[str]) -> Document:
    markup, xml = read_text(pair.text), read_text(pair.standoff)
    with located(pair.standoff):
        standoff = _parse(xml)
        source = _aligned(markup, standoff, pair.name)
        mentions, indices = _mentions(standoff, source, spans, left_out)
        relations = _relations(standoff, indices, subtypes, left_out)
        meta = {"genre": pair.source} if pair.source else {}
        document = Document(source.text, pair.name, meta, mentions, relations)
        document.check()
    for tag, what in _NOT_READ.items():
        left_out[what] += len(standoff.findall(tag))
    return document


def _parse(xml: str) -> Element:
    """The `document` element. The parser accepts the DOCTYPE and does not load its DTD."""
    parser = ElementTree.XMLParser()
    parser.entity["AMP"] = "&"
    try:
        documents = ElementTree.fromstring(xml, parser).findall("document")
    except ElementTree.ParseError as error:
        raise InputError(f"the XML is malformed ({error}). {_RESTORE}") from None
    if len(documents) != 1:
        raise InputError(
            f"expected one <document> in <source_file>, found {len(documents)}. {_RESTORE}"
        )
    return documents[0]


def _aligned(markup: str, standoff: Element, name: str) -> SourceText:
    """The text that the offsets fit best, with a warning about those that do not fit.

    Carriage returns may have been counted by the annotators or added by a later copy; only the
    quotes in the standoff file can tell.
    """
    readings = map(SourceText, dict.fromkeys([re.sub(r"\r+\n", "\n", markup), markup]))
    checked = [(source, _mismatches(standoff, source)) for source in readings]
    source, mismatches = min(checked, key=lambda each: len(each[1]))
    if mismatches:
        log.warning(
            "%s: offsets do not match their charseq; check that the .sgm file is unaltered. %s",
            name,
            "; ".join(mismatches),
        )
    return source


def _mismatches(standoff: Element, source: SourceText) -> list[str]:
    mismatches = []
    for mention in standoff.iter("entity_mention"):
        for part in ("head", "extent"):
            quote = mention.findtext(f"{part}/charseq")
            if quote is None:
                continue
            span = _span(mention, part, source)
            found = source.text[span[0] : span[1]] if span else ""
            # A quote copied from the .sgm file and then escaped still holds its entities.
            if _squeezed(found) not in (_squeezed(quote), _squeezed(decode_entities(quote))):
                mismatches.append(
                    f"mention {mention.get('ID')}: its {part} quotes {quote[:60]!r}, but the "
                    f"text has {found[:60]!r}"
                )
    return mismatches


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _span(mention: Element, part: str, source: SourceText) -> Span | None:
    charseq = mention.find(f"{part}/charseq")
    if charseq is None:
        return None
    first, last = charseq.get("START", ""), charseq.get("END", "")
    try:
        return source.span(int(first), int(last))
    except ValueError:
        raise InputError(
            f"mention {mention.get('ID')}: START and END must be numbers, but its {part} has "
            f"{first!r} and {last!r}. {_RESTORE}"
        ) from None


def _mentions(
    standoff: Element, source: SourceText, spans: str, left_out: Counter[str]
) -> tuple[list[Mention], dict[str, int]]:
    """The mentions in the order of the text, and the index that each mention id leads to."""
    mentions: dict[tuple[int, int, str], Mention] = {}
    keys = {}
    for entity in standoff.iter("entity"):
        for element in entity.iter("entity_mention"):
            mention = _mention(entity, element, source, spans, left_out)
            if mention is None:
                continue
            key = keys[_required(element, "ID")] = (mention.start, mention.end, mention.label)
            if key in mentions:
                left_out["duplicate mentions (merged)"] += 1
            mentions.setdefault(key, mention)
    order = {key: index for index, key in enumerate(sorted(mentions))}
    return [mentions[key] for key in order], {id: order[key] for id, key in keys.items()}


def _mention(
    entity: Element, element: Element, source: SourceText, spans: str, left_out: Counter[str]
) -> Mention | None:
    head, extent = _span(element, "head", source), _span(element, "extent", source)
    span = head if spans == "heads" else extent
    if span is None:
        left_out["mentions that cover no text"] += 1
        return None
    kind = element.get("TYPE") or None
    mention = Mention(
        *span,
        _required(entity, "TYPE"),
        named=kind == "NAM" if kind else None,
        subtype=entity.get("SUBTYPE") or None,
        mention_type=kind,
    )
    if spans == "heads":
        if extent:
            mention.extra["extent"] = list(extent)
        else:
            left_out["extents that cover no text"] += 1
    elif head and mention.start <= head[0] and head[1] <= mention.end:
        mention.head_span = head
    else:
        left_out["heads that are not inside their extent"] += 1
    return mention


def _relations(
    standoff: Element, indices: dict[str, int], subtypes: bool, left_out: Counter[str]
) -> list[Relation]:
    relations: dict[tuple[int, int, str], Relation] = {}
    for relation in standoff.iter("relation"):
        label, subtype = _required(relation, "TYPE"), relation.get("SUBTYPE")
        elements = list(relation.iter("relation_mention"))
        if label == "METONYMY":
            left_out["METONYMY relations"] += 1
            continue
        if not elements:
            left_out["relations without a mention"] += 1
        if subtype and subtypes:
            label = f"{label}.{subtype}"
        for element in elements:
            arguments = _arguments(element)
            left_out["Time-* arguments"] += sum(role.startswith("Time") for role, _ in arguments)
            roles = {role: indices.get(id) for role, id in arguments}
            head, tail = roles.get("Arg-1"), roles.get("Arg-2")
            if head is None or tail is None:
                left_out["relation mentions with an unresolved argument"] += 1
            elif head == tail:
                left_out["relation mentions that join a mention to itself"] += 1
            elif (head, tail, label) in relations:
                left_out["repeated relation mentions"] += 1
            else:
                extra = {"subtype": subtype} if subtype and not subtypes else {}
                relations[head, tail, label] = Relation(head, tail, label, extra=extra)
    return list(relations.values())


def _arguments(relation_mention: Element) -> list[tuple[str, str]]:
    """Each argument's role, as 2005 spells it, and the id that it points to."""
    return [
        (f"Arg-{each.get('ARGNUM')}", each.get("ENTITYMENTIONID", ""))
        for each in relation_mention.iter("rel_mention_arg")
    ] + [
        (each.get("ROLE", ""), each.get("REFID", ""))
        for each in relation_mention.iter("relation_mention_argument")
    ]


def _required(element: Element, attribute: str) -> str:
    if value := element.get(attribute):
        return value
    raise InputError(f"{element.tag} {element.get('ID', 'element')} has no {attribute}. {_RESTORE}")
