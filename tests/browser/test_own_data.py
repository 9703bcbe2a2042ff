"""A visitor's own data: the way in, the tab's keeping of it, its privacy, and drawing."""

import json
import sys

import pytest

from app import SITE
from tests.browser.test_sharing import turn_to
from tests.driver import free_port, serve

FRUIT = "Id,width,height,fruit\n" + "".join(
    f"{row + 1},{4711 + row % 7 + 5 * (row % 2)},{row % 5},{'红富士苹果' if row % 2 else '库尔勒香梨'}\n"
    for row in range(40)
)
NAMES = ("![a](http://localhost:9/a)", "<img src=x onerror=alert(1)>", "$\\frac12$ **b**", '"}];%{x}<b>t</b>')
KEPT = "() => JSON.parse(sessionStorage.getItem('boundary-lab'))"
STORED_FILES = """() => new Promise((resolve) => {
    indexedDB.open("boundary-lab").onsuccess = ({ target }) => {
        target.result.transaction("files").objectStore("files").getAll().onsuccess = (event) =>
            resolve(event.target.result.map((bytes) => new TextDecoder().decode(bytes)));
    };
})"""
AXES = """() => {
    const { xaxis, yaxis } = document.querySelector('[data-view=boundary] .lab-chart')._fullLayout;
    return [...xaxis.range, ...yaxis.range];
}"""


