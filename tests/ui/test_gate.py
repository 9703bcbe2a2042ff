import asyncio

import pytest
from starlette.responses import PlainTextResponse

from ui.gate import COOKIE, Gate

CODE = "k7m2p9x4qa"
STUDENT = "192.0.2.7"  # only ever a label in a made-up request


def knock(kind="http", client="127.0.0.1", path="/knn", query="", **headers):
    """The first message that the gate, in front of a stand-in app, sends back."""
    sent = []

    async def app(scope, receive, send):
        if kind == "websocket":
            await send({"type": "websocket.accept"})
        else:
            await PlainTextResponse("inside")(scope, receive, send)

    async def send(message):
        sent.append(message)

    pairs = [(name.encode(), value.encode()) for name, value in {"host": "lab:8501", **headers}.items()]
    scope = {
        "type": kind,
        "client": (client, 1),
        "path": path,
        "query_string": query.encode(),
        "headers": pairs,
    }
    asyncio.run(Gate(app)(scope, None, send))
    return sent[0]


@pytest.fixture
def classroom(monkeypatch):
    monkeypatch.setenv("BOUNDARY_LAB_CODE", CODE)


def test_without_a_classroom_only_this_machine_gets_in():
    assert knock()["status"] == 200
    assert knock(client=STUDENT)["status"] == 403
    assert knock("websocket", client=STUDENT)["type"] == "websocket.close"


def test_a_websocket_from_another_origin_never_reaches_streamlit():
    assert knock("websocket", origin="http://lab:8501")["type"] == "websocket.accept"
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
    assert headers[b"location"] == b"/knn?k=3"
    assert headers[b"set-cookie"].startswith(f"{COOKIE}={CODE}; HttpOnly".encode())
