"""Long work shows its progress, can be cancelled, and stops when its tab closes."""

import time

import pytest
from playwright.sync_api import expect

from tests.driver import PATIENCE

LONG_EXPORT = "/forest?n=3000"


def work_in_hand(lab):
    """The id of the work whose progress the tab shows."""
    with lab.page.expect_request("**/lab/progress?id=*") as asking:
        pass
    return asking.value.url


def wait_until(context, address, *, under_way):
    deadline = time.monotonic() + PATIENCE / 1000
    while bool(context.request.get(address).json()["done"]) != under_way:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def open_exports(lab):
    lab.page.get_by_role("button", name="Share").press("Enter")
    lab.page.get_by_role("tab", name="Export").click()


def test_a_download_has_the_last_change_and_an_address_of_this_browsers_own(new_lab):
    lab = new_lab().open("/lessons?part=worksheets")
    lab.type("sheet", 42)
    with lab.page.expect_download() as arriving:
        lab.page.locator(".st-key-download_worksheet button").click()
    file = arriving.value
    assert file.suggested_filename == "worksheet-42.html"
    assert file.url.startswith(f"{lab.url}/lab/")
    assert lab.context.request.get(file.url).body() == file.path().read_bytes()
    assert new_lab().context.request.get(file.url).status == 404


@pytest.mark.parametrize("how", ["cancel", "close"])
def test_an_export_shows_progress_and_stops(new_lab, how):
    lab, other = new_lab().open(LONG_EXPORT), new_lab()
    page, arrived = lab.page, []
    page.on("download", lambda file: arrived.append(file))
    open_exports(lab)
    page.locator(".st-key-download_page button").click()
    progress = work_in_hand(lab)
    page.locator(".lab-progress progress[value]").wait_for()
    wait_until(other.context, progress, under_way=True)
    if how == "cancel":
        page.locator(".lab-progress button").click()
        expect(page.locator(".lab-progress")).to_have_count(0)
    else:
        page.goto("about:blank")
    wait_until(other.context, progress, under_way=False)
    assert arrived == []


def test_the_main_slider_starts_cancelled_work_again(lab):
    lab.open("/knn").more().page.route("**/lab/frames", lambda _: None)  # which holds each request
    lab.type("seed", 31)
    lab.page.locator(".lab-progress button").click()
    lab.view("boundary").get_by_text("Cancelled").wait_for()
    lab.page.unroute("**/lab/frames")
    lab.slider("k").press("ArrowRight")
    assert lab.wait_for("boundary", k=8).shows()["seed"] == 31


def test_a_download_stops_play(lab):
    lab.open("/knn?tab=predict").page.locator(".st-key-k .lab-play").click()
    with lab.page.expect_download():
        lab.page.locator(".lab-download").first.dispatch_event("click")
    assert lab.shows()["k"] < 100


def test_a_fit_in_the_script_shows_progress_and_is_cancelled(lab):
    lab.page.goto(f"{lab.url}/forest?n=200000&all_rows=1&depth=12&extra=20&tab=working")
    lab.page.locator(".lab-progress progress[value]").wait_for()
    lab.page.locator("[data-test-script-state=running]").wait_for()
    with lab.page.expect_response("**/lab/own/cancel"):
        lab.page.locator(".lab-progress button").last.click()
    lab.settle()
    assert "all_rows" not in lab.address
