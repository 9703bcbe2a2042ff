"""A stroke does what the hand did, however fast it is and whatever it makes the page show."""

import json

import numpy as np
import pytest

from tests.browser.test_touch import PHONE, Hand

POINTS = """async () => (await import("./lab/js/settings.js")).chosen().drawn"""


def test_the_canvas_stays_under_a_finger_and_a_flick_of_the_eraser_misses_nothing(new_lab):
    lab = new_lab(**PHONE).open("/knn?data=blank&k=1")
    hand, canvas, tools = (
        Hand(lab),
        lab.page.locator(".lab-canvas:visible"),
        lab.page.locator(".lab-tools button"),
    )
    x, y = hand.spot(canvas, 0.1, 0.3)
    hand.slide((x, y, 200, 0))
    lab.wait_for(data="drawn").settle()

    tools.nth(1).dispatch_event("click")
    before = canvas.bounding_box()
    hand.slide((x, y + 60, 200, 0), lift=False)
    lab.view("scores").locator(".lab-scoreboard").wait_for()
    lab.settle()
    assert canvas.bounding_box() == pytest.approx(before, abs=1.5)
    hand.send("End")

    def classes():
        return np.bincount([point[2] for point in json.loads(lab.page.evaluate(POINTS))["points"]]).tolist()

    first, second = classes()
    assert min(first, second) > 5
    lab.settle().page.get_by_label("Erase").dispatch_event("click")
    hand.send("Start", (x, y + 60))
    hand.send("Move", (x + 200, y + 60))
    hand.send("End")
    assert classes() == [first]
