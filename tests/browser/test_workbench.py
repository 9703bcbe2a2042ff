"""What every algorithm page promises, tried on the KNN page."""

import os
import sys

import pytest

from tests.driver import free_port, serve

RECORD_PAINTS = """(view) => {
    const element = document.querySelector(`[data-view=${view}]`);
    window.paints = [];
    new MutationObserver(() => paints.push(JSON.parse(element.dataset.shows)))
        .observe(element, { attributeFilter: ["data-shows"] });
}"""
PIXELS_AND_TEXT = """(view) =>
    [view.querySelector("canvas").toDataURL(), document.querySelector("[data-view=votes]").innerText]"""
AXES = "() => document.querySelector('[data-view=boundary] .lab-chart')._fullLayout.xaxis.range"


def hold_slider_at(lab, name, share):
    lab.slider(name).scroll_into_view_if_needed()
    box = lab.slider(name).bounding_box()
    lab.page.mouse.move(box["x"] + 10, box["y"] + box["height"] / 2)
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=10)
    lab.wait_for("boundary", **{name: lab.slider(name).input_value()})


def test_a_drag_redraws_before_release_and_leaves_history_alone(lab):
    lab.open("/knn")
    history = lab.page.evaluate("history.length")
    lab.page.evaluate(RECORD_PAINTS, "boundary")
    hold_slider_at(lab, "p", 0.6)
    assert len({shows["p"] for shows in lab.page.evaluate("paints")}) > 1
    assert "p=" not in lab.address
    lab.page.mouse.up()
    assert f"p={lab.slider('p').input_value()}" in lab.address
    assert lab.page.evaluate("history.length") == history


def test_the_main_slider_needs_no_server_once_its_frames_are_here(lab):
    lab.open("/knn?k=40")
    direct = lab.view("boundary").evaluate(PIXELS_AND_TEXT)
    lab.open("/knn")
    lab.page.wait_for_selector("[data-view=boundary][data-swept]")
    requests = []
    lab.page.on("request", lambda request: requests.append(request.url))
    hold_slider_at(lab, "k", 0.9)
    lab.page.mouse.up()
    lab.type("k", 40)
    lab.wait_for("boundary", k=40)
    assert lab.view("boundary").evaluate(PIXELS_AND_TEXT) == direct
    assert requests == []


def test_frames_fetched_ahead_are_not_shown_for_other_settings(lab):
    lab.open("/knn?data=hours_pass")
    lab.page.wait_for_selector("[data-view=boundary][data-swept]")
    lab.press("weights", "1 / distance")
    lab.wait_for(weights="distance")
    lab.slider("k").press("ArrowRight")
    assert lab.wait_for(k=8).shows()["weights"] == "distance"


def test_keyboard_reaches_infinity_and_a_reload_restores_everything(lab):
    lab.open("/knn?data=circles&tab=working").more()
    lab.slider("p").press("End")
    lab.page.locator(".lab-handle").press("ArrowLeft")
    lab.press("scale", "Standardise")
    before = lab.wait_for(p="inf", scale="true").settle().shows()
    lab.page.reload()
    assert lab.settle().shows() == before
    assert "max(" in lab.view("distance").inner_text()


def test_play_runs_to_the_end(lab):
    lab.open("/knn?k=95")
    lab.page.get_by_role("button", name="Play").click()
    lab.page.wait_for_url("**/knn?k=100")
    assert lab.shows()["k"] == 100


def test_zoom_survives_a_slider_and_resets(lab):
    lab.open("/knn")
    home = lab.page.evaluate(AXES)
    box = lab.view("boundary").locator(".lab-marks").bounding_box()
    lab.page.mouse.move(box["x"] + 40, box["y"] + 40)
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] + 200, box["y"] + 170, steps=5)
    lab.page.mouse.up()
    lab.page.wait_for_url("**zoom=**")
    lab.slider("k").press("ArrowRight")
    lab.wait_for("boundary", k=8)
    left, right = lab.page.evaluate(AXES)
    assert right - left < (home[1] - home[0]) / 2
    assert "q" not in lab.shows()
    lab.view("boundary").get_by_role("button", name="Reset the zoom").click()
    assert lab.settle().page.evaluate(AXES) == home


def test_axes_stay_put_while_the_data_is_dragged(lab):
    lab.open("/knn").more()
    home = lab.page.evaluate(AXES)
    hold_slider_at(lab, "noise", 0.9)
    assert lab.page.evaluate(AXES) == home


