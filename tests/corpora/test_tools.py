import json

import pytest

import relweave
from relweave.corpora.reading import read_gold
from relweave.errors import InputError
from relweave.segmentation import Segmenter
from tests.corpora.samples import (
    LINKS,
    SPANS,
    TEXT,
    TOOLS,
    brat,
    doccano,
    label_studio,
    lines,
    links_of,
    load,
    prodigy,
    quotes_of,
    save,
    spans_of,
    task,
)


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_nested_and_repeated_names_keep_their_places(tmp_path, tool, encoding):
    files = {name: content.replace("\n", "\r\n\r\n") for name, content in tool().items()}
    (document,), notices = load(tmp_path, files, encoding)
    assert (document.text, spans_of(document), links_of(document)) == (TEXT, SPANS, LINKS)
    assert not notices


@pytest.mark.parametrize("tool", TOOLS)
def test_utf16_offsets_land_on_their_words(tmp_path, tool):
    files = tool("\U0001f680\U0001f680 Ilka left", [(5, 9, "person")], [], quotes=["Ilka"])
    (document,), (notice,) = load(tmp_path, files)
    assert spans_of(document) == [(3, 7, "person")]
    assert "count UTF-16 units" in notice


@pytest.mark.parametrize("tool", TOOLS)
def test_code_point_offsets_after_an_emoji_are_left_alone(tmp_path, tool):
    (document,), notices = load(tmp_path, tool("\U0001f680\U0001f680 Ilka left", [(3, 7, "p")], []))
    assert (quotes_of(document), notices) == ([("Ilka", "p")], [])


@pytest.mark.parametrize(
    ("text", "start", "counted"),
    [
        ("One.\r\nTwo.\r\nIlka left", 10, "CRLF as one character"),
        ("One.\nTwo.\nIlka left", 12, "a CR before each line end"),
        ("Zoë’s: Ilka left", 10, "UTF-8 bytes"),  # noqa: RUF001
        ("\ufeffSo Ilka left", 4, "a byte-order mark"),
    ],
)
def test_other_ways_of_counting_are_told_by_the_quotes(tmp_path, text, start, counted):
    (document,), (notice,) = load(tmp_path, brat(text, [(start, start + 4, "p")], [], ["Ilka"]))
    assert quotes_of(document) == [("Ilka", "p")]
    assert counted in notice


@pytest.mark.parametrize("tool", [brat, label_studio, prodigy])
def test_a_span_that_misses_its_quote_is_named_with_its_relation(tmp_path, tool):
    (document,), (mention, relation) = load(
        tmp_path, tool(quotes=[TEXT[:11], "Velm", "Bo", "Velm"])
    )
    assert document.triples() == [("Velm Rovers", "named_after", "Velm")]
    assert "it quotes 'Bo', but the text has 'Zoë'" in mention
    assert "not a mention" in relation
    assert mention.startswith(("a.ann: line 3", "a.json: item 1 (task 7)", "a.jsonl: line 1"))


@pytest.mark.parametrize("tool", TOOLS)
def test_a_span_inside_a_token_or_with_its_space_is_kept(tmp_path, tool):
    (document,), _ = load(
        tmp_path, tool("Ilka is pro-Tarsk/Velm", [(0, 5, "p"), (12, 17, "t")], [])
    )
    (example,) = Segmenter("en")(document, annotated=True)
    assert [example.words[m.start : m.end] for m in example.mentions] == [["Ilka"], ["Tarsk"]]


def test_a_discontinuous_brat_span_keeps_its_relations(tmp_path):
    standoff = "T1\tsite 0 5;16 22\tnorth depots\nT2\tsite 10 22\tsouth depots\n"
    files = {"a.txt": "north and south depots", "a.ann": standoff + "R1\tnear Arg2:T2 Arg1:T1"}
    (document,), (notice,) = load(tmp_path, files)
    assert document.triples() == [("north and south depots", "near", "south depots")]
    assert document.mentions[0].extra == {"fragments": [[0, 5], [16, 22]]}
    assert notice.startswith("a.ann: line 1: discontinuous")


