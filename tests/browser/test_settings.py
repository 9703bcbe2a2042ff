"""The tab owns the settings: what is on screen is what acts, however late the server is."""

import re
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

TABLE = "a,b,kind\n" + "".join(f"{row},{row % 5},{'xy'[row % 2]}\n" for row in range(40))


@pytest.fixture
def paused(server):
    @contextmanager
    def pause(lab, at_least=0):
        process = psutil.Process(server.pid)
        process.suspend()
        try:
            yield
            lab.page.wait_for_timeout(at_least)
        finally:
            process.resume()

    return pause


def click(lab, key):
    lab.page.locator(f".st-key-{key} button").first.click()


def values_of(inputs):
    return inputs.evaluate_all("(inputs) => inputs.map(({ value }) => value)")


def test_a_row_that_is_typed_quickly_is_the_one_predicted(lab, paused):
    fields = lab.open("/knn?data=iris&tab=predict").page.locator(".st-key-fields input")
    fields.first.focus()
    with paused(lab, 2000):
        for text in ("5.1", "3,5", "1.40", "0.2"):
            lab.page.keyboard.press("ControlOrMeta+a")
            lab.page.keyboard.type(text, delay=20)
            lab.page.keyboard.press("Tab")
    expect(lab.wait_for("prediction", q="5.1,3.5,1.4,0.2").view("prediction")).to_contain_text(
        "species: setosa"
    )
    assert values_of(lab.settle().page.locator(".st-key-fields input")) == ["5.1", "3,5", "1.40", "0.2"]
    for typed, read in (("1,234.5", 1234.5), ("８０％", 80), ("1 200,5", 1200.5), ("1,234", ""), ("−2", -2)):
        fields.first.fill(typed)
        assert f"q={read},3.5," in lab.address
        assert fields.first.evaluate("(field) => field.validity.valid") == (read != "")

    lab.pick("data", "Penguins")
    lab.page.get_by_label("island", exact=True).select_option("Torgersen")
    lab.page.get_by_label("island", exact=True).press("Tab")
    expect(lab.page.get_by_label("bill_length_mm", exact=True)).to_be_focused()
    lab.more().type("split", 3)
    assert lab.wait_for("prediction", split=3).shows("prediction")["q"][0] == "~Torgersen"


def test_each_action_has_the_settings_of_its_own_moment(lab, paused):
    lab.open("/knn").more()
    with paused(lab):
        lab.page.locator(".st-key-k .lab-value").select_text()
        lab.page.locator(".st-key-k .lab-value").press_sequentially("1")
        lab.page.locator(".st-key-pin button").first.dispatch_event("click")  # as iOS does, with no blur
        lab.type("k", 9)
        lab.pick("data", "Iris")
        lab.turn_to("Logistic")
    lab.page.wait_for_url(re.compile(r"/logistic\?data=iris&pin=page%3Dknn%26data%3Dmoons%26k%3D1$"))
    lab.turn_to("Compare")
    click(lab, "open_knn")
    lab.wait_for("versus_b", k=9, data="iris", pin="page=knn&data=moons&k=1")

    lab.turn_to("Lessons")
    lab.press("part", "Worksheets")
    lab.slider("sheet").wait_for()
    with lab.page.expect_download() as arriving, paused(lab):
        lab.page.locator(".st-key-sheet .lab-value").fill("7")
        click(lab, "download_worksheet")
    assert arriving.value.suggested_filename == "worksheet-7.html"


def test_play_stops_for_a_link_a_typed_value_and_another_page(lab):
    play = lab.open("/knn").page.locator(".st-key-k .lab-play")
    play.click()
    lab.page.wait_for_function("() => document.querySelector('.st-key-k [type=range]').value > 9")
    lab.page.get_by_role("button", name="Share").click()
    expect(play).not_to_have_attribute("data-playing", "")
    expect(lab.page.locator(".lab-link input")).to_have_value(
        re.compile(f"k={lab.slider('k').input_value()}$")
    )
    lab.page.keyboard.press("Escape")
    play.click()
    lab.type("k", 3)
    expect(play).not_to_have_attribute("data-playing", "")
    lab.wait_for(k=3)
    play.click()
    lab.type("p", 1)
    expect(play).not_to_have_attribute("data-playing", "")
    play.click()
    lab.turn_to("Logistic")
    lab.wait_for("equation", data="hours_pass")


