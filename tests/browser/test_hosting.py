"""The recipes in docs/hosting.md, with every port on loopback."""

import os
import shutil
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect

from tests.driver import PATIENCE, ROOT, free_port, serve

TABLE = "x,y,kind\n" + "".join(f"{row % 7},{row % 5},{'ab'[row % 2]}\n" for row in range(40))
SCHOOL = "https://127.0.0.1:{}/ml"
# A proxy as people set one up without our recipe: it takes the path off, and names the Host anew.
BARE_PROXY = {":8501;": ":8501/;", "proxy_set_header Host $http_host;": ""}


def launch(*options, port=None, **variables):
    command = [sys.executable, "launch.py", *options, "--server.address=127.0.0.1"]
    env = os.environ | {f"BOUNDARY_LAB_{name.upper()}": text for name, text in variables.items()}
    return serve(command, port=port, env=env, stdout=subprocess.DEVNULL)


def installed(program):
    path = shutil.which(program, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    return path or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} was not found")


@contextmanager
def nginx(folder, recipe, changes):
    text = (ROOT / "docs" / recipe).read_text()
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    (folder / "nginx.conf").write_text(text)
    command = [installed("nginx"), "-p", folder, "-c", folder / "nginx.conf", "-g", "daemon off;"]
    with subprocess.Popen(command) as proxy:
        try:
            yield
        finally:
            proxy.terminate()


@contextmanager
def school(folder, changes, front, port):
    """nginx with TLS on `front`, before an app on `port`. Gives the public address."""
    make = "req -x509 -newkey rsa:2048 -nodes -subj /CN=school -keyout key.pem -out certificate.pem"
    subprocess.run([installed("openssl"), *make.split()], cwd=folder, check=True, capture_output=True)
    ports = {"listen 443": f"listen 127.0.0.1:{front}", ":8501": f":{port}"}
    with nginx(folder, "nginx-https.conf", changes | ports):
        yield SCHOOL.format(front)


@pytest.fixture(scope="module")
def classroom():
    front, port = free_port(), free_port()
    with launch("--classroom", port=port, code="sesame", address=SCHOOL.format(front)):
        yield front, port


@pytest.fixture(scope="module")
def demo():
    front, port = free_port(), free_port()
    with launch("--public", port=port, address=f"{SCHOOL.format(front)}/"):
        yield front, port


def enter_code(lab, code):
    lab.page.get_by_role("textbox", name="Code").fill(code)
    lab.page.get_by_role("button", name="Enter").click()


def upload(lab):
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
    lab.page.locator(".lab-upload input[type=file]").set_input_files(file)
    lab.wait_for(data="own").settle()


def shared_link(lab):
    lab.page.get_by_role("button", name="Share").click()
    lab.page.locator(".lab-qr img[src]").wait_for()
    return lab.page.locator(".lab-link input").input_value()


def test_two_processes_behind_nginx(new_lab, tmp_path):
    front, *ports = (free_port() for _ in range(3))
    url = f"http://127.0.0.1:{front}"
    changes = {
        "listen 8080": f"listen 127.0.0.1:{front}",
        ":8501;": f":{ports[0]};",
        ":8502;": f":{ports[1]};",
    }
    changes["add_header"] = "add_header Lab $upstream_addr; add_header"

    with nginx(tmp_path, "nginx.conf", changes), ExitStack() as servers:
        for port in ports:
            servers.enter_context(launch("--classroom", port=port, code="sesame"))

        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.urlopen(f"{url}/knn")
        seats = {urllib.request.urlopen(f"{url}/_stcore/health").headers["Lab"] for _ in range(40)}
        assert len(seats) == 2

        lab, used = new_lab(url), set()
        lab.page.on("response", lambda response: used.add(response.headers.get("lab")))
        lab.open("/knn?k=3&code=sesame").press("weights", "1 / distance")
        assert lab.wait_for(weights="distance").shows()["k"] == 3
        assert len(used - {None}) == 1


