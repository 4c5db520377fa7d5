"""The ACE reader, on invented files in the format of the licensed corpora."""

import shutil
import subprocess
import sys
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from relweave.corpora.ace import read_ace
from relweave.document import Mention, Relation
from relweave.errors import ConfigError, InputError

PEOPLE = ["Ada Quill", "Bo Marsh", "Cy Okafor", "Di Lund", "Ed Varga"]
FIRMS = ["Acme", "Borealis", "Cobalt Works"]
TOWNS = ["Oslo", "Lima", "Perth", "Accra"]


def write_ace_corpus(root, year, documents=6):
    """Write a small package below `root`, and return `root`.

    The documents alternate between two sources (nwire and bnews, or nw and bn), and each has
    four mentions and two relations.
    """
    folders = ["nwire", "bnews"] if year == 2004 else ["nw/timex2norm", "bn/timex2norm"]
    id_tag = "DOCNO" if year == 2004 else "DOCID"
    employs = ("EMP-ORG", "Employ-Staff") if year == 2004 else ("ORG-AFF", "Employment")
    for number in range(documents):
        name = f"NEWS{year}0101.{number:04}"
        person, firm, town = (names[number % len(names)] for names in (PEOPLE, FIRMS, TOWNS))
        body = f"{person} works for\n{firm}. The engineer lives in {town}.\n"
        markup = f"<DOC>\n<{id_tag}>{name}</{id_tag}>\n<TEXT>\n{body}</TEXT>\n</DOC>\n"
        counted = f"\n{name}\n\n{body}"
        name_at, noun_at, phrase_at, firm_at, town_at = (
            (quote, counted.index(quote), counted.index(quote) + len(quote) - 1)
            for quote in (person, "engineer", "The engineer", firm, town)
        )
        write_pair(
            Path(root, "data", "English", folders[number % 2]),
            markup,
            entity("PER", mention("a", name_at), mention("b", noun_at, phrase_at, "NOM")),
            entity("ORG", mention("c", firm_at), subtype="Commercial"),
            entity("GPE", mention("d", town_at), subtype="Population-Center"),
            relation(year, *employs, ("a", "c")),
            relation(year, "PHYS", "Located", ("b", "d")),
            name=name,
        )
    return root


def write_pair(folder, markup, *elements, name="doc"):
    folder.mkdir(parents=True, exist_ok=True)
    standoff = (
        '<?xml version="1.0"?>\n<!DOCTYPE source_file SYSTEM "apf.dtd">\n'
        f'<source_file URI="{name}.sgm" SOURCE="newswire" TYPE="text">\n'
        f'<document DOCID="{name}">\n{"".join(elements)}</document>\n</source_file>\n'
    )
    (folder / f"{name}.sgm").write_bytes(markup.encode())
    (folder / f"{name}.apf.xml").write_bytes(standoff.encode())


def charseq(quote, first, last):
    return f'<charseq START="{first}" END="{last}">{escape(quote)}</charseq>'


def mention(id, head, extent=None, kind="NAM"):
    """`head` and `extent` are each a quote, its START and its END."""
    return (
        f'<entity_mention ID="{id}" TYPE="{kind}"><extent>{charseq(*(extent or head))}</extent>'
        f"<head>{charseq(*head)}</head></entity_mention>\n"
    )


def types(label, subtype):
    return f'TYPE="{label}"' + (f' SUBTYPE="{subtype}"' if subtype else "")


def entity(label, *children, subtype=None):
    return f'<entity ID="E" {types(label, subtype)}>\n{"".join(children)}</entity>\n'


def relation(year, label, subtype, *pairs, also=""):
    """Arg-2 is written first, so that a reader that goes by position fails."""
    argument = {
        2004: '<rel_mention_arg ENTITYMENTIONID="{}" ARGNUM="{}"/>',
        2005: '<relation_mention_argument REFID="{}" ROLE="Arg-{}"/>',
    }[year]
    mentions = "".join(
        f'<relation_mention ID="M">{also}{argument.format(tail, 2)}{argument.format(head, 1)}'
        "</relation_mention>\n"
        for head, tail in pairs
    )
    return f'<relation ID="R" {types(label, subtype)}>\n{mentions}</relation>\n'