def offer(lab, text, name="fruit.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode("gbk")}
    lab.page.locator(".lab-upload input[type=file]").set_input_files(file)


def upload(lab, text=FRUIT):
    """Returns once the table is drawn and the tab has its copy."""
    before = lab.page.evaluate(f"({KEPT})()?.file?.id ?? ''")
    offer(lab, text)
    lab.page.wait_for_function(f"(before) => (({KEPT})()?.file?.id ?? before) !== before", arg=before)
    view = "overview" if "/data" in lab.address else "scores"
    return lab.wait_for(view, own=lab.page.evaluate(KEPT)["file"]["id"]).settle()


def says(lab, view, text):
    lab.view(view).filter(has_text=text).wait_for()


def points(lab):
    return json.loads(lab.page.evaluate(KEPT)["homes"]["shared"]["drawn"])["points"]


def pixel(lab, across, down):
    box = lab.page.locator(".lab-canvas:visible").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def stroke(lab, start, end, release=True):
    lab.page.mouse.move(*pixel(lab, *start))
    lab.page.mouse.down()
    lab.page.mouse.move(*pixel(lab, *end), steps=8)
    if release:
        lab.page.mouse.up()
        lab.settle()


def tool(lab, name):
    lab.view("boundary").get_by_role("button", name=name, exact=True).click()


def test_an_upload_trains_at_once_and_a_failed_one_changes_nothing(lab):
    upload(lab.open("/knn?k=3"))
    says(lab, "scores", "/28")
    assert "Left out: Id" in lab.page.locator(".st-key-panel").inner_text().replace("\u2060", "")
    before = lab.shows()
    offer(lab, "", "empty.csv")
    lab.page.get_by_text("empty.csv is empty.").wait_for()
    assert lab.settle().shows() == before

    lab.open_tab("Predict")
    field = lab.page.get_by_role("textbox", name="width")
    field.fill("4722,5")
    field.press("Enter")
    says(lab, "prediction", "Predicted fruit: 红富士苹果")
    lab.page.wait_for_function(f"() => ({KEPT})().homes.shared.q?.startsWith('4722.5,')")
    assert "4722" not in lab.address
    with lab.page.expect_download() as download:
        lab.page.get_by_role("button", name="Download all predictions").click()
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert (lines[0], len(lines)) == ("Id,width,height,fruit,Predicted,Probability,Split", 41)


def test_pasting_asks_about_a_comma_and_the_choices_can_be_changed(new_lab):
    lab = new_lab(permissions=["clipboard-read", "clipboard-write"]).open("/data")

    def paste(text):
        lab.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
        lab.page.locator(".lab-upload textarea").press("ControlOrMeta+v")

    paste("one\ncolumn\nonly")
    lab.page.get_by_text("The table has one column").wait_for()
    paste("a\tb\tkind\n1,234\t1\tyes\n2,345\t5\tyes\n3,456\t2\tYes\n4,567\t4\tno\n5,678\t8\tno")
    lab.page.get_by_role("button", name="Decimal mark").click()
    says(lab, "preview", "1.234")
    says(lab, "overview", "3 classes")
    lab.page.get_by_text("count “Yes” as “yes”").click()
    says(lab, "overview", "2 classes")
    lab.press("own-task", "Regression")
    lab.page.get_by_text("Regression needs numbers").wait_for()
    lab.press("own-target", "a")
    says(lab, "overview", "predict the number “a”")

    lab.press("edit", "Edit in a grid")
    lab.type_in_grid("6,75")
    lab.page.keyboard.press("Enter")
    says(lab, "columns", "2.345 … 6.75")

    lab.pick("data", "Iris")
    lab.page.get_by_role("button", name="Use as my table").click()
    lab.page.get_by_role("button", name="Replace it").click()
    lab.wait_for("overview", data="own").page.get_by_role("button", name="Bring back").click()
    says(lab, "columns", "2.345 … 6.75")


def test_on_a_phone_an_upload_shows_itself_and_asks_for_an_unmarked_target(new_lab):
    lab = new_lab(viewport={"width": 390, "height": 720}).open("/knn")
    upload(lab)
    review = lab.page.locator(".st-key-review")
    assert all(words in review.inner_text() for words in ("4711", "Which column should be predicted?"))
    lab.press("own-target", "width")
    lab.page.get_by_role("button", name="Looks right").click()
    review.wait_for(state="detached")
    assert lab.settle().shows()["outline"] == "edition2.columns4.target1.task1.out0"


def test_a_tab_keeps_its_table_through_a_reload_and_a_restart_until_told_to_forget(new_lab):
    port = free_port()
    with serve(port=port) as first:
        lab = upload(new_lab(first.url).open("/knn?k=3"))
        lab.page.locator(".lab-handle").press("ArrowLeft")
        before = lab.settle().shows()
        lab.page.reload()
        assert lab.wait_for(data="own", k=3).settle().shows() == before
        [sealed] = lab.page.evaluate(STORED_FILES)
        assert "width" not in sealed
        lab.more()
    lab.page.locator(".st-key-pin button").first.click()
    with serve(port=port):
        lab.page.locator(".st-key-unpin button").click()
        lab.view("boundary").wait_for()
        lab.page.wait_for_selector("[data-test-connection-state=CONNECTED]")
        lab.type("k", 4)
        assert lab.wait_for(k=4, row=before["row"]).settle().shows() == {**before, "k": 4}
        says(lab, "scores", "/28")
        lab.page.get_by_role("button", name="Forget my data").click()
        lab.wait_for(data="moons")
        lab.page.wait_for_function(f"() => !({KEPT})().file")
        assert lab.page.evaluate(KEPT)["homes"]["shared"] == {}
        assert lab.page.evaluate(STORED_FILES) == []


def test_forgetting_in_a_duplicated_tab_leaves_the_original_its_table(lab):
    upload(lab.open("/knn"))
    record = lab.page.evaluate(KEPT)["file"]["record"]
    with lab.context.expect_page() as opened:
        lab.page.evaluate("window.open(location.href)")
    opened.value.get_by_role("button", name="Forget my data").click()
    lab.page.wait_for_function(f"(time) => ({KEPT})().file.record[0] !== time", arg=record[0])
    lab.page.reload()
    says(lab, "scores", "/28")


def test_a_link_shows_nobody_else_the_table_nor_another_in_its_place(new_lab):
    first = upload(new_lab().open("/knn?k=3"))
    first.press("own-target", "height")
    first.press("own-task", "Regression")
    outline = "edition2.columns4.target2.task1.out0"
    link = first.wait_for(outline=outline).address + "&features=1"
    other = upload(new_lab().open("/knn"), "p,q,r\n1,5,a\n4,2,b\n2,7,a\n6,1,b\n")
    other.page.goto(link)
    other.page.get_by_role("button", name="Use this tab's table instead").wait_for()
    other.page.get_by_text("table is missing").wait_for()
    assert other.page.locator("[data-view]").count() == 0
    shows = upload(other).shows()
    assert (shows["k"], shows["features"], shows["outline"]) == (3, [1], outline)


def test_names_and_values_stay_text(lab):
    def quoted(*cells):
        return ",".join('"' + str(cell).replace('"', '""') + '"' for cell in cells) + "\n"

    rows = (quoted(row % 9, NAMES[row % 4], NAMES[row % 9 // 3 + 1]) for row in range(60))
    upload(lab.open("/data"), quoted(*NAMES[:3]) + "".join(rows))
    assert all(name in lab.view("preview").text_content() for name in NAMES)
    for page in SITE.algorithms.values():
        lab.page.locator(f".st-key-train_with a[href$={page.name}]").click()
        lab.wait_for(data="own").open_tab("Predict")
        says(lab, "prediction", NAMES[2])
        shown = lab.settle().page.get_by_test_id("stMain").text_content().replace("\u2060", "")
        assert all(name in shown for name in NAMES[:3]), page.name
        assert lab.page.locator("[data-testid=stMain] :is(img, .katex)").count() == 0
        if page.name == "tree":
            assert NAMES[3] in lab.view("tree").text_content()
        lab.page.get_by_text("Review or change").click()


def test_the_model_follows_the_brush_and_undo_returns_to_the_data(lab):
    lab.open("/knn?n=100")
    tool(lab, "✎ Draw")
    lab.wait_for("boundary", draw="true").settle()
    axes, query = lab.page.evaluate(AXES), lab.page.locator(".lab-handle").get_attribute("style")
    stroke(lab, (0.1, 0.1), (0.1, 0.1), release=False)
    says(lab, "scores", "/71")
    assert "/30" in lab.view("scores").inner_text()
    lab.page.mouse.up()
    assert lab.settle().page.evaluate(AXES) == axes
    assert lab.page.locator(".lab-handle").get_attribute("style") == query

    tool(lab, "Move")
    stroke(lab, (0.1, 0.1), (0.9, 0.03))
    assert points(lab)[-1][0] == pytest.approx(axes[0] + 0.9 * (axes[1] - axes[0]), abs=0.03)
    tool(lab, "Erase")
    stroke(lab, (0.3, 0.5), (0.7, 0.5))
    assert len(points(lab)) < 101
    for _ in range(3):
        tool(lab, "Undo")
    assert lab.wait_for(data="moons").shows()["n"] == 100


def test_a_blank_canvas_takes_a_finger_and_outlasts_a_reload(new_lab):
    lab = new_lab(has_touch=True).open("/knn?data=blank&k=1")
    says(lab, "boundary", "Paint some points")
    lab.page.touchscreen.tap(*pixel(lab, 0.2, 0.2))
    says(lab, "boundary", "another class")
    tool(lab.settle(), "class 1")
    lab.page.touchscreen.tap(*pixel(lab, 0.8, 0.8))
    says(lab, "scores", "2/2")
    lab.page.wait_for_url("**sketch=**")
    lab.page.reload()
    says(lab, "scores", "2/2")
    link = lab.address
    for page in SITE.algorithms.values():
        turn_to(lab, page, "?data=blank").wait_for(data="blank").settle()
        assert lab.page.locator(".lab-canvas:visible").count() == 1, page.name
    stranger = new_lab()
    stranger.page.goto(link)
    stranger.page.get_by_text("drawing is missing").wait_for()


def test_a_closed_tab_frees_its_table(new_lab):
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.disconnectedSessionTTL=2"]
    with serve(command) as server:
        lab, orders = new_lab(server.url).open("/tree"), []
        lab.page.on("request", lambda request: request.url.endswith("/frames") and orders.append(request))
        upload(lab)
        order = orders[-1].post_data_json

        def still_drawn():
            return (
                "红富士苹果".encode()
                in lab.context.request.post(f"{server.url}/lab/frames", data=order).body()
            )

        lab.page.wait_for_timeout(2500)
        assert still_drawn()
        lab.page.goto("about:blank")
        for _ in range(50):
            if not still_drawn():
                break
            lab.page.wait_for_timeout(200)
        assert not still_drawn()
