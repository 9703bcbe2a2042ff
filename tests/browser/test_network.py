"""What a student on thin Wi-Fi is sent, and when."""

import pytest

from tests.slow_link import slow_link


def ahead_requests(lab):
    """Grows by one for each request for frames ahead."""
    found = []
    lab.page.on("request", lambda request: '"ahead"' in (request.post_data or "") and found.append(request))
    return found


def test_a_cold_page_is_light_and_fetches_ahead_only_once_its_slider_is_touched(new_lab, server):
    with slow_link(server.url) as link:
        lab = new_lab(link.url)
        ahead = ahead_requests(lab)
        lab.open("/knn").page.wait_for_timeout(1500)
        assert ahead == []
        assert link.down.bytes < 1_500_000

        lab.slider("k").hover()
        lab.page.wait_for_selector("[data-view=boundary][data-swept]")

        before = link.down.bytes
        lab.open("/knn")
        assert link.down.bytes - before < 100_000


def test_frames_ahead_wait_for_the_first_picture(lab):
    held = []
    lab.page.route("**/vendor/plotly.js", held.append)
    ahead = ahead_requests(lab)
    lab.page.goto(f"{lab.url}/knn", wait_until="commit")
    lab.wait_for("scores", k=7).page.wait_for_timeout(1000)
    assert ahead == []
    lab.page.unroute("**/vendor/plotly.js")
    lab.slider("k").hover()
    lab.page.wait_for_selector("[data-view=boundary][data-swept]")


def test_a_slider_costs_a_busy_server_no_rerun_before_its_picture(lab):
    with lab.page.expect_websocket() as opening:
        lab.open("/knn").more()
    socket, sent = opening.value, []
    socket.on("framesent", lambda message: sent.append(message))
    lab.page.route("**/lab/frames", lambda _: None)  # which holds each request
    lab.type("seed", 77)
    lab.page.wait_for_timeout(1500)
    assert not any(b'"77"' in message for message in sent)
    with socket.expect_event("framesent", lambda message: b'"77"' in message):
        lab.page.unroute("**/lab/frames")


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_a_script_is_the_same_in_each_encoding_and_is_not_sent_twice(lab, encoding):
    address = f"{lab.url}/lab/js/mount.js"
    response = lab.context.request.get(address, headers={"accept-encoding": encoding})
    assert response.headers["content-encoding"] == encoding
    assert "export async function mount" in response.text()
    assert lab.context.request.get(address, headers={"if-none-match": response.headers["etag"]}).status == 304