def test_a_click_moves_the_query_to_that_spot(lab):
    lab.open("/knn")
    left, right = lab.page.evaluate(AXES)
    box = lab.view("boundary").locator(".lab-marks").bounding_box()
    lab.page.mouse.click(box["x"] + box["width"] / 4, box["y"] + 30)
    assert lab.settle().shows()["q"][0] == pytest.approx(left + (right - left) / 4, abs=0.03)


def test_bad_values_fall_back_with_a_notice(lab):
    lab.open("/knn?k=1e9&p=![](http://localhost:9/x)&data=nope&n=40&lang=fr")
    shows = lab.shows()
    assert (shows["k"], shows["p"], shows["data"], shows["n"], shows["lang"]) == (7, 2, "moons", 40, "en")
    assert "k=1e9" in lab.page.get_by_test_id("stToast").inner_text()
    assert lab.page.get_by_test_id("stToast").bounding_box()["y"] > 360  # clear of the controls
    assert "k=" not in lab.address


def test_the_language_follows_the_browser_until_it_is_switched(new_lab):
    lab = new_lab(locale="zh-CN").open("/knn?weights=distance")
    assert "训练集准确率" in lab.view("scores").inner_text()
    lab.press("lang", "English")
    assert lab.wait_for(lang="en").shows()["weights"] == "distance"
    assert "Train accuracy" in lab.view("scores").inner_text()


def test_the_data_follows_the_visitor_and_back_returns(lab):
    lab.open("/knn?k=3")
    lab.pick("data", "Iris")
    lab.wait_for(data="iris")
    lab.page.get_by_role("button", name="Train on these two features").click()
    lab.wait_for("boundary", features=[0, 1])
    lab.turn_to("Forest")
    lab.wait_for(data="iris", features=[0, 1], trees=50)
    lab.page.wait_for_url("**/forest?data=iris&features=0,1")
    lab.page.go_back()
    assert lab.wait_for(k=3).shows()["data"] == "iris"


def test_the_chapters_boston_figures(lab):
    def scores():
        return lab.view("scores").locator("b").all_inner_texts()

    lab.open("/knn?data=boston&test=0.3&split=352&k=2")
    assert scores() == ["0.8574", "0.2400"]
    lab.type("k", 5)
    lab.wait_for(k=5)
    assert scores() == ["0.7060", "0.3373"]
    lab.open("/knn?data=boston&test=0.3&split=352&k=2&scale=1")
    assert round(float(scores()[1]), 2) == 0.76


def test_a_cold_deep_link_opens_and_the_tab_outlives_a_restart(new_lab):
    port = free_port()
    with serve(port=port) as first:
        lab = new_lab(first.url).open("/knn?k=3&data=xor&weights=distance")
        lab.type("k", 11)
        lab.pick("data", "Spirals")
        lab.wait_for(k=11, data="spirals").turn_to("Forest")
        lab.wait_for(trees=50).settle()
    lab.page.go_back()
    with serve(port=port):
        lab.press("weights", "Equal")
        shows = lab.wait_for(weights="uniform").shows()
    assert (shows["k"], shows["data"]) == (11, "spirals")


def test_streamlits_offer_to_developers_does_not_cover_the_controls(new_lab, tmp_path):
    (tmp_path / ".cursor").mkdir()  # Streamlit makes the offer to anyone who has such an editor
    env = {**os.environ, "HOME": str(tmp_path), "USERPROFILE": str(tmp_path), "BROWSER": "true"}
    port = free_port()
    desktop = ["--server.headless=false", f"--server.port={port}", "--"]  # in place of serve's options
    with serve([sys.executable, "-m", "streamlit", "run", "app.py", *desktop], port=port, env=env) as server:
        lab = new_lab(server.url).open("/knn")
        offer = lab.page.get_by_test_id("stSkillsNudge")
        offer.wait_for(state="attached")
        assert offer.is_hidden()
        lab.press("view", "Neighbours")
        lab.page.wait_for_url("**view=neighbours**")


def test_a_model_file_gets_a_page_with_its_pipelines_controls(new_lab, tmp_path):
    (file := tmp_path / "piped.py").write_text(
        "from sklearn.pipeline import make_pipeline\nfrom sklearn.svm import SVC\n"
        "estimator = make_pipeline(SVC())\n"
        "param_grid = {'svc__C': [0.1, 1], 'svc__kernel': ['rbf', 'linear']}"
    )
    with serve([sys.executable, "launch.py", "--model", str(file)]) as server:
        lab = new_lab(server.url).open("/piped?n=40")
        lab.slider("svc__C").press("Home")
        lab.press("svc__kernel", "linear")
        lab.wait_for("boundary", svc__C=0.1, svc__kernel="linear")
