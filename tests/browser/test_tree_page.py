"""What only a browser can show of the tree page: Graphviz's drawing, clicks, drags and downloads."""

from pathlib import Path
from xml.etree import ElementTree

from ui.engine.figures.graph import Node, dot_source

NAMES = [
    "花瓣长度（厘米）是否超过",
    'a & b < c > "d"',
    r"C:\new\N\l\G" + "\\",
    "{x|y}",
    "&amp; &#65;",
    "<b>x</b>",
]

DRAW = """async (dot) => {
    const { render } = await import("/lab/js/tree-layout.js");
    const { graphWorker } = await import("/lab/js/server.js");
    const sheet = document.body.appendChild(document.createElement("div"));
    sheet.innerHTML = await render(graphWorker(), dot, "svg");
    const texts = (kind) => [...sheet.querySelectorAll(`${kind} text`)];
    const BOXES = ".node:not(.sign)";
    const fits = (text) => text.getBBox().width <= text.previousElementSibling.getBBox().width;
    const read = (text) => text.textContent.trim();
    return [texts(BOXES).map(read), texts(".sign").map(read), texts(BOXES).every(fits)];
}"""


def test_names_draw_as_typed_and_fit_their_boxes(lab):
    lab.open("/tree")
    nodes = [Node(f"n{at}", [name], "#1f83c6", 1, "n0" * bool(at), name) for at, name in enumerate(NAMES)]
    assert lab.page.evaluate(DRAW, dot_source(nodes)) == [NAMES, NAMES[1:], True]


def test_a_click_works_a_node_out_and_its_threshold_drags(lab):
    lab.open("/tree")
    assert lab.view("tree").locator(".node.lab-lit").count() == 4
    lab.view("tree").locator("[data-node=n2]").click()
    lab.wait_for("gain", node=2).settle()
    assert "Gini = 1 − (" in lab.view("node").inner_text()
    knob = lab.view("gain").locator(".lab-handle").bounding_box()
    lab.page.mouse.move(knob["x"] + 8, knob["y"] + 8)
    lab.page.mouse.down()
    lab.page.mouse.move(knob["x"] - 50, knob["y"], steps=4)
    lab.view("scores").get_by_text("CART does better").wait_for()
    lab.page.mouse.up()
    assert "trial=2," in lab.address
    lab.settle().press("view", "Grow")
    lab.page.locator(".st-key-splits").get_by_role("button", name="One step forward").click()
    lab.wait_for("tree", splits=2)
    assert lab.view("tree").locator(".node").count() == 5


def test_a_large_tree_opens_readable_unfolds_and_downloads_whole(lab):
    lab.open("/tree?n=5000&noise=1&depth=inf&tab=download")
    tree = lab.view("tree")
    root = tree.locator("[data-node=n0]")
    shown, before = tree.locator(".node").count(), root.bounding_box()
    assert root.locator("text").first.bounding_box()["height"] >= 10
    tree.locator(".node", has_text="+ more").nth(2).click()
    tree.locator(".node").nth(shown + 1).wait_for()
    tree.get_by_role("button", name="Zoom in").click()
    assert root.bounding_box()["width"] > 1.2 * before["width"]
    pane, left = tree.bounding_box(), root.bounding_box()["x"]
    lab.page.mouse.move(pane["x"] + 100, pane["y"] + 300)
    lab.page.mouse.down()
    lab.page.mouse.move(pane["x"] + 160, pane["y"] + 300, steps=3)
    lab.page.mouse.up()
    assert round(root.bounding_box()["x"] - left) == 60

    def download(label):
        with lab.page.expect_download() as event:
            lab.page.get_by_role("button", name=label).click()
        return Path(event.value.path()).read_text("utf-8")

    leaves = len(download("Download rules").splitlines())
    assert leaves >= 1000
    assert download("Download DOT").count("->") == 2 * leaves - 2
    drawing = ElementTree.fromstring(download("Download SVG"))
    assert len(drawing.findall(".//*[@class='node']")) == 2 * leaves - 1
    assert drawing.find(".//{http://www.w3.org/2000/svg}polygon").get("fill") == "white"