SENTENCE = "<TEXT>The pilot left Oslo</TEXT>"
PILOT = entity("PER", mention("p", ("pilot", 4, 8), ("The pilot", 0, 8), "NOM"))
OSLO = entity("GPE", mention("o", ("Oslo", 15, 18)), subtype="Population-Center")
both_years = pytest.mark.parametrize("year", [2004, 2005])


@pytest.fixture
def read(tmp_path):
    def read(markup, *elements, year=2005, **options):
        write_pair(tmp_path, markup, *elements)
        (document,) = read_ace(tmp_path, **options)
        return document

    return read


def offsets(document):
    return [(each.start, each.end) for each in document.mentions]


def genres(documents):
    return [document.meta.get("genre") for document in documents]


@pytest.mark.parametrize(("year", "label"), [(2004, "EMP-ORG"), (2005, "ORG-AFF")])
def test_a_package_is_read_without_warnings(tmp_path, caplog, year, label):
    documents = read_ace(write_ace_corpus(tmp_path, year))
    assert [each.id for each in documents] == [f"NEWS{year}0101.000{n}" for n in range(6)]
    assert documents[0].triples() == [("Ada Quill", label, "Acme"), ("engineer", "PHYS", "Oslo")]
    assert not any(each.sentences for each in documents)
    assert not caplog.messages


def test_offsets_skip_tags_but_count_the_header_and_newlines(read, caplog):
    markup = '<DOC>\n<DOCID> X1 </DOCID>\n<QUOTE\nPREVIOUSPOST="a\nb"/>Ada left</DOC>'
    document = read(markup, entity("PER", mention("a", ("Ada", 6, 8))))
    assert (document.text, offsets(document)) == ("\n X1 \nAda left", [(6, 9)])
    assert not caplog.messages


@pytest.mark.parametrize(
    ("written", "decoded"),
    [
        *[("&amp;", "&"), ("&AMP;", "&"), ("&lt;", "<"), ("&Gt;", ">"), ("&#233;", "é")],
        *[("&eacute;", "é"), ("&amp;lt;", "&lt;"), ("&lt;b&gt;", "<b>")],
        *[("&", "&"), ("&LR;", "&LR;"), ("&copy=", "&copy="), ("é𝔸", "é𝔸")],
    ],
)
def test_offsets_count_characters_before_entities_are_decoded(read, caplog, written, decoded):
    before, after = len(written), len(decoded)
    document = read(
        f"<TEXT>A{written}B hired Bo</TEXT>",
        entity("ORG", mention("a", (f"A{decoded}B", 0, before + 1))),
        entity("PER", mention("b", ("Bo", before + 9, before + 10))),
    )
    assert document.text == f"A{decoded}B hired Bo"
    assert offsets(document) == [(0, after + 2), (after + 9, after + 11)]
    assert not caplog.messages


@pytest.mark.parametrize("quote", ["A&amp;", "A&AMP;", "A&amp;amp;"])
def test_a_span_may_end_in_an_entity_however_it_is_quoted(read, caplog, quote):
    element = entity("ORG", mention("a", ("?", 0, 5))).replace(">?<", f">{quote}<")
    assert offsets(read("A&AMP;B", element)) == [(0, 2)]
    assert not caplog.messages


def test_spans_may_wrap_and_cut_tokens(read, caplog):
    document = read("pro-New\nYork-ish", entity("GPE", mention("a", ("New York", 4, 11))))
    assert document.quote(document.mentions[0]) == "New\nYork"
    assert not caplog.messages


@both_years
def test_a_crlf_copy_gives_the_same_documents(tmp_path, caplog, year):
    original = read_ace(write_ace_corpus(tmp_path, year))
    for file in tmp_path.rglob("NEWS*"):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert read_ace(tmp_path) == original
    assert not caplog.messages


