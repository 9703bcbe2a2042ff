"""What the experiments need a browser for."""


def click(lab, key):
    lab.page.locator(f".st-key-{key} button:visible").click()


def test_a_pin_outlasts_a_drag_and_a_reload_and_is_logged(lab):
    lab.open("/knn?tab=runs").more()
    lab.type("k", 1)
    click(lab, "pin")
    lab.wait_for("versus_a", k=1)
    with lab.page.expect_download() as download:
        click(lab, "download_runs")
    assert "1,knn,accuracy,1.0," in download.value.path().read_text("utf-8-sig")

    lab.slider("k").hover(position={"x": 5, "y": 10})
    lab.page.mouse.down()
    lab.slider("k").hover()
    k = lab.slider("k").input_value()
    lab.wait_for("versus_difference", k=k).wait_for(k=k)
    assert f"from 1 to {k}" in lab.view("scores").inner_text()
    lab.page.mouse.up()
    click(lab, "open_run_1")
    lab.wait_for(k=1)

    lab.type("k", 9)
    lab.page.reload()
    lab.wait_for(k=9)
    assert "from 1 to 9" in lab.view("scores").inner_text()
    stage = lab.page.locator(".lab-stage").bounding_box()
    assert stage["y"] + stage["height"] <= 720
    click(lab, "unpin")
    lab.wait_for("boundary", k=9)
    assert "pin" not in lab.address
    lab.open_tab("Pinned runs")
    lab.page.locator(".st-key-open_run_1").wait_for()


def test_a_heat_map_can_be_cancelled_and_a_click_applies_a_cell(lab):
    lab.open("/knn?tab=sweep&n=20000&extra=10&view=neighbours").more()  # long enough to be cancelled
    start = lab.view("heat_map").locator(".lab-action")
    start.click()
    lab.page.locator(".lab-progress progress[value]").wait_for()
    lab.page.locator(".lab-progress button").click()
    start.wait_for()

    lab.type("n", 100)
    lab.wait_for("heat_map", n=100)
    start.click()
    lab.view("heat_map").locator("td[data-picks]").first.click()
    lab.wait_for("heat_map", k=1, p=0.5)
    assert lab.view("heat_map").locator("td[data-picks]").first.get_attribute("aria-current")
    assert "asked" not in lab.address


def test_compare_fits_the_screen_and_opens_a_page_with_the_same_scores(lab):
    lab.open("/knn?k=40")
    lab.turn_to("Compare")
    lab.view("knn").get_by_text("k = 40").wait_for()
    lab.more().type("noise", 0.4)
    lab.wait_for("knn", noise=0.4).settle()
    stage = lab.page.locator(".st-key-cards").bounding_box()
    assert stage["y"] + stage["height"] <= 720
    scores = [word for word in lab.view("knn").inner_text().split() if word.endswith("%")]
    click(lab, "open_knn")
    lab.wait_for(k=40, noise=0.4)
    assert lab.view("scores").locator("b").all_inner_texts() == scores
