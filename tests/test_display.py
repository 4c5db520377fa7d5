from xml.etree import ElementTree

from relweave import Document, Mention, Relation


def test_a_notebook_shows_nested_mentions_and_relations_as_text():
    mentions = [Mention(0, 11, "<org>"), Mention(0, 5, "location")]
    document = Document(
        "Tarsk Board </div><script>", None, {}, mentions, [Relation(0, 1, "in", 0.5)]
    )
    page = ElementTree.fromstring(document._repr_html_())
    assert ["".join(mark.itertext()) for mark in page.iter("mark")] == [
        "Tarsk location",
        " Board <org>",
    ]
    assert page.find("div")[-1].tail == " </div><script>"
    assert [cell.text for cell in page.iter("td")] == ["Tarsk Board", "in", "Tarsk", "0.50"]
