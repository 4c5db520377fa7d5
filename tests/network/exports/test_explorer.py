import random
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from relweave import weave
from tests.network.marked import marked, news

# The drawing is a canvas, so the page is asked where to point.
MIDDLE = """labels => {
    const ids = labels.map((label) => nodes.find((node) => node.label === label).id);
    const points = ids.map((id) => drawing.canvasToDOM(drawing.getPosition(id)));
    const mean = (axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
    return {x: mean("x"), y: mean("y")};
}"""


@pytest.fixture(scope="module")
def browser():
    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if path is None:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def explore(browser, tmp_path):
    """Opens a network's page offline. It must raise no error and fetch nothing."""
    page, surprises = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: surprises.append(error))
    page.on("console", lambda message: message.type == "error" and surprises.append(message))
    page.on("request", lambda request: request.is_navigation_request() or surprises.append(request))

    def opened(network):
        page.goto(network.save(tmp_path / "net.html")[0].as_uri())
        return page

    yield opened
    page.close()
    assert not surprises


def test_search_filter_click_a_tie_and_read_its_evidence(explore):
    page = explore(weave(news()))
    status = page.get_by_role("status").filter(has_text="nodes")
    expect(status).to_have_text("Showing 8 of 8 nodes and 6 of 6 ties")
    page.get_by_label("Search names").press_sequentially("okor")
    page.locator("#results").get_by_text("Bram Okoro").click()
    expect(page.locator("#panel mark")).to_have_text(["Bram Okoro"] * 3)

    page.get_by_label("member of").uncheck()
    page.get_by_label("location").uncheck()
    expect(status).to_have_text("Around Bram Okoro: 3 of 7 nodes and 2 of 2 ties")
    page.locator("#canvas").click(position=page.evaluate(MIDDLE, ["Bram Okoro", "Ilka Voss"]))
    expect(page.locator("#panel blockquote")).to_have_text(
        [
            "In Tarsk, Voss met Bram Okoro.",
            "\U0001f680\U0001f680 Bram Okoro phoned Ilka Voss, who runs Norvane Ltd.",
        ]
    )
    marks = page.locator("#panel mark").all_text_contents()
    assert marks == ["Voss", "Bram Okoro", "Bram Okoro", "Ilka Voss"]
    page.get_by_role("button", name="2020-01-15").click()
    expect(page.locator("#panel blockquote").first).to_contain_text("Ilka Voss leads Norvane.")

    page.get_by_label("Least score").fill("0.75")
    expect(page.locator("#panel blockquote")).to_have_count(1)
    page.locator("#canvas").click(position=page.evaluate(MIDDLE, ["Norvane"]))
    expect(page.locator("#panel")).to_contain_text("Also written: Norvane Ltd")


def test_the_time_slider_and_co_occurrence(explore):
    page = explore(weave(news(), co_occurrence="sentence"))
    expect(page.get_by_label("co occurs")).not_to_be_checked()
    page.get_by_label("Last period").fill("0")
    expect(page.locator("#period")).to_have_text("2020-01")
    expect(page.locator("#status")).to_have_text("Showing 4 of 4 nodes and 3 of 3 ties")
    page.get_by_label("co occurs").check()
    expect(page.locator("#status")).to_contain_text("7 of 7 ties")


def test_text_stays_text(explore):
    name = "<img src=x onerror=alert(1)>"
    document = marked(f"[O {name}] </script><!--<script> & [O =1+1]", (0, "<b>", 1), id="<i>")
    page = explore(weave([document]))
    expect(page.locator("#time")).to_be_hidden()
    page.locator("#canvas").hover(position=page.evaluate(MIDDLE, [name]))
    expect(page.locator(".vis-tooltip")).to_have_text(f"{name} (organization)")
    page.locator("#panel").get_by_text(name).click()
    expect(page.locator("#panel blockquote")).to_have_text(document.text)
    expect(page.locator("img, b, i")).to_have_count(0)


def test_a_large_network_opens_on_its_centre_and_an_empty_one_opens_too(explore):
    chance = random.Random(0)
    pairs = [(leaf, int(leaf ** chance.random()) - 1) for leaf in range(1, 1000)]
    page = explore(weave(marked(f"[L N{a}] [L N{b}]", (0, "in", 1)) for a, b in pairs))
    expect(page.locator("#status")).to_contain_text("Showing 60 of 1,000 nodes")
    assert "N0" in page.evaluate("drawnNodes.get().map((node) => node.label)")
    expect(explore(weave([])).locator("#status")).to_contain_text("0 of 0 nodes")
