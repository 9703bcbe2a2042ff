import io
import os
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from app import SITE
from tests.driver import ROOT, Lab, serve
from tests.ui.scenes import scene_of
from tests.ui.sharing import HOSTILE
from ui.engine.page import Algorithm
from ui.engine.text import Text
from ui.features.sharing.offline import offline_page

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"


def share(lab, tab):
    lab.page.get_by_role("button", name="Share").press("Enter")
    lab.page.get_by_role("tab", name=tab).click()


def turn_to(lab, page, query=""):
    """As Back and Forward do, which is quicker than loading the app again."""
    path = ("/" if page.name == SITE.home else f"/{page.name}") + query
    lab.page.evaluate(
        "(path) => (history.pushState({}, '', path), dispatchEvent(new PopStateEvent('popstate')))", path
    )
    lab.page.wait_for_function(
        "(title) => document.title.startsWith(title)", arg=Text("en", page.name)("title")
    )
    return lab.settle()


def download(lab, button):
    with lab.page.expect_download() as arriving:
        button.press("Enter")
    return arriving.value.path()


def figure(lab, view, kind):
    lab.view(view).get_by_label("Download this figure").press("Enter")
    return download(lab, lab.view(view).get_by_label(f"Download as {kind}")).read_bytes()


def test_figures_download_as_they_look(new_lab):
    lab = new_lab(color_scheme="dark").open("/tree?depth=2")
    on_screen = Image.open(io.BytesIO(lab.view("boundary").screenshot())).convert("RGB")
    saved = Image.open(io.BytesIO(figure(lab, "boundary", "PNG"))).convert("RGB")
    saved = saved.crop((24, 24, saved.width - 24, saved.height - 24))
    coarse = [np.array(image.resize((60, 60), Image.BOX), float) for image in (on_screen, saved)]
    assert np.abs(coarse[0] - coarse[1]).mean() < 2 < coarse[0].std()

    tree = ElementTree.fromstring(figure(lab, "tree", "SVG"))
    words = {element.text for element in tree.findall(".//{*}text")}
    assert set(lab.view("tree").locator("text").all_text_contents()) <= words
    assert b"var(" not in ElementTree.tostring(tree)


def test_a_teachers_link_is_copied_on_plain_http_and_hides_controls_on_every_page(launch_browser):
    command = (sys.executable, "launch.py", "--classroom", "--server.address=127.0.0.1")
    rules = "--host-resolver-rules=MAP room.test 127.0.0.1"
    with (
        serve(command, env={**os.environ, "BOUNDARY_LAB_CODE": "open"}) as server,
        launch_browser(rules) as room,
    ):
        origin = server.url.replace("127.0.0.1", "room.test")
        teacher = Lab(room, origin).open("/knn?k=3&code=open")
        assert teacher.page.evaluate("navigator.clipboard") is None
        share(teacher, "Link")
        hidden = teacher.page.locator(".st-key-hide_in_link")
        hidden.locator("summary").click()
        for label in ("Minkowski p", "Noise"):
            hidden.get_by_label(label, exact=True).check()
        box = teacher.page.locator(".lab-link input")
        expect(box).to_have_value(f"{origin}/knn?lang=en&k=3&hide=p,noise&code=open")
        teacher.page.get_by_role("button", name="Copy").press("Enter")
        teacher.page.locator(".lab-qr").click()
        expect(teacher.page.locator(".lab-poster img")).to_be_visible()

        student = Lab(room, origin)
        student.page.set_content("<input autofocus>")
        student.page.press("input", "ControlOrMeta+v")
        student.open(student.page.input_value("input").removeprefix(origin)).more()
        assert [student.slider(name).count() for name in ("k", "p", "noise")] == [1, 0, 0]
        student.turn_to("Forest")
        student.wait_for("members").more()
        assert [student.slider(name).count() for name in ("n", "noise")] == [1, 0]
        assert teacher.errors + student.errors + teacher.outside + student.outside == []


def test_an_exported_page_plays_the_servers_frames_with_no_network(new_lab, tmp_path):
    lab = new_lab().open("/tree?depth=6")
    expected = [lab.view(name).text_content() for name in ("scores", "tree")]
    lab.type("depth", 2)
    lab.wait_for(depth=2).settle()
    share(lab, "Export")
    file = tmp_path / "tree.html"
    file.write_bytes(download(lab, lab.page.locator(".st-key-download_page button")).read_bytes())
    assert file.stat().st_size < 3_000_000

    offline = new_lab("file:", offline=True)
    offline.page.goto(file.as_uri())
    offline.wait_for("boundary", depth=2).slider("depth").fill("5")
    offline.wait_for("tree", depth=6)
    assert offline.view("scores").text_content() == expected[0]
    assert sorted(offline.view("tree").text_content()) == sorted(expected[1])
    offline.page.get_by_label("Play").click()
    offline.wait_for("boundary", depth=8)


