"""A phone: real touch input, on the part of an iPhone's screen that Safari leaves to the page."""

import base64
import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 660}, "is_mobile": True, "has_touch": True}
RANGES = """(view) => {
    const { xaxis, yaxis } = view.querySelector(".lab-chart")._fullLayout;
    return [...xaxis.range, ...yaxis.range];
}"""
# Safari gives a pressed button no focus. It clears the focus instead, unless the page prevents that.
AS_SAFARI = """let clears;
addEventListener("mousedown", (event) => {
    clears = Boolean(event.target.closest("button"));
    if (!clears) return;
    event.preventDefault();
    event.preventDefault = () => (clears = false);
}, true);
addEventListener("mouseup", () => clears && document.activeElement.blur(), true);"""


class Hand:
    def __init__(self, lab):
        self.page, self.session = lab.page, lab.context.new_cdp_session(lab.page)

    def spot(self, target, across=0.5, down=0.5):
        target.evaluate("(element) => element.scrollIntoView({ block: 'nearest' })")
        self.page.wait_for_timeout(200)
        box = target.bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def send(self, kind, *spots):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(spots)]
        self.session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def slide(self, *fingers, lift=True):
        """Each finger is (x, y, dx, dy). They land one after another, and rest before they lift."""
        for count in range(len(fingers)):
            self.send("Start", *[finger[:2] for finger in fingers[: count + 1]])
        for step in range(1, 9):
            self.send("Move", *[(x + dx * step / 8, y + dy * step / 8) for x, y, dx, dy in fingers])
        self.page.wait_for_timeout(200)
        if lift:
            self.send("End")

    def pinch(self, x, y):
        """To three times the size, about a point."""
        self.slide((x - 25, y, -50, 0), (x + 25, y, 50, 0))

    def tap(self, target, *place):
        self.page.touchscreen.tap(*self.spot(target, *place))

    def scrolls(self, target, *place):
        """Whether a swipe up from this place, a little slanted, scrolls the page."""
        spot, main = self.spot(target, *place), self.page.get_by_test_id("stMain")
        before = main.evaluate("(main) => main.scrollTop")
        self.slide((*spot, 14, -90))
        return main.evaluate("(main) => main.scrollTop") > before + 50


@pytest.fixture
def lab(new_lab):
    return new_lab(**PHONE)


@pytest.fixture
def hand(lab):
    return Hand(lab)


def test_a_swipe_over_a_slider_only_scrolls_and_a_drag_or_a_tap_sets_it(lab, hand):
    slider = lab.open("/knn").slider("k")
    slider.evaluate("(range) => range.addEventListener('input', () => (window.moved = true))")
    thumb = 0.1
    for across in (thumb, 0.7):
        assert hand.scrolls(slider, across)
    assert (lab.page.evaluate("window.moved"), lab.shows()["k"]) == (None, 7)
    # iOS gives the thumb every touch that reaches the input, whatever its touch-action.
    assert (
        lab.page.evaluate("([x, y]) => document.elementFromPoint(x, y).tagName", hand.spot(slider, thumb))
        != "INPUT"
    )

    hand.slide((*hand.spot(slider, thumb), slider.bounding_box()["width"] * 0.4, 12), lift=False)
    assert 45 < int(slider.input_value()) < 56
    lab.wait_for("boundary", k=slider.input_value())
    assert "k=" not in lab.address
    hand.send("End")
    lab.page.wait_for_url(f"**k={slider.input_value()}")

    hand.tap(slider, 0.8)
    lab.page.wait_for_url(re.compile(r"k=8\d"))


def test_a_mouse_and_the_keyboard_work_a_slider_on_a_touch_screen(lab, hand):
    slider = lab.open("/knn").slider("k")
    lab.page.mouse.move(*hand.spot(slider))
    lab.page.mouse.down()
    k = int(slider.input_value())
    assert 48 < k < 53
    lab.page.mouse.up()
    lab.page.keyboard.press("ArrowRight")
    lab.wait_for(k=k + 1)


