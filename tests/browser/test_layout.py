"""The picture is the page: how much room it has, and that what is clicked shows in view."""

import pytest
from playwright.sync_api import expect

from app import SITE
from tests.browser.test_sharing import turn_to
from tests.browser.test_touch import PHONE

# Text that runs out of the window, or out of a box that hides the rest and does not scroll.
CLIPPED = """() => [...document.querySelectorAll("nav a, label span, .lab-label, .lab-figure *, h1, th, td")]
    .filter((element) => element.checkVisibility() && element.textContent)
    .filter((element) => !element.closest(".st-key-title"))
    .filter((element) => {
        const words = document.createRange();
        words.selectNodeContents(element);
        const { left, right } = words.getBoundingClientRect();
        for (let box = element; box; box = box.parentElement) {
            const { overflowX } = getComputedStyle(box), room = box.getBoundingClientRect();
            if (overflowX !== "visible" && (left < room.left - 1 || right > room.right + 1)) return true;
        }
        return false;
    })
    .map((element) => element.textContent)"""


def main_plot(lab):
    return lab.page.locator(".lab-lead [data-plot]").first


def test_each_page_opens_on_a_large_picture_with_few_controls(lab):
    for page in SITE.algorithms.values():
        lab.open(f"/{page.name}")
        assert main_plot(lab).bounding_box()["height"] >= 0.62 * 720, page.name
        assert 2 <= lab.page.locator(".st-key-controls > *").count() <= 3, page.name
        assert "%" in lab.view("scores").inner_text()
        assert lab.page.locator(".lab-message").count() == 0
        for part in (".lab-stage", "[data-view=scores]", ".st-key-data", ".st-key-more summary"):
            expect(lab.page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_phone_opens_on_the_whole_plot_with_its_slider_under_it(new_lab):
    lab = new_lab(**PHONE)
    for page in SITE.algorithms.values():
        lab.open(f"/{page.name}")
        plot, slider = main_plot(lab).bounding_box(), lab.slider(page.main).bounding_box()
        assert plot["height"] > 220, page.name
        assert 0 < plot["y"] < plot["y"] + plot["height"] < slider["y"] <= 660 - slider["height"], page.name


def test_a_phone_keeps_the_plot_in_view_while_a_slider_under_more_moves(new_lab):
    lab = new_lab(**PHONE).open("/knn").more()
    lab.slider("flip").press("ArrowRight")
    expect(lab.slider("flip")).to_be_in_viewport(ratio=1)
    expect(main_plot(lab)).to_be_in_viewport(ratio=1)
    assert lab.slider("flip").bounding_box()["y"] > sum(
        map(lab.view("boundary").bounding_box().get, ("y", "height"))
    )


@pytest.mark.parametrize("width", [390, 1024])
def test_no_words_are_clipped(new_lab, width):
    lab = new_lab(viewport={"width": width, "height": 768}).open("/")
    for page in SITE.pages.values():
        assert turn_to(lab, page).page.evaluate(CLIPPED) == [], page.name


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["projector", "phone"])
def test_more_and_its_tabs_open_in_view(new_lab, screen):
    lab = new_lab(**screen).open("/knn").more()
    expect(lab.page.get_by_role("tab", name="Results")).to_be_in_viewport()
    lab.open_tab("Results")
    expect(lab.view("confusion")).to_be_in_viewport(ratio=0.5)
    lab.page.locator(".st-key-close_tab button").click()
    expect(main_plot(lab)).to_be_in_viewport(ratio=1)


def test_the_start_page_leads_to_the_lessons_and_its_pictures_are_links(lab):
    lab.open("/")
    assert lab.page.locator(".lab-tile").count() == len(SITE.algorithms)
    expect(lab.page.get_by_text("Start here")).to_be_in_viewport()
    # The shading is stretched to its box, so the lines and points must be drawn to that shape.
    picture = lab.view("forest").locator("canvas").bounding_box()
    *_, width, height = lab.view("forest").locator(".lab-marks svg").get_attribute("viewBox").split()
    assert picture["width"] / picture["height"] == pytest.approx(int(width) / int(height), abs=0.02)
    lab.page.mouse.click(picture["x"] + picture["width"] / 2, picture["y"] + picture["height"] / 2)
    lab.page.wait_for_url("**/forest")


def test_a_phone_shows_both_halves_of_a_comparison_and_a_tapped_nodes_working(new_lab):
    lab = new_lab(**PHONE).open("/knn").more()
    lab.page.locator(".st-key-pin button").first.tap()
    for view in ("versus_a", "versus_b"):
        expect(lab.wait_for(view).view(view)).to_be_in_viewport(ratio=0.99)
    lab.open("/tree?view=tree").view("tree").locator("[data-node=n0]").tap()
    for view in ("tree", "node"):
        expect(lab.wait_for(view).view(view)).to_be_in_viewport(ratio=0.99)