def test_an_exported_page_keeps_the_slider_of_its_own_view(new_lab, tmp_path):
    file = tmp_path / "page.html"
    file.write_text(offline_page(scene_of("logistic", view="why", copies=0)), "utf-8")
    offline = new_lab("file:", offline=True)
    offline.page.goto(file.as_uri())
    before = offline.wait_for().view("scores").text_content()
    offline.slider("copies").fill("3")
    assert offline.wait_for(copies=3).view("scores").text_content() != before


def test_an_experiment_opens_in_another_session_and_a_bad_file_changes_nothing(new_lab):
    first = new_lab().open("/knn?k=1")
    rows = "".join(f"{row * 7 % 40},{row * 3 % 11},{'ab'[row * 7 % 40 > 18]}\n" for row in range(40))
    table = {"name": "mine.csv", "mimeType": "text/csv", "buffer": f"{HOSTILE[3]},b,kind\n{rows}".encode()}
    first.page.set_input_files(".st-key-upload input[type=file]", table)
    first.wait_for(data="own").more().page.locator(".st-key-pin button").first.click()
    first.wait_for(view="scores", k=1).view("versus_a").wait_for()
    first.type("k", 9)
    expected = first.wait_for(k=9).settle().view("scores").text_content()
    share(first, "Save and open")
    saved = download(first, first.page.locator(".st-key-download_save button")).read_bytes()

    second = new_lab().open("/forest?trees=7")
    share(second, "Save and open")

    def offer(raw):
        file = {"name": "saved.json", "mimeType": "application/json", "buffer": raw}
        second.page.set_input_files(".st-key-open_experiment input", file)

    offer(saved.replace(b'"version": 2', b'"version": 3'))
    expect(second.page.locator(".st-key-open_experiment")).to_contain_text("newer Boundary Lab")
    assert second.address.endswith("/forest?trees=7")
    offer(saved)
    assert second.wait_for(k=9, data="own").settle().view("scores").text_content() == expected
    second.open_tab("Pinned runs")
    expect(second.page.locator(".st-key-open_run_1")).to_be_visible()


def test_projector_mode_keeps_every_picture_on_one_screen(lab):
    lab.open("/knn")
    small = lab.page.locator(".lab-figure b").first.bounding_box()["height"]
    usual = lab.page.evaluate("getComputedStyle(document.documentElement).fontSize")
    share(lab, "Link")
    lab.page.locator(".st-key-projector button").press("Enter")
    expect(lab.page.locator("html")).not_to_have_css("font-size", usual)
    assert lab.page.locator(".lab-figure b").first.bounding_box()["height"] > 1.2 * small
    for page in (page for page in SITE.pages.values() if isinstance(page, Algorithm)):
        turn_to(lab, page)
        for width, height in ((1920, 1080), (1280, 720)):
            lab.page.set_viewport_size({"width": width, "height": height})
            stage = lab.page.locator(".lab-stage").bounding_box()
            assert height / 2 < stage["height"] <= height - stage["y"], page.name
    lab.page.get_by_role("button", name="Leave projector mode").click()
    expect(lab.page.locator("html")).to_have_css("font-size", usual)


def test_every_page_fits_a_phone_and_passes_axe(new_lab):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core is missing: run npm install")
    lab = new_lab(viewport={"width": 390, "height": 844}, is_mobile=True, has_touch=True)
    lab.open("/").page.evaluate(AXE.read_text("utf-8"))

    def serious():
        found = lab.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        return [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]

    for index, page in enumerate(SITE.pages.values()):
        lab.page.emulate_media(color_scheme=("light", "dark")[index % 2])
        turn_to(lab, page)
        assert lab.page.get_by_test_id("stMain").evaluate("(main) => main.scrollWidth") == 390, page.name
        assert serious() == [], page.name

    before = turn_to(lab, SITE.pages["knn"]).shows()
    touch = lab.context.new_cdp_session(lab.page)
    for target in (lab.slider("k"), lab.page.locator(".lab-handle")):
        box = target.bounding_box()
        x, y = box["x"] + min(box["width"] / 2, 22), box["y"] + box["height"] / 2
        for kind, shift in (("touchStart", 0), ("touchMove", 30), ("touchMove", 60), ("touchEnd", None)):
            points = [] if shift is None else [{"x": x + shift, "y": y}]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    lab.page.wait_for_selector("[data-view=scores][data-shows*='\"q\"']")
    assert lab.shows()["k"] > before["k"]

    share(lab, "Link")
    expect(lab.page.locator(".lab-qr")).to_be_in_viewport(ratio=1)
    assert serious() == []

    lab.page.keyboard.press("Escape")
    turn_to(lab, SITE.pages["lessons"]).page.locator(".st-key-start_vote button").tap()
    lab.wait_for("lesson", lesson="vote").settle()
    assert serious() == []