def test_what_brat_has_beyond_mentions_and_relations_is_listed(tmp_path):
    files = brat()
    files["a.ann"] += "E1\tteam:T0 Who:T2\n*\tSame T1 T3\nR9\tof Arg1:E1 Arg2:T0\nT9\tbroken\n"
    (document,), notices = load(tmp_path, files | {"annotation.conf": "[entities]"})
    assert (document.id, links_of(document)) == ("a", LINKS)
    expected = [
        "line 7: events",
        "line 8: equivalences",
        "line 10: lines that",
        "line 9: relations",
    ]
    assert all(start in notice for start, notice in zip(expected, notices, strict=True))


def test_either_file_of_a_brat_pair_reads_it_and_a_lone_one_is_named(tmp_path):
    save(tmp_path, brat())
    assert relweave.read(tmp_path / "a.ann") == relweave.read(tmp_path / "a.txt")
    assert not relweave.read(tmp_path, format="text")[0].mentions
    (tmp_path / "a.txt").unlink()
    with pytest.raises(InputError, match=r"a\.ann: brat needs a\.txt"):
        relweave.read(tmp_path)


def test_text_that_nobody_annotated_is_read_but_is_no_gold(tmp_path, caplog):
    skipped = task() | {"annotations": [{"was_cancelled": True, "result": []}]}
    empty = task(spans=[], links=[])
    save(tmp_path, {"a.json": json.dumps([skipped, task(), empty]), "README.txt": "Ilka's files"})
    assert len(relweave.read(tmp_path)) == 4
    assert [len(document.mentions) for document in read_gold(tmp_path)] == [4, 0]
    assert "README.txt" in caplog.text
    assert "without a submitted annotation" in caplog.text


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"direction": "left"}, [(1, 0, "r")]),
        ({"direction": "bi"}, [(0, 1, "r"), (1, 0, "r")]),
        ({"labels": ["r", "s"]}, [(0, 1, "r"), (0, 1, "s")]),
        ({"labels": []}, [(0, 1, "related")]),
    ],
)
def test_label_studios_arrows(tmp_path, change, expected):
    record = task(links=[(0, 1, "r")])
    record["annotations"][0]["result"][-1] |= change
    assert links_of(load(tmp_path, lines(record))[0][0]) == expected


def test_label_studios_true_annotation_and_annotated_field_are_chosen(tmp_path):
    record = task() | {"data": {"text": "A much longer summary. " * 9, "body": TEXT}}
    record["annotations"][0]["ground_truth"] = True
    record["annotations"].append({"result": [], "updated_at": "2030"})
    (document,), (notice,) = load(tmp_path, lines(record))
    assert (document.text, spans_of(document), list(document.meta)) == (TEXT, SPANS, ["text"])
    assert "several annotations" in notice


@pytest.mark.parametrize(
    "record",
    [
        {"label": [[0, 4, "p"]]},
        {"labels": [[0, 4, "p"]]},
        {"annotation_id": 3, "label": [{"start": 0, "end": 4, "text": "Ilka", "labels": ["p"]}]},
        {
            "tokens": [{"text": "Ilka", "start": 0, "end": 4}],
            "spans": [{"token_start": 0, "token_end": 0, "label": "p"}],
        },
    ],
)
def test_shorter_exports(tmp_path, record):
    (document,), _ = load(tmp_path, lines({"text": "Ilka left"} | record))
    assert quotes_of(document) == [("Ilka", "p")]


@pytest.mark.parametrize("tool", [doccano, prodigy])
def test_annotations_after_a_plain_opening_are_not_lost_in_silence(tmp_path, tool):
    plain, annotated = lines({"text": "Rain."})["a.jsonl"], tool(links=[])["a.jsonl"]
    (_, document), notices = load(tmp_path, {"a.jsonl": plain + annotated})
    assert (spans_of(document), notices) == (SPANS, [])
    _, (notice,) = load(tmp_path, {"a.jsonl": plain * 150 + annotated})
    assert notice.startswith("a.jsonl: record 151: documents with '")
    assert spans_of(load(tmp_path, {}, format=tool.__name__)[0][-1]) == SPANS