@pytest.mark.xdist_group("classroom")
@pytest.mark.parametrize("changes", [{}, BARE_PROXY], ids=["recipe", "bare proxy"])
def test_a_classroom_under_a_path_with_tls(new_lab, tmp_path, classroom, changes):
    with school(tmp_path, changes, *classroom) as url:
        lab = new_lab(url, ignore_https_errors=True)
        assert lab.page.goto(f"{url}/knn?k=3").status == 403
        enter_code(lab, "sesame")
        lab.wait_for(k=3).settle().type("k", 9)
        lab.wait_for(k=9).settle()
        assert lab.address == f"{url}/knn?k=9"
        assert shared_link(lab) == f"{url}/knn?lang=en&k=9&code=sesame"
        [cookie] = [cookie for cookie in lab.context.cookies() if cookie["name"] == "boundary_lab_code"]
        assert (cookie["path"], cookie["secure"]) == ("/ml", True)

        lab.page.get_by_role("tab", name="Export").click()
        with lab.page.expect_download() as download:
            lab.page.locator(".st-key-download_script button").first.click()
        assert "n_neighbors=9" in download.value.path().read_text()

        lab.open("/tree/")
        upload(lab)
        lab.page.reload()
        lab.wait_for("tree", data="own").view("scores").filter(has_text="/28").wait_for()
        lab.turn_to("Start")
        lab.view("forest").wait_for()
        assert lab.address.startswith(f"{url}/")


@pytest.mark.xdist_group("demo")
def test_a_public_demo_asks_for_no_code(new_lab, tmp_path, demo):
    with school(tmp_path, {}, *demo) as url:
        lab = new_lab(url, ignore_https_errors=True).open("")
        lab.turn_to("KNN")
        lab.wait_for("boundary", k=7).settle()
        assert shared_link(lab) == f"{url}/knn?lang=en"


def test_a_proxy_in_front_of_a_closed_server_is_told_the_remedy(new_lab, tmp_path):
    """The bare proxy looks like this machine's own browser, until the tab's origin gives it away."""
    port = free_port()
    with school(tmp_path, BARE_PROXY, free_port(), port) as url, launch(port=port):
        lab = new_lab(url, ignore_https_errors=True)
        lab.page.goto(f"{url}/knn")
        expect(lab.page.locator("dialog.lab-alert")).to_contain_text("BOUNDARY_LAB_ADDRESS", timeout=PATIENCE)
        assert lab.page.locator(".lab-bridge").count() == 0


@pytest.mark.xdist_group("demo")
def test_a_proxy_that_drops_the_websocket_is_named(new_lab, tmp_path, demo):
    changes = {"proxy_set_header Upgrade $http_upgrade;": ""}
    with school(tmp_path, changes, *demo) as url:
        lab = new_lab(url, ignore_https_errors=True)
        # The tab waits twelve seconds before it blames the proxy.
        hasty = (ROOT / "assets/js/connection.js").read_text("utf-8").replace("EVERY = 2000", "EVERY = 100")
        lab.page.route(
            "**/connection.js", lambda route: route.fulfill(body=hasty, content_type="text/javascript")
        )
        lab.page.goto(f"{url}/knn")
        lab.page.get_by_text("must pass the Upgrade").wait_for()
        lab.page.goto("about:blank")  # or Streamlit would look elsewhere for the server once it has stopped


def test_an_open_tab_asks_for_the_new_code_after_a_restart(new_lab):
    port = free_port()
    with launch("--classroom", port=port, code="first") as server:
        lab = new_lab(server.url).open("/knn?code=first")
        upload(lab)
        lab.type("k", 3)
        lab.wait_for(k=3).settle()
    lab.page.get_by_text("The server is not answering").wait_for()
    with launch("--classroom", port=port, code="second"):
        enter_code(lab, "first")
        lab.page.get_by_text("not this classroom's code").wait_for()
        enter_code(lab, "Second ")
        lab.wait_for(data="own", k=3).view("scores").filter(has_text="/28").wait_for()


def test_the_teacher_opens_an_address_that_a_student_hands_in(new_lab):
    port = free_port()
    room = f"http://room.localhost:{port}"  # Chromium takes any such name for this machine
    with launch("--classroom", port=port, code="sesame", address=room):
        for entrance in ("127.0.0.1", "localhost"):
            teacher = new_lab("http://").open(f"{entrance}:{port}/?code=sesame")
            teacher.page.goto(f"{room}/knn?k=11")
            assert teacher.wait_for(k=11).address == f"{room}/knn?k=11"

        student = new_lab("http://")
        assert student.page.goto(f"{room}/knn?k=11").status == 403  # though from this machine too
        enter_code(student, "sesame")
        assert student.wait_for(k=11).address == f"{room}/knn?k=11"