def test_a_plot_lets_one_finger_scroll_and_zooms_by_pinch(lab, hand):
    view = lab.open("/knn").view("boundary")
    area, home = view.locator(".lab-marks"), view.evaluate(RANGES)
    assert hand.scrolls(area, 0.2, 0.8)
    assert view.evaluate(RANGES) == home

    hand.pinch(*hand.spot(area, 0.4, 0.2))
    lab.page.wait_for_url("**zoom=**")
    left, right, bottom, top = lab.settle().shows("boundary")["zoom"]
    assert (right - left, top - bottom) == pytest.approx(
        [(home[1] - home[0]) / 3, (home[3] - home[2]) / 3], 0.03
    )
    assert left + 0.4 * (right - left) == pytest.approx(home[0] + 0.4 * (home[1] - home[0]), abs=0.03)
    assert top - 0.2 * (top - bottom) == pytest.approx(home[3] - 0.2 * (home[3] - home[2]), abs=0.03)
    assert "q" not in lab.shows()
    assert lab.page.evaluate("visualViewport.scale") == 1

    view.get_by_label("Reset the zoom").tap()
    lab.page.wait_for_url(lambda url: "zoom" not in url)
    assert lab.settle().view("boundary").evaluate(RANGES) == home
    hand.tap(area, 0.25, 0.2)
    lab.page.wait_for_url("**q=**")
    assert lab.settle().shows()["q"][0] == pytest.approx(home[0] + (home[1] - home[0]) / 4, abs=0.03)


def test_a_curve_reads_out_on_a_tap(lab, hand):
    view = lab.open("/tree?view=prune").view("pruning")
    hand.spot(view)
    start = "(line) => (({ x, y }) => [x, y])(line.getPointAtLength(5).matrixTransform(line.getScreenCTM()))"
    lab.page.touchscreen.tap(*view.locator(".scatterlayer .js-line").last.evaluate(start))
    lab.page.wait_for_timeout(500)
    expect(view.locator(".hoverlayer text").first).to_contain_text("%")


def test_a_curve_keeps_its_pinch_through_a_redraw(lab, hand):
    view = lab.open("/knn").view("curve")
    area, home = view.locator(".lab-marks"), view.evaluate(RANGES)
    hand.pinch(*hand.spot(area))
    zoomed = view.evaluate(RANGES)
    assert zoomed[1] - zoomed[0] == pytest.approx((home[1] - home[0]) / 3, 0.03)
    lab.type("k", 9)
    lab.page.set_viewport_size({"width": 420, "height": 660})
    lab.wait_for("curve", k=9).page.wait_for_timeout(300)
    assert view.evaluate(RANGES) == zoomed
    view.get_by_label("Reset the zoom").tap()
    expect(view.get_by_label("Reset the zoom")).to_be_hidden()
    assert view.evaluate(RANGES) == home


def test_a_tree_lets_one_finger_scroll_and_pans_and_zooms(lab, hand):
    view = lab.open("/tree?depth=6").view("tree")
    pane, sheet, before = view.locator(".lab-graph"), view.locator(".lab-sheet"), lab.shows()

    def place():
        return sheet.evaluate("(sheet) => (({ a, e, f }) => [a, e, f])(new DOMMatrix(sheet.style.transform))")

    scale, x, y = place()
    assert hand.scrolls(view.locator(".node").first)
    assert place() == [scale, x, y]
    across, down = hand.spot(pane)
    hand.slide((across, down, 80, 0))
    hand.slide((across - 40, down, 0, -60), (across + 40, down, 0, -60))
    assert place() == pytest.approx([scale, x + 80, y - 60], abs=0.01)
    hand.pinch(across, down)
    assert place()[0] == pytest.approx(3 * scale, 0.01)
    hand.slide((across, down, 0, -60))  # now that the tree is taller than its pane
    assert view.locator(".lab-nudge").text_content() == "Use two fingers to move the tree"
    assert lab.shows() == before

    view.get_by_label("Show the whole tree").tap()
    hand.tap(view.locator("[data-node=n1]"))
    expect(view.locator(".lab-chosen")).to_have_attribute("data-node", "n1")


def test_a_handle_that_moves_only_sideways_lets_the_page_scroll(lab, hand):
    handle = lab.open("/logistic?data=hours_pass").page.locator(".lab-handle").first
    assert hand.scrolls(handle)
    hand.tap(handle)
    expect(lab.page.locator(".lab-help")).to_have_text(handle.get_attribute("aria-label"))
    assert "q=" not in lab.address
    hand.slide((*hand.spot(handle), 50, 0))
    lab.page.wait_for_url("**q=**")