def test_back_retraces_a_lesson_across_pages_and_then_leaves_it(lab):
    click(lab.open("/lessons"), "start_vote")
    lab.wait_for("lesson", lesson="vote", slide=1).settle()
    vote = lab.address
    lab.page.keyboard.press("PageUp")
    lab.wait_for("lesson", lesson="likelihood").settle()
    lab.page.go_back()
    assert lab.wait_for("lesson", lesson="vote", slide=1).settle().address == vote
    lab.page.go_back()
    lab.page.locator(".st-key-start_vote").wait_for()
    assert lab.address == f"{lab.url}/lessons"


def test_other_pages_settings_and_the_theme_outlast_a_reload(lab):
    lab.open("/knn?k=3&zoom=0,1,0,1").turn_to("Tree")
    assert "zoom" not in lab.wait_for("tree").shows()
    with lab.page.expect_event("load"):
        lab.page.locator(".lab-theme button").click()
    lab.settle().page.reload()
    expect(lab.settle().page.get_by_test_id("stApp")).to_have_css("color-scheme", "dark")
    lab.turn_to("KNN")
    lab.wait_for("boundary", k=3, zoom="0,1,0,1")


def test_a_value_set_by_hand_outlasts_the_data_and_an_example_opens_as_in_its_book(lab):
    lab.open("/logistic?test=0.3&a0=-4&a1=1.5&step=0").more().type("flip", 0.4)
    lab.press("scale", "Standardise")
    shows = lab.wait_for(flip=0.4, scale="true").settle().shows()
    assert (shows["a0"], shows["a1"], lab.page.get_by_test_id("stToast").count()) == (-4, 1.5, 0)
    lab.turn_to("AdaBoost")
    lab.type("rate", 0.5)
    lab.page.locator(".st-key-data select").select_option("ten_signs")
    lab.wait_for(data="ten_signs", rate=1, flip=0, scale="false")
    assert lab.address == f"{lab.url}/adaboost?data=ten_signs"


def test_keys_that_pass_over_a_menus_entry_do_not_choose_it(lab):
    menu = lab.open("/knn?data=penguins&flip=0.2").page.locator(".st-key-data select")
    for key in ("ArrowDown", "ArrowUp", "Tab"):
        menu.press(key)
    assert lab.address.endswith("data=penguins&flip=0.2")


def upload(lab):
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
    lab.page.set_input_files(".st-key-upload input[type=file]", file)


def test_an_edit_outlasts_leaving_and_an_own_row_stays_out_of_the_next_datas_link(lab, paused):
    upload(lab.open("/data?edit=1"))
    lab.type_in_grid("4711")
    with paused(lab, 600):
        lab.turn_to("KNN")
    lab.open_tab("Predict")
    lab.type("row", 1)
    field = lab.page.get_by_role("textbox", name="a", exact=True)
    expect(field).to_have_value("4711")
    with paused(lab):
        lab.pick("data", "Moons")
        lab.page.locator(".st-key-fields input").last.evaluate(
            "(field) => ((field.value = 5), field.dispatchEvent(new Event('input')))"
        )
        assert lab.view("boundary").evaluate("(view) => view.inert")
    assert "q" not in lab.wait_for(data="moons").settle().shows()


def test_a_challenge_has_the_control_that_a_link_hides(lab):
    lab.open("/knn?challenge=islands&hide=k,noise").wait_for("lesson", challenge="islands")
    lab.more()
    assert [lab.slider(name).count() for name in ("k", "noise")] == [1, 0]


def test_a_late_reply_undoes_neither_an_upload_nor_a_later_change(lab):
    held, holding = [], False

    def relay(browser):
        server = browser.connect_to_server()
        server.on_message(lambda data: held.append((browser, data)) if holding else browser.send(data))

    lab.page.route_web_socket("**/_stcore/stream", relay)
    lab.open("/knn").more()
    holding = True
    upload(lab)
    for _ in range(600):
        if any(b"mine" in data for _, data in held):
            break
        lab.page.wait_for_timeout(100)
    lab.slider("k").press("ArrowRight")
    lab.type("test", 0.5)  # which the upload's patch would return to its default
    lab.page.wait_for_timeout(500)
    while held:
        browser, data = held.pop(0)
        browser.send(data)
    holding = False
    lab.wait_for(data="own", k=8, test=0.5).settle().pick("data", "Moons")
    lab.wait_for(data="moons")
