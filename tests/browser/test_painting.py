"""Glides, legends and the dark theme's colours, as a browser paints them."""

from ui.engine.figures.palette import class_colour, hex_of

BORDER = "document.querySelector('[data-view=boundary] [data-mark=border]').getAttribute('d')"
# Every shape that the boundary takes, frame by frame.
WATCH = f"""() => {{
    window.shapes = new Set();
    (function look() {{ shapes.add({BORDER}); requestAnimationFrame(look); }})();
}}"""
# A clock that a frame moves by 16 ms at most, so that a busy machine skips no part of a glide.
STEADY = """() => {
    let now = performance.now() + 1000;
    performance.now = () => now;
    (function tick() { now += 16; requestAnimationFrame(tick); })();
}"""


def shapes_of_a_step(lab, step):
    lab.open("/tree?data=moons&depth=1")
    lab.page.wait_for_selector("[data-view=boundary][data-swept]")
    lab.page.evaluate(STEADY)
    lab.page.evaluate(WATCH)
    step(lab.slider("depth"))
    lab.wait_for("boundary", depth="2")
    lab.page.evaluate("async () => { for (let i = 0; i < 25; i++) await new Promise(requestAnimationFrame) }")
    return lab.page.evaluate("[...shapes]")


def test_a_step_glides_to_the_true_picture_unless_motion_is_unwanted(new_lab):
    gliding, calm = (
        shapes_of_a_step(new_lab(reduced_motion=wish), lambda slider: slider.press("ArrowRight"))
        for wish in ("no-preference", "reduce")
    )
    assert len(gliding) > 5
    assert calm == [gliding[0], gliding[-1]]


def test_a_drag_paints_at_once(new_lab):
    def drag(slider):
        slider.dispatch_event("pointerdown", {"buttons": 1})
        slider.evaluate("(range) => { range.stepUp(); range.dispatchEvent(new Event('input')); }")

    assert len(shapes_of_a_step(new_lab(reduced_motion="no-preference"), drag)) == 2


def test_a_download_in_mid_glide_has_the_true_boundary_and_the_legend(new_lab, tmp_path):
    true = shapes_of_a_step(new_lab(reduced_motion="reduce"), lambda slider: slider.press("ArrowRight"))[-1]
    lab = new_lab(reduced_motion="no-preference").open("/tree?data=moons&depth=1")
    lab.page.evaluate("() => { const now = performance.now() + 1000; performance.now = () => now; }")
    lab.slider("depth").press("ArrowRight")
    lab.wait_for("boundary", depth="2")
    assert lab.page.evaluate(BORDER) != true
    with lab.page.expect_download() as download:
        lab.view("boundary").locator(".lab-formats button").first.dispatch_event("click")
    download.value.save_as(tmp_path / "figure.svg")
    figure = (tmp_path / "figure.svg").read_text("utf-8")
    assert true in figure
    assert ">mistake<" in figure
    assert ">tie<" not in figure


def test_an_untitled_plot_has_its_legend_in_its_head_and_in_its_download(lab, tmp_path):
    lab.page.goto(f"{lab.url}/lessons?lesson=vote&slide=1")
    lab.page.wait_for_selector(".lab-view:not(.lab-waiting) > .lab-head > .lab-legend")
    with lab.page.expect_download() as download:
        lab.page.locator("[data-kind=plot] .lab-formats button").first.dispatch_event("click")
    download.value.save_as(tmp_path / "figure.svg")
    assert ">blue<" in (tmp_path / "figure.svg").read_text("utf-8")


def test_a_legend_entry_comes_without_moving_the_plot(new_lab):
    lab = new_lab(viewport={"width": 390, "height": 660}).open("/knn?data=moons&k=3")
    tie, plot = (lab.view("boundary").locator(part) for part in (".lab-legend >> text=tie", "[data-plot]"))
    place = "(plot) => plot.style.cssText + plot.parentElement.offsetTop"
    before = plot.evaluate(place)
    assert not tie.is_visible()
    lab.slider("k").press("ArrowRight")
    lab.wait_for("boundary", k="4")
    assert tie.is_visible()
    assert plot.evaluate(place) == before


def test_points_tables_and_regions_follow_a_change_of_theme(new_lab):
    lab = new_lab(color_scheme="light").open("/knn?data=moons")
    regions = set()
    for dark in (False, True):
        lab.page.emulate_media(color_scheme="dark" if dark else "light")
        lab.page.wait_for_selector(":root[data-dark]" if dark else ":root:not([data-dark])", state="attached")
        wanted = "rgb({}, {}, {})".format(*bytes.fromhex(hex_of(class_colour(0), dark=dark)[1:]))
        for place in ("[data-plot]", ".lab-legend", ".lab-table"):
            marker = lab.page.locator(f"{place} path[style*='fill:var(--class-0)']").first
            assert marker.evaluate("(path) => getComputedStyle(path).fill") == wanted
        regions.add(lab.view("boundary").locator("[data-plot] canvas").evaluate("(one) => one.toDataURL()"))
    assert len(regions) == 2


def test_a_table_mended_cell_by_cell_is_the_table_drawn_afresh(lab):
    lab.open("/knn?data=moons&k=7")
    for key, k in (("ArrowRight", "8"), ("ArrowLeft", "7"), ("ArrowLeft", "6")):
        lab.slider("k").press(key)
        lab.wait_for("votes", k=k)
    mended = lab.view("votes").locator("table").inner_html()
    assert lab.open("/knn?data=moons&k=6").view("votes").locator("table").inner_html() == mended
