"""How a tree opens, scrolls and fills its leaves, and the bootstrap's cards."""

import pytest
from playwright.sync_api import expect

CUT_OFF = """(view) => {
    const room = view.querySelector(".lab-graph").getBoundingClientRect();
    return [...view.querySelectorAll(".node.lab-lit")].map((node) => node.getBoundingClientRect())
        .filter((box) => box.left < room.left || box.right > room.right
            || box.top < room.top || box.bottom > room.bottom).length;
}"""
PILES = "(view) => [...view.querySelectorAll('.lab-piles path')].map((path) => path.getAttribute('d'))"
WATCH = """(view) => new MutationObserver(() => (window.flowed ||= !!view.querySelector("[data-flowing]")))
    .observe(view, { childList: true, subtree: true })"""


@pytest.mark.parametrize("size", [(390, 660), (820, 1100), (1280, 720), (1920, 1080)], ids=str)
def test_a_tree_opens_with_its_lit_path_whole_and_readable(new_lab, size):
    lab = new_lab(viewport={"width": size[0], "height": size[1]})
    for query in ("", "q=-1,-1", "data=iris"):
        tree = lab.open(f"/tree?{query}").view("tree")
        assert tree.locator(".node.lab-lit").count() > 1
        assert tree.evaluate(CUT_OFF) == 0
        assert tree.locator(".lab-first").first.bounding_box()["height"] >= 12


def test_the_wheel_scrolls_the_page_and_zooms_with_ctrl(lab):
    root = lab.open("/tree?tab=results").view("tree").locator("[data-node=n0]")
    width = root.bounding_box()["width"]
    root.hover()
    lab.page.keyboard.down("Control")
    lab.page.mouse.wheel(0, -100)
    lab.page.keyboard.up("Control")
    lab.page.wait_for_timeout(200)
    zoomed = root.bounding_box()
    assert zoomed["width"] > 1.2 * width
    lab.page.mouse.wheel(0, 200)
    expect(root).not_to_be_in_viewport()
    assert root.bounding_box()["width"] == pytest.approx(zoomed["width"], abs=0.1)


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_rows_flow_down_a_step_and_end_on_the_true_picture(new_lab, motion):
    lab = new_lab(reduced_motion=motion)
    tree = lab.open("/tree?depth=2").view("tree")
    tree.evaluate(WATCH)
    lab.page.wait_for_timeout(300)
    lab.slider("depth").press("ArrowRight")
    expect(tree.locator(".node")).to_have_count(13)
    expect(tree.locator("[data-flowing]")).to_have_count(0)
    assert lab.page.evaluate("window.flowed") == (motion != "reduce")
    assert tree.evaluate(PILES) == lab.open("/tree?depth=3").view("tree").evaluate(PILES)


def test_the_depth_sliders_trees_are_laid_out_ahead_of_the_hand(lab):
    lab.page.add_init_script(
        """const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (...all) {
            window.asked = (window.asked ?? 0) + 1;
            post.apply(this, all);
        }"""
    )
    tree = lab.open("/tree").view("tree")
    lab.page.wait_for_function("window.asked >= 5")
    lab.page.wait_for_timeout(1000)
    asked = lab.page.evaluate("window.asked")
    lab.slider("depth").press("ArrowLeft")
    expect(tree.locator(".node")).to_have_count(7)
    assert lab.page.evaluate("window.asked") == asked


def test_the_cards_are_a_click_from_one_tree_and_the_slider_adds_a_hand(lab):
    lab.open("/forest?view=member&depth=5").page.get_by_role(
        "button", name="Bootstrap with ten cards"
    ).click()
    hands = lab.view("cards").locator(".lab-hand")
    expect(hands).to_have_count(3)
    expect(hands.nth(1).locator(".lab-row-card")).to_have_count(10)
    expect(hands.nth(1).locator(".lab-ghost")).to_have_text(["3", "4", "5", "6"])
    lab.slider("trees").press("ArrowRight")
    expect(hands).to_have_count(4)
