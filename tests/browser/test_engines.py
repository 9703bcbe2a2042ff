"""One short journey through the app, in each of the three browser engines."""

import json
import os
from contextlib import ExitStack

import numpy as np
import pytest
from PIL import Image

from app import SITE
from tests import engines
from tests.driver import SETTLED
from ui.engine.text import Text

TABLE = "width,height,fruit\n" + "".join(
    f"{row % 7 + 5 * (row % 2)},{row % 5},{'苹果' if row % 2 else '梨'}\n" for row in range(40)
)
LISTEN = """() => {
    window.errors ??= [];
    addEventListener("error", (event) => errors.push(event.message));
    addEventListener("unhandledrejection", (event) => errors.push(`${event.reason}`));
}"""
FAULTS = """() => [
    ...errors.splice(0),
    ...[...document.querySelectorAll("[data-testid=stException], .lab-message, .lab-progress")].map(
        (notice) => notice.textContent),
    ...[...document.querySelectorAll(".lab-view")]
        .filter((view) => !view.querySelector(".lab-chart .main-svg, .lab-sheet .node, .lab-card > *"))
        .map((view) => `${view.dataset.view} is empty`),
].filter(Boolean)"""
SHOWS = """(view, name, value) => {
    const shows = document.querySelector(`[data-view=${view}]`)?.dataset.shows;
    return Boolean(shows) && `${JSON.parse(shows)[name]}` === `${value}`;
}"""
TEXT = "(selector) => document.querySelector(selector)?.textContent"


# One worker takes all of an engine's tests, so that it starts once.
ENGINES = [
    pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in ("chromium", "webkit", "firefox")
]


@pytest.fixture(scope="module", params=ENGINES)
def engine(request, browser, tmp_path_factory):
    scratch = tmp_path_factory.mktemp(request.param)
    arguments = (scratch, browser) if request.param == "chromium" else (scratch,)
    with ExitStack() as stack:
        try:
            tab = stack.enter_context(getattr(engines, request.param)(*arguments))
        except engines.Missing as missing:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))
        yield tab


@pytest.fixture
def tab(engine, server):
    engine.url = server.url
    yield engine
    assert engine.run(FAULTS) == []


def visit(tab, path):
    tab.go(tab.url + path)
    tab.run(LISTEN)  # our scripts load only after Streamlit has connected
    tab.until(SETTLED)


def drag_slider(tab, name):
    """Gives the value that the range input comes to."""
    selector = f".st-key-{name} input[type=range]"
    left, top, width, height = tab.box(selector)
    tab.drag([(round(left + share * width), round(top + height / 2)) for share in (0.1, 0.3, 0.5, 0.7)])
    return int(tab.run("(selector) => document.querySelector(selector).value", selector))


def test_every_page_paints(tab):
    visit(tab, "/")
    for page in list(SITE.pages.values())[1:]:
        assert tab.run(FAULTS) == []
        # As Back and Forward do, which is quicker than loading the app again.
        tab.run(
            "(path) => { history.pushState({}, '', path); dispatchEvent(new PopStateEvent('popstate')); }",
            f"/{page.name}",
        )
        tab.until("(title) => document.title.startsWith(title)", Text("en", page.name)("title"))
        tab.until(SETTLED)


def test_a_drag_redraws_and_an_upload_outlives_a_reload(tab, tmp_path):
    visit(tab, "/knn")
    k = drag_slider(tab, "k")
    assert 60 < k < 80
    tab.until(SHOWS, "boundary", "k", k)

    (file := tmp_path / "fruit.csv").write_text(TABLE, "utf-8")
    tab.choose_file(".st-key-upload input[type=file]", file)
    tab.until(SHOWS, "scores", "data", "own")
    tab.until("""() => sessionStorage["boundary-lab"]?.includes("record")""")
    tab.until(SETTLED)
    scores = tab.run(TEXT, "[data-view=scores]")
    assert "/28" in scores
    assert tab.run(FAULTS) == []

    tab.reload()
    tab.run(LISTEN)
    tab.until(SHOWS, "scores", "data", "own")
    tab.until(SETTLED)
    assert tab.run(TEXT, "[data-view=scores]") == scores


def test_a_tree_pans_and_a_figure_and_the_offline_page_download(tab):
    visit(tab, "/tree?depth=3&data=moons")
    before, (x, y) = tab.box(".lab-sheet"), tab.spot(".lab-sheet .node text", 0.1)
    tab.drag([(x + step, y + step) for step in (0, 20, 60, 100)])
    assert tab.box(".lab-sheet")[:2] == pytest.approx([before[0] + 100, before[1] + 100], abs=1)
    assert tab.run("() => `${getSelection()}`") == ""

    tab.click("[data-view=boundary] [aria-label='Download this figure']")
    tab.click("[data-view=boundary] [aria-label='Download as PNG']")
    saved = np.array(Image.open(tab.downloaded("boundary.png")).convert("RGB"), int)
    assert (
        np.ptp(saved, axis=2) > 10
    ).mean() > 0.5  # the classes' shading, which is an image inside the drawing

    tab.click(".st-key-share button")
    tab.click(".st-key-sharing [role=tab]:nth-of-type(2)")
    tab.box(".st-key-download_page button")
    tab.until(SETTLED)
    tab.click(".st-key-download_page button")
    file = tab.downloaded("boundary-lab-tree.html")
    assert tab.run(FAULTS) == []

    tab.go(file.as_uri())
    tab.run(LISTEN)
    for view in ("boundary", "tree"):
        tab.until(SHOWS, view, "depth", 3)
    nodes = "() => document.querySelectorAll('.lab-sheet .node').length"
    few = tab.run(nodes)
    drag_slider(tab, "depth")
    depth = json.loads(tab.run("() => document.querySelector('.lab-value').value"))
    for view in ("boundary", "tree"):
        tab.until(SHOWS, view, "depth", depth)
    assert depth > 3
    assert tab.run(nodes) > few