def test_carriage_returns_stay_if_the_offsets_count_them(read, caplog):
    document = read("<DOC>\r\nHi\r\nAda</DOC>", entity("PER", mention("a", ("Ada", 6, 8))))
    assert (document.text, offsets(document)) == ("\r\nHi\r\nAda", [(6, 9)])
    assert not caplog.messages


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_mismatch_is_warned_about(read, caplog, newline):
    document = read(f"Hi{newline}Bob left", entity("PER", mention("E1-7", ("Ada", 3, 5))))
    assert document.quote(document.mentions[0]) == "Bob"
    (message,) = caplog.messages
    assert message.startswith("doc: ")
    assert "mention E1-7: its head quotes 'Ada', but the text has 'Bob'" in message


def test_mentions_cover_their_heads_in_the_order_of_the_text(read):
    assert read(SENTENCE, OSLO, PILOT).mentions == [
        Mention(4, 9, "PER", named=False, mention_type="NOM", extra={"extent": [0, 9]}),
        Mention(15, 19, "GPE", True, None, None, "Population-Center", "NAM", {"extent": [15, 19]}),
    ]


def test_mentions_may_cover_their_extents(read):
    assert read(SENTENCE, PILOT, spans="extents").mentions == [
        Mention(0, 9, "PER", named=False, head_span=(4, 9), mention_type="NOM")
    ]


def test_the_names_of_an_entity_are_not_mentions(read):
    names = f"<entity_attributes><name>{charseq('Oslo', 15, 18)}</name></entity_attributes>"
    assert read(SENTENCE, entity("GPE", names)).mentions == []


def test_a_head_outside_its_extent_is_left_out(read, caplog):
    element = entity("PER", mention("a", ("Oslo", 15, 18), ("The pilot", 0, 8)))
    assert read(SENTENCE, element, spans="extents").mentions[0].head_span is None
    assert "heads that are not inside their extent: 1" in caplog.text


def test_an_extent_beyond_the_text_is_left_out(read, caplog):
    element = entity("GPE", mention("a", ("Oslo", 15, 18), ("Oslo.", 15, 19)))
    assert read(SENTENCE, element).mentions[0].extra == {}
    assert "extents that cover no text: 1" in caplog.text


@pytest.mark.parametrize(("first", "last"), [(15, 19), (-1, 2), (8, 4), (3, 3)])
def test_a_mention_that_covers_no_text_is_left_out(read, caplog, first, last):
    lost = entity("GPE", mention("o", ("Oslo", first, last)))
    document = read(SENTENCE, PILOT, lost, relation(2005, "PHYS", "Near", ("p", "o")))
    assert (offsets(document), document.relations) == ([(4, 9)], [])
    assert "mentions that cover no text: 1" in caplog.text
    assert "unresolved argument: 1" in caplog.text


@both_years
def test_relations_go_from_the_first_argument_to_the_second(read, year):
    relations = [
        relation(year, "PHYS", "Near", ("p", "o")),
        relation(year, "DISC", "", ("o", "p")),
    ]
    assert read(SENTENCE, OSLO, PILOT, *relations, year=year).relations == [
        Relation(0, 1, "PHYS", extra={"subtype": "Near"}),
        Relation(1, 0, "DISC"),
    ]
    assert read(SENTENCE, OSLO, PILOT, *relations, year=year, subtypes=True).relations == [
        Relation(0, 1, "PHYS.Near"),
        Relation(1, 0, "DISC"),
    ]


@both_years
def test_duplicates_merge_and_keep_their_relations(read, caplog, year):
    document = read(
        SENTENCE,
        *(PILOT, OSLO, entity("PER", mention("twin", ("pilot", 4, 8)))),
        entity("ORG", mention("club", ("Oslo", 15, 18))),
        relation(year, "PHYS", "Near", ("p", "o"), ("twin", "o"), ("p", "o"), ("p", "twin")),
        relation(year, "ART", "", ("twin", "club")),
        year=year,
    )
    assert [each.label for each in document.mentions] == ["PER", "GPE", "ORG"]
    assert [(r.head, r.tail, r.label) for r in document.relations] == [
        (0, 1, "PHYS"),
        (0, 2, "ART"),
    ]
    assert "duplicate mentions (merged): 1" in caplog.text
    assert "repeated relation mentions: 2" in caplog.text
    assert "join a mention to itself: 1" in caplog.text


