import asyncio
import io
import sys

import pytest
import segno
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse

from ui.toolkit.hosting import announce, check_settings, given_address
from ui.web.gate import COOKIE, VOUCH, Gate
from ui.web.paths import Paths

CODE = "k7m2p9x4qa"
STUDENT = "192.0.2.7"  # only ever a label in a made-up request


def knock(kind="http", client="127.0.0.1", path="/knn", query="", **headers):
    """What the gate, in front of a stand-in app that echoes the path, sends back."""
    sent = []

    async def inside(scope, receive, send):
        if kind == "websocket":
            assert "origin" not in Headers(scope=scope)  # or Streamlit would ask an outside host about it
            await send({"type": "websocket.accept"})
        else:
            await PlainTextResponse(scope["path"])(scope, receive, send)

    async def send(message):
        sent.append(message)

    pairs = [(name.encode(), value.encode()) for name, value in {"host": "localhost:8501", **headers}.items()]
    scope = {
        "type": kind,
        "client": (client, 1),
        "path": path,
        "query_string": query.encode(),
        "headers": pairs,
    }
    asyncio.run(Paths(Gate(inside), {"start", "knn"})(scope, None, send))
    return {**sent[0], "text": sent[-1].get("body", b"").decode()}


@pytest.fixture
def classroom(monkeypatch):
    monkeypatch.setenv("BOUNDARY_LAB_CODE", CODE)


def test_without_a_classroom_only_this_machine_gets_in():
    assert knock()["status"] == 200
    assert knock(client=STUDENT)["status"] == 403
    assert knock("websocket", client=STUDENT)["type"] == "websocket.close"


def test_a_websocket_from_another_origin_never_reaches_streamlit():
    assert knock("websocket", origin="http://localhost:8501")["type"] == "websocket.accept"
    assert knock("websocket", origin="http://elsewhere.test")["type"] == "websocket.close"


@pytest.mark.parametrize("client", [STUDENT, "127.0.0.1"])
def test_a_classroom_admits_only_its_code(classroom, client):
    for path in ("/knn", "/lab/frames", "/_stcore/upload_file/x"):
        assert knock(client=client, path=path)["status"] == 403
    assert knock(client=client, query="code=%E9%94%99")["status"] == 403
    assert knock("websocket", client=client)["type"] == "websocket.close"
    assert knock(client=client, cookie=f"{COOKIE}={CODE}")["status"] == 200
    assert knock("websocket", client=client, cookie=f"{COOKIE}={CODE}")["type"] == "websocket.accept"


def test_the_link_keeps_its_settings_and_trades_its_code_for_a_cookie(classroom):
    headers = dict(knock(client=STUDENT, query=f"k=3&code={CODE}")["headers"])
    assert headers[b"location"] == b"./knn?k=3"
    assert headers[b"set-cookie"].startswith(f"{COOKIE}={CODE}; HttpOnly".encode())


def test_another_sites_name_for_this_machine_is_refused_with_the_remedy():
    answer = knock(host="rebound.test:8501")
    assert answer["status"] == 403
    assert "--classroom" in answer["text"]


def test_an_address_alone_opens_nothing(monkeypatch):
    monkeypatch.setenv("BOUNDARY_LAB_ADDRESS", "https://school.test/ml/")
    assert knock(host="school.test", path="/ml/knn")["status"] == 403
    assert knock("websocket", origin="https://school.test")["type"] == "websocket.close"


def test_a_code_outranks_public(classroom, monkeypatch):
    monkeypatch.setenv("BOUNDARY_LAB_PUBLIC", "1")
    assert knock(client=STUDENT)["status"] == 403
    monkeypatch.delenv("BOUNDARY_LAB_CODE")
    assert knock(client=STUDENT, host="demo.test")["status"] == 200
    assert knock("websocket", host="demo.test", origin="http://elsewhere.test")["type"] == "websocket.close"


def test_a_links_settings_stay_text_on_the_page_that_asks_for_the_code(classroom):
    page = knock(client=STUDENT, query="k=%22%3E%3Cb%3E")["text"]
    assert 'name="k" value="&quot;&gt;&lt;b&gt;"' in page


@pytest.mark.parametrize(
    "wanted", ["http://elsewhere.test:8501/", "http://room.test:8501@x.test/", "http://[", ""]
)
def test_the_teachers_code_goes_to_no_other_address(classroom, monkeypatch, wanted):
    monkeypatch.setenv("BOUNDARY_LAB_ADDRESS", "room.test:8501")
    asked = {"path": VOUCH, "cookie": f"{COOKIE}={CODE}"}
    assert knock(query=f"for={wanted}", **asked)["status"] == 404
    headers = dict(knock(query="for=http://room.test:8501/knn", **asked)["headers"])
    assert headers[b"location"] == f"http://room.test:8501/knn?code={CODE}".encode()


@pytest.mark.parametrize("prefix", ["/ml", "/courses/ml", "/lab"])
@pytest.mark.parametrize("path", ["/", "/knn", "/lab/frames", "/lab/js/mount.js", "/_stcore/host-config"])
def test_a_proxy_may_keep_the_prefix_or_take_it_off(monkeypatch, prefix, path):
    monkeypatch.setenv("BOUNDARY_LAB_ADDRESS", f"https://school.test{prefix}/")
    assert knock(path=prefix + path)["text"] == knock(path=path)["text"] == path


def test_a_path_that_was_not_declared_names_the_setting():
    for path in ("/ml/", "/ml/knn"):
        assert "BOUNDARY_LAB_ADDRESS" in knock(path=path)["text"]


def test_the_address_is_read_as_a_browser_writes_it_or_refused(monkeypatch):
    monkeypatch.setenv("BOUNDARY_LAB_ADDRESS", " HTTPS://School.Test:443/ml/ ")
    assert given_address().geturl() == "https://school.test/ml"
    for faulty in ("ftp://school.test", "school.test:http", "https:///ml"):
        monkeypatch.setenv("BOUNDARY_LAB_ADDRESS", faulty)
        with pytest.raises(SystemExit, match="such as https://"):
            check_settings()


def test_the_terminals_qr_code_survives_gbk(classroom, monkeypatch):
    monkeypatch.setenv("BOUNDARY_LAB_ADDRESS", "room.test:8501")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(raw := io.BytesIO(), "gbk"))
    announce()
    wanted = io.StringIO()
    segno.make(f"http://room.test:8501/?code={CODE}").terminal(wanted, border=2)
    assert wanted.getvalue().splitlines()[5] in raw.getvalue().decode("gbk")