@pytest.mark.parametrize("tool", [label_studio, doccano, prodigy])
def test_a_data_frames_numbers_and_a_padded_label_are_understood(tmp_path, tool):
    files = tool(TEXT, [(27.0, 30.0, " person ")], [], quotes=["Zoë"])
    assert quotes_of(load(tmp_path, files)[0][0]) == [("Zoë", "person")]


def test_an_empty_export_is_named(tmp_path):
    assert load(tmp_path, {"a.json": "[]"}) == ([], ["a.json: files that hold no document"])


def test_prodigys_rejected_tasks_are_left_out(tmp_path):
    documents, (notice,) = load(tmp_path, lines({"text": "a", "spans": [], "answer": "reject"}))
    assert (documents, notice.startswith("a.jsonl: line 1: tasks that were rejected")) == ([], True)


WORDS = ["Ilka", "Voss", "leads", "Norvane"]
TACRED = {"token": WORDS, "subj_start": 0, "subj_end": 1, "obj_start": 3, "obj_end": 3}


def opennre(head, tail, **record):
    return record | {"h": {"name": "ilka voss", "pos": head}, "t": {"name": "Norvane", "pos": tail}}


@pytest.mark.parametrize(
    "record",
    [
        TACRED,
        opennre([0, 2], [3, 4], token=WORDS),
        opennre([0, 1], [3, 3], token=WORDS),
        opennre([0, 9], [16, 23], text=" ".join(WORDS)),
    ],
)
def test_marked_pairs(tmp_path, record):
    labels = ["leads", "Leader(e2,e1)", "no_relation"]
    documents, notices = load(tmp_path, lines(*(record | {"relation": each} for each in labels)))
    assert [document.triples() for document in documents] == [
        [("Ilka Voss", "leads", "Norvane")],
        [("Norvane", "Leader", "Ilka Voss")],
        [],
    ]
    assert (len(documents[2].mentions), notices) == (2, [])


def test_tacreds_types_and_parses(tmp_path):
    parsed = TACRED | {"subj_type": "PERSON", "stanford_head": [2, 3, 0, 3]}
    (good, bad), (notice,) = load(tmp_path, lines(parsed, parsed | {"stanford_head": [0, 3, 0, 3]}))
    assert quotes_of(good) == quotes_of(bad) == [("Ilka Voss", "PERSON"), ("Norvane", "entity")]
    assert good.sentences[0].syntax.heads == [1, 2, -1, 2]
    assert "line 2: malformed parses" in notice


def test_a_docbin_that_spacy_wrote(tmp_path):
    import spacy
    from spacy.tokens import DocBin

    language = spacy.blank("en")
    language.add_pipe("sentencizer")
    doc = language("\U0001f680  Rain.\n\nVelm Rovers hired Zoë.")
    doc.ents = [doc.char_span(10, 21, "team"), doc.char_span(28, 31, "person")]
    doc.spans["sc"] = [doc.char_span(10, 14, "town")]
    team, person = (entity.start for entity in doc.ents)
    doc.user_data["._.", "rel", None, None] = {(person, team): {"plays_for": 1.0, "owns": 0.0}}
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "a.spacy")
    (document,) = relweave.read(tmp_path)
    document.check()
    assert quotes_of(document) == [("Velm Rovers", "team"), ("Zoë", "person"), ("Velm", "town")]
    assert document.triples() == [("Zoë", "plays_for", "Velm Rovers")]
    assert (document.text, len(document.sentences)) == (doc.text, 2)
    (tmp_path / "a.spacy").write_bytes(b"damaged")
    with pytest.raises(InputError, match=r"a\.spacy: not a DocBin"):
        relweave.read(tmp_path)