def test_one_warning_counts_what_the_corpus_loses(tmp_path, caplog):
    time = '<relation_mention_argument REFID="t" ROLE="Time-Within"/>'
    elements = [
        *(PILOT, OSLO, '<value ID="v"/><timex2 ID="t"/><event ID="e"/>'),
        relation(2005, "PHYS", "Near", ("p", "o"), also=time),
        relation(2005, "METONYMY", "", ("o", "p")),
        relation(2005, "ART", "", ("p", "nobody"), ("nobody", "o")),
        relation(2005, "GEN-AFF", ""),
    ]
    for name in "ab":
        write_pair(tmp_path, SENTENCE, *elements, name=name)
    (tmp_path / "c.sgm").write_text(SENTENCE)
    assert [each.triples() for each in read_ace(tmp_path)] == [[("pilot", "PHYS", "Oslo")]] * 2
    assert caplog.messages == [
        f"{tmp_path}: left out of ACE: .sgm files without an .apf.xml: 1; METONYMY "
        "relations: 2; Time-* arguments: 2; events: 2; relation mentions with an unresolved "
        "argument: 4; relations without a mention: 2; time expressions: 2; values: 2"
    ]


@pytest.mark.parametrize(
    ("year", "folder", "expected"),
    [
        (2004, ".", ["nwire", "bnews"]),
        (2004, "data/English", ["nwire", "bnews"]),
        (2004, "data/English/bnews", ["bnews"]),
        (2005, ".", ["nw", "bn"]),
        (2005, "data/English/nw", ["nw"]),
        (2005, "data/English/nw/timex2norm", ["nw"]),
    ],
)
def test_the_root_may_be_at_any_level(tmp_path, monkeypatch, year, folder, expected):
    write_ace_corpus(tmp_path, year, documents=2)
    assert genres(read_ace(tmp_path / folder)) == expected
    monkeypatch.chdir(tmp_path / folder)
    assert genres(read_ace(Path())) == expected


def test_other_languages_and_hidden_files_are_not_read(tmp_path):
    write_ace_corpus(tmp_path, 2004, documents=1)
    write_pair(tmp_path / "data/English/arabic_treebank", SENTENCE, name="translated")
    for stray in ("data/Arabic/nwire/a", "data/CHINESE/nwire/a", "docs/a", "data/English/._a"):
        (tmp_path / stray).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / f"{stray}.apf.xml").write_bytes(b"\xff")
    assert genres(read_ace(tmp_path)) == ["nwire", "arabic_treebank"]
    with pytest.raises(InputError, match="no English pair"):
        read_ace(tmp_path / "data/Arabic")


def test_names_may_have_any_case_and_dots(tmp_path):
    folder = tmp_path / "ENGLISH/UN/TIMEX2NORM"
    write_pair(folder, SENTENCE)
    (folder / "doc.sgm").rename(folder / "ALT.TRAVEL_01.02.SGM")
    (folder / "doc.apf.xml").rename(folder / "alt.Travel_01.02.APF.xml")
    (document,) = read_ace(tmp_path, sources=["Un"])
    assert (document.id, document.meta) == ("alt.Travel_01.02", {"genre": "un"})


def test_linked_folders_are_followed_once(tmp_path):
    write_pair(tmp_path / "elsewhere", SENTENCE)
    (tmp_path / "English").mkdir()
    (tmp_path / "English/nwire").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "English/loop").symlink_to(tmp_path / "English")
    assert genres(read_ace(tmp_path / "English")) == ["nwire"]


@both_years
def test_only_the_final_pass_is_read(tmp_path, caplog, year):
    for earlier in ("fp1", "fp2", "adj"):
        write_pair(tmp_path / "nw" / earlier, SENTENCE, PILOT)
    write_pair(tmp_path / "nw/fp1", SENTENCE, name="abandoned")
    write_pair(tmp_path / "nw/timex2norm", SENTENCE, OSLO)
    assert [offsets(each) for each in read_ace(tmp_path)] == [[(15, 19)]]
    assert "documents that are not in timex2norm: 1" in caplog.text