def test_one_finger_paints_and_a_pinch_does_not(lab, hand):
    canvas = lab.open("/knn?draw=1").page.locator(".lab-canvas:visible")
    hand.pinch(*hand.spot(canvas))
    lab.page.wait_for_url("**zoom=**")
    assert lab.settle().shows()["data"] == "moons"
    x, y = hand.spot(canvas, 0.2, 0.2)
    hand.slide((x, y, 0, 60), lift=False)  # the second finger comes late
    lab.wait_for(data="drawn")
    hand.send("Start", (x, y + 60), (x + 90, y))
    hand.send("End")
    lab.wait_for(data="moons").settle()
    hand.slide((*hand.spot(canvas, 0.2, 0.2), 0, 90))
    lab.wait_for(data="drawn")


def test_a_keyboard_with_a_minus_comes_up_wherever_a_negative_number_is_valid(lab):
    lab.open("/logistic?data=hours_pass&tab=predict").more()
    assert lab.page.locator(".st-key-fields input").get_attribute("inputmode") in (None, "text")
    assert lab.page.locator(".st-key-a0 .lab-value").get_attribute("inputmode") == "text"
    assert lab.page.locator(".st-key-step .lab-value").get_attribute("inputmode") == "decimal"
    for typed, value in (("-1.5", -1.5), ("－2。5", -2.5), ("−0,125", -0.125)):
        lab.type("a0", typed)
        lab.wait_for(a0=value)
    lab.type("step", "1,000")
    assert lab.page.locator(".st-key-step .lab-value").evaluate("(box) => box.validationMessage")


def test_help_opens_by_tap_and_by_keyboard(lab, hand):
    lab.page.add_init_script(AS_SAFARI)
    label, bubble = lab.open("/knn").page.locator(".st-key-p .lab-label"), lab.page.locator(".lab-help")
    hand.tap(label)
    expect(bubble).to_contain_text("Manhattan")
    expect(bubble).to_be_in_viewport(ratio=1)
    hand.tap(lab.view("scores"))
    expect(bubble).to_have_count(0)
    label.press("Enter")
    expect(bubble).to_be_visible()
    label.press("Escape")
    expect(bubble).to_have_count(0)

    lab.more()
    lab.page.get_by_label("Which files can be read?").tap()
    expect(bubble).to_contain_text("xlsx")
    expect(bubble).to_be_in_viewport(ratio=1)
    lab.page.get_by_label("Help for Standardise").tap()
    expect(bubble).to_contain_text("standard deviation")
    assert lab.settle().shows()["scale"] is False


def test_a_title_that_is_cut_short_opens_in_full(lab, hand):
    title = lab.open("/knn?draw=1").view("boundary").locator(".lab-title")
    hand.tap(title, 0.1)
    expect(lab.page.locator(".lab-help")).to_have_text(title.text_content())


@pytest.mark.parametrize(("agent", "files"), [("Mobile Safari", 1), ("Mobile MicroMessenger/8.0", 0)])
def test_a_figure_is_also_shown_to_press_and_hold(new_lab, agent, files):
    lab = new_lab(**PHONE, user_agent=f"Mozilla/5.0 (iPhone) {agent}", locale="zh-CN")
    lab.page.add_init_script(AS_SAFARI)
    downloads = []
    lab.page.on("download", lambda download: downloads.append(download))
    view = lab.open("/knn").view("boundary")
    view.get_by_label("下载此图").tap()
    view.get_by_label("下载为 SVG").tap()
    dialog = lab.page.get_by_role("dialog").filter(has_text="长按图片")
    expect(dialog).to_be_in_viewport(ratio=1)
    kind, data = dialog.locator("img").get_attribute("src").split(",")
    image = Image.open(io.BytesIO(base64.b64decode(data)))
    assert kind == "data:image/png;base64"
    assert image.width > 1000
    assert len(image.getcolors(10**6)) > 100
    lab.page.wait_for_timeout(500)
    assert len(downloads) == files
    with lab.page.expect_download() as arriving:
        dialog.get_by_text("下载文件").tap()
    assert arriving.value.suggested_filename == "boundary.svg"
    dialog.get_by_text("关闭").tap()
    expect(dialog).to_have_count(0)
