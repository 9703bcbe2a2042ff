"""The logistic page's handles, and its way back from regression data."""


def drag_handle(lab, view, right, down):
    box = lab.view(view).locator(".lab-handle").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    lab.page.mouse.move(x, y)
    lab.page.mouse.down()
    lab.page.mouse.move(x + right, y + down, steps=5)


def test_a_start_set_by_hand_rewinds_and_then_climbs_to_the_estimate(lab):
    lab.open("/logistic")
    drag_handle(lab, "likelihood", -60, -40)
    shows = lab.wait_for("sigmoid", step=0).shows("sigmoid")
    assert shows["a0"] < 0 < shows["a1"]
    lab.page.mouse.up()
    lab.slider("step").press("End")
    lab.wait_for("equation", step=12)
    assert "−4.0777" in lab.view("equation").inner_text()
    lab.more().type("a1", 2)
    lab.wait_for(step=0, a1=2)
    assert "not the estimate" in lab.view("scores").inner_text()


def test_the_outlier_refits_during_a_drag(lab):
    lab.open("/logistic?view=why")
    before = lab.view("curve_fit").inner_text()
    drag_handle(lab, "line", -80, 180)
    lab.wait_for("curve_fit", outlier_y=0)
    assert lab.view("curve_fit").inner_text() != before


def test_regression_data_is_one_click_from_classes(lab):
    lab.open("/logistic?data=boston")
    lab.page.get_by_role("button", name="Open hours and passing").click()
    lab.wait_for("equation", data="hours_pass")
    assert "1.5046" in lab.view("equation").inner_text()