def test_an_earlier_pass_is_read_only_as_the_root(tmp_path):
    write_pair(tmp_path / "nw/adj", SENTENCE)
    with pytest.raises(InputError, match=r"nw: .* no documents in timex2norm"):
        read_ace(tmp_path)
    assert genres(read_ace(tmp_path / "nw/adj")) == ["nw"]


@pytest.mark.parametrize("sources", [["bnews"], "bnews"])
def test_sources_pick_folders(tmp_path, caplog, sources):
    write_ace_corpus(tmp_path, 2004)
    write_pair(tmp_path / "data/English", SENTENCE)
    assert genres(read_ace(tmp_path, sources=sources)) == ["bnews"] * 3
    assert "documents outside the source folders: 1" in caplog.text


@pytest.mark.parametrize(
    ("root", "inner", "genre"),
    [("flat", "", None), ("English", "", None), ("wl", "timex2norm", "wl")],
)
def test_sources_have_no_effect_without_source_folders(tmp_path, root, inner, genre):
    write_pair(tmp_path / root / inner, SENTENCE)
    assert genres(read_ace(tmp_path / root, sources=["nwire", "bnews"])) == [genre]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sources": ["nwire", "nw"]}, "names nw, but .* are: bnews, nwire"),
        ({"sources": []}, "names no folder, but .* are: bnews, nwire"),
        ({"spans": "head"}, "data.spans=head .* heads, extents"),
    ],
)
def test_a_wrong_setting_lists_the_choices(tmp_path, options, message):
    with pytest.raises(ConfigError, match=message):
        read_ace(write_ace_corpus(tmp_path, 2004), **options)


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent", "no such folder"), ("ace.tgz", "not a folder"), (".", "no English pair")],
)
def test_a_root_without_a_corpus_is_an_error(tmp_path, name, message):
    (tmp_path / "ace.tgz").touch()
    with pytest.raises(InputError, match=rf"{message}.*Set data\.root") as caught:
        read_ace(tmp_path / name)
    assert str(caught.value).startswith(f"{tmp_path / name}: ")


def test_a_missing_text_is_an_error(tmp_path):
    write_pair(tmp_path, SENTENCE, name="a.1")
    (tmp_path / "a.1.sgm").unlink()
    with pytest.raises(InputError, match=r"a\.1\.apf\.xml: .* Put a\.1\.sgm beside it"):
        read_ace(tmp_path)


def test_two_copies_of_a_document_are_an_error(tmp_path):
    shutil.copytree(write_ace_corpus(tmp_path / "one", 2004), tmp_path / "two")
    with pytest.raises(InputError, match=r"two.*the same document is in .*one copy"):
        read_ace(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</source_file>", "", r"malformed \(.*line \d+"),
        ("document", "article", "expected one <document>"),
        ('START="4"', 'START="four"', "mention p: START and END must be numbers"),
        (' TYPE="PER"', "", "entity E has no TYPE"),
    ],
)
def test_a_broken_standoff_file_is_an_error(tmp_path, old, new, message):
    write_pair(tmp_path, SENTENCE, PILOT)
    file = tmp_path / "doc.apf.xml"
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(InputError, match=rf"doc\.apf\.xml: .*{message}.*Restore the file"):
        read_ace(tmp_path)


def test_a_text_in_a_windows_code_page_is_read(tmp_path):
    write_pair(tmp_path, SENTENCE)
    (tmp_path / "doc.sgm").write_bytes("Zoë left".encode("cp1252"))
    assert read_ace(tmp_path)[0].text == "Zoë left"


def test_the_dtd_is_not_loaded(tmp_path, read):
    (tmp_path / "apf.dtd").write_text("<!not a DTD")
    assert offsets(read(SENTENCE, PILOT)) == [(4, 9)]


def test_the_reader_imports_neither_torch_nor_spacy():
    code = "import sys, relweave.corpora.ace; assert not {'torch', 'spacy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
