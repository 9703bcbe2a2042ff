"""Lessons and challenges in a real tab: keys, links, fit on the screen, and the visitor's own data."""

import pytest

from tests.browser.test_touch import RANGES
from ui.engine.text import Text
from ui.features.lessons import course

OVERFLOW = """() => {
    const panel = document.querySelector(".st-key-panel");
    const stage = document.querySelector(".lab-stage").getBoundingClientRect();
    return Math.max(panel.scrollHeight - panel.clientHeight - 1, stage.bottom - innerHeight, 0);
}"""
# As a share of the window. A step may have only a tree or a table.
TALLEST_PLOT = """() => {
    const heights = [...document.querySelectorAll("[data-plot]")].map((plot) => plot.offsetHeight);
    return heights.length ? Math.max(...heights) / innerHeight : 1;
}"""
# Whether each plot's marks fill the frame of its axes.
FRAMED = """() => [...document.querySelectorAll("[data-plot]")].every((marks) => {
    const frame = marks.parentElement.querySelector(".xlines-above").getBoundingClientRect();
    return !frame.height || Math.abs(frame.height - marks.offsetHeight) < 4;
})"""


def reach(lab, **address):
    return lab.wait_for("lesson", **address).settle()


@pytest.mark.parametrize(
    ("link", "key"), [("lang=en&projector=1", "PageDown"), ("lang=zh", "ArrowRight")], ids=["en", "zh"]
)
def test_one_key_walks_the_whole_chapter(lab, link, key):
    lab.open(f"/lessons?{link}").page.locator(".st-key-start_sigmoid button").click()
    for step in course.steps():
        reach(lab, **step.address, data=step.set["data"])
        assert lab.view("lesson").get_attribute("data-state") == "", step.address
        assert len(lab.page.locator(".lab-words").inner_text()) > 20, step.address
        assert lab.page.evaluate(OVERFLOW) == 0, step.address
        assert lab.page.evaluate(TALLEST_PLOT) >= 0.72, step.address
        lab.page.wait_for_function(FRAMED)
        assert lab.page.locator(".lab-navigation").count() == 0
        assert f"lesson={step.address['lesson']}&slide={step.address['slide']}" in lab.address
        if step.address == {"lesson": "one-neighbour", "slide": "2"}:  # it zooms a plot of equal scales
            assert lab.view("regions").evaluate(RANGES) == pytest.approx([-1.5, 2.5, -1, 1.6])
        lab.page.keyboard.press(key)
    lab.page.locator(".st-key-start_sigmoid").wait_for()


def test_controls_keep_their_arrows_and_the_clicker_still_works(lab):
    lab.page.goto(f"{lab.url}/lessons?lesson=vote&slide=4")  # a short link finds its page
    k = reach(lab, slide=4, data="vote").shows("lesson")["k"]
    lab.slider("k").press("ArrowRight")
    reach(lab, slide=4, k=k + 1)
    lab.page.locator(".st-key-k input[type=text]").press("ArrowLeft")
    lab.page.locator(".lab-handle").press("ArrowRight")
    lab.page.wait_for_function("() => !location.search.includes('q=6,6')")
    lab.page.reload()
    reach(lab, slide=4, k=k + 1)

    lab.slider("k").click()
    lab.page.keyboard.press("PageUp")
    reach(lab, slide=3, k=5, q="6,6")
    lab.page.locator(".lab-handle").press("ArrowRight")
    lab.view("lesson").get_by_text("Before you changed").wait_for()
    for _ in range(3):  # quickly, and on into the next lesson
        lab.page.keyboard.press("PageDown")
    reach(lab, lesson="distances", slide=2, k=1)
    lab.page.keyboard.press("ArrowLeft")
    reach(lab, lesson="distances", slide=1)

    lab.page.locator("[data-move=leave]").click()
    lab.view("lesson").wait_for(state="detached")
    lab.wait_for(lesson="", data="three_distances")
    assert "lesson" not in lab.address


def test_a_challenge_is_checked_live_and_own_data_outlasts_it(lab):
    table = "x,y,kind\n" + "".join(f"{row % 7},{row % 5},{'ab'[row % 2]}\n" for row in range(40))
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": table.encode()}
    lab.open("/knn").page.locator(".lab-upload input[type=file]").set_input_files(file)
    own = lab.wait_for(data="own").settle().shows()["own"]

    lab.turn_to("Lessons")
    lab.page.locator(".st-key-start_vote button").click()
    reach(lab, lesson="vote", data="vote")
    lab.page.locator("[data-move=leave]").click()
    lab.turn_to("Lessons")
    lab.press("part", "Challenges")
    lab.page.locator(".st-key-try_islands button").click()
    lab.page.locator("[data-state=unsolved]").wait_for()
    lab.settle().type("k", 34)
    lab.page.locator("[data-state=solved]").wait_for()
    lab.more().type("split", 5)
    lab.page.locator("[data-state=unfair]").wait_for()
    lab.page.locator("[data-move=restore]").click()
    reach(lab, k=1, split=2)

    lab.pick("data", Text("en")("param.data.own"))
    lab.wait_for(data="own", own=own).view("scores").filter(has_text="/28").wait_for()
