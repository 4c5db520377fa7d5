import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import relweave
from relweave import Document, RelweaveError
from relweave.corpora.dates import iso_dates
from relweave.corpora.table import Layout, read_table

FIRST, SECOND = "Voss left; she went, alone.", 'He said "no".\n\nThen he left.'
QUOTED = '"He said ""no"".\n\nThen he left."'
EXPECTED = [
    Document(FIRST, "a", {"date": "2020-01-02"}),
    Document(SECOND, "b", {"date": "2020-01-31"}),
]


def read(tmp_path, content, name="news.csv", **layout):
    (tmp_path / name).write_bytes(content.encode())
    return relweave.read(tmp_path / name, layout=Layout(**layout))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f'id,date,text\na,2020-01-02,"{FIRST}"\nb,2020-01-31T23:30:00-05:00,{QUOTED}\n'),
        (
            "a.CSV",
            f'\ufeffsep=;\r\nBody ;ID;DATE;\r\n"{FIRST}";a;2.1.2020;\r\n{QUOTED};b;31.1.20;\r\n;;;',
        ),
        (
            "a.csv",
            f'Text\n\nBy:,me\nid, date, text\n\na, 1/2/2020, "{FIRST}"\n \nb, 1/31/2020, {QUOTED}',
        ),
        ("a.tsv", f"url\tpublished\tcontent\ra\t43832\t{FIRST}\rb\t31 Jan 2020\t{QUOTED}"),
        (
            "a.jsonl",
            json.dumps({"Id": "a", "date": "Thursday, January 2, 2020", "body": FIRST})
            + json.dumps({"Id": "b", "date": "2020/01/31", "body": SECOND}),
        ),
    ],
)
def test_a_table_is_read_as_it_was_saved(tmp_path, name, text):
    assert read(tmp_path, text, name) == EXPECTED


def test_columns_can_be_named_and_the_others_are_kept(tmp_path):
    text = f"key,when,story,Title\nk,01/02/2020,{'word ' * 50_000}end,A title\n"
    (document,) = read(tmp_path, text, text="Story", id="key", date="when", date_order="mdy")
    assert (document.id, len(document.text)) == ("k", 250_003)
    assert document.meta == {"title": "A title", "date": "2020-01-02"}


def test_rows_without_text_or_a_readable_date_are_kept_and_reported(tmp_path, caplog):
    documents = read(tmp_path, "date,text\nsoon,Hello.\n2020,\n")
    assert [(d.id, d.text, d.meta) for d in documents] == [
        ("news.csv:1", "Hello.", {"unread_date": "soon"}),
        ("news.csv:2", "", {"date": "2020"}),
    ]
    assert "line 2: soon" in caplog.text
    assert "rows without text: 1" in caplog.text


@pytest.mark.parametrize(
    ("text", "layout", "message"),
    [
        ("key,story\n1,Hello", {}, r"'story'.*--text-column"),
        ("", {}, "empty"),
        ("text\nHello", {"date": "when"}, "no column is called when"),
        ("text,Text\na,b", {}, "two columns are called text"),
        ("id,text\n1,Hello, you", {}, "line 2: 3 cells under a header of 2"),
        ('id,text\n1,a\n2,"Hello\n3,b', {}, "line 3: the quotation marks"),
        ("date,text\n01/02/2020,a", {}, r"line 2: 01/02/2020 may have .* --date-order"),
        ("date,text\n13/02/2020,a\n02/13/2020,b", {}, r"two orders: line 2 .* line 3"),
        ("date,text\n13/02/2020,a", {"date_order": "mdy"}, r"line 2 .* --date-order is mdy"),
    ],
)
def test_a_fault_or_a_doubt_is_named(tmp_path, text, layout, message):
    with pytest.raises(RelweaveError, match=rf"news\.csv: .*{message}"):
        read(tmp_path, text, **layout)


@given(st.dates().filter(lambda date: date.year > 1500))
def test_every_spelling_of_a_date_gives_that_date(date):
    spellings = ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d %b %Y", "%B %d, %Y", "%Y-%m-%d %H:%M"]
    for order, numeric in {"dmy": "%d.%m.%Y", "mdy": "%m/%d/%Y %H:%M"}.items():
        spelled = {each: date.strftime(each) for each in [*spellings, numeric]}
        assert set(iso_dates(spelled, order).values()) == {date.isoformat()}


@given(st.text('12/-,;"\n\r a') | st.text())
def test_any_rows_give_documents_or_a_message(text):
    try:
        list(read_table(f"date,text\n{text}"))
    except RelweaveError as error:
        print(error)
