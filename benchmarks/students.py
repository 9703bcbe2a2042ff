"""Students without browsers: they speak Streamlit's WebSocket protocol and ask for frames as a tab does."""

import asyncio
import io
import json
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlencode

import aiohttp
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

COMMIT_DELAY, LONGEST_DELAY, IDLE, BLOCK = 0.25, 3, 0.35, 20  # as in assets/js
PATIENCE = aiohttp.ClientTimeout(total=900)


class Session:
    """One Streamlit session."""

    def __init__(self, http: aiohttp.ClientSession, socket: Any, page: str, query: dict[str, str]) -> None:
        self.http, self.socket, self.query = http, socket, query
        self.message = BackMsg()
        self.message.rerun_script.page_name = page
        self.message.rerun_script.query_string = urlencode(query)
        self.inbox: asyncio.Queue[bytes | None] = asyncio.Queue()

    async def listen(self) -> None:
        """The socket answers the server's pings only while it is read."""
        async for message in self.socket:
            self.inbox.put_nowait(message.data)
        self.inbox.put_nowait(None)

    async def run(self) -> list[Any]:
        """Rerun the script and give the deltas that it sent."""
        await self.ask_for_run()
        return await self.end_of_run()

    async def ask_for_run(self) -> None:
        await self.socket.send_bytes(self.message.SerializeToString())

    async def end_of_run(self) -> list[Any]:
        deltas = []
        while True:
            if (received := await self.inbox.get()) is None:
                raise ConnectionError("The server closed the session")
            reply = ForwardMsg.FromString(received)
            if reply.HasField("delta"):
                if reply.delta.new_element.HasField("exception"):
                    raise RuntimeError(reply.delta.new_element.exception.message)
                deltas.append(reply.delta)
            elif (
                reply.HasField("script_finished")
                and reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return deltas

    def widget(self, id: str) -> Any:
        del self.message.rerun_script.widget_states.widgets[:]
        return self.message.rerun_script.widget_states.widgets.add(id=id)


@asynccontextmanager
async def connect(url: str, page: str, query: dict[str, str]) -> AsyncIterator[Session]:
    async with (
        aiohttp.ClientSession(url, raise_for_status=True, timeout=PATIENCE) as http,
        http.ws_connect("/_stcore/stream", protocols=["streamlit"], max_msg_size=0) as socket,
    ):
        session = Session(http, socket, page, query)
        listening = asyncio.create_task(session.listen())
        try:
            yield session
        finally:
            listening.cancel()


class BaselineStudent:
    def __init__(self, session: Session) -> None:
        self.session = session

    async def arrive(self) -> None:
        self.slider = next(
            d.new_element.slider.id for d in await self.session.run() if d.new_element.HasField("slider")
        )

    async def change(self, _: str, value: float) -> float:
        started = time.perf_counter()
        self.session.widget(self.slider).double_array_value.data.append(value)
        await self.session.run()
        return time.perf_counter() - started


class LabStudent:
    def __init__(self, session: Session) -> None:
        self.session, self.sequence, self.frame_time = session, 0, 0.0
        self.reruns: list[float] = []
        self.ahead: asyncio.Task[None] | None = None
        self.commit: asyncio.Task[None] | None = None
        self.rerun: asyncio.Task[None] | None = None

    async def arrive(self) -> None:
        await self._look_at(await self.session.run())

    async def upload(self, table: bytes) -> float:
        """The time from choosing a file to its picture. The tab also fetches its sealed copy."""
        started, headers = time.perf_counter(), {"x-visitor": self.state["visitor"], "x-name": "table.csv"}
        async with self.session.http.post(
            "/lab/own/offer", data=io.BytesIO(table), headers=headers
        ) as response:
            recipe = (await response.json())["recipe"]
        self.sequence += 1
        action = {"sequence": self.sequence, "key": "upload", "value": recipe, "page": self.state["page"]}
        self._report([action | {"query": self.session.query}])
        await self._look_at(await self.session.run())
        took = time.perf_counter() - started
        async with self.session.http.post(
            "/lab/own/seal", headers=headers | {"x-id": self.state["holding"]}
        ) as seal:
            await seal.read()
        return took

    async def _look_at(self, deltas: list[Any]) -> None:
        self.views = []
        for delta in deltas:
            element = delta.new_element.bidi_component
            data = json.loads(element.bytes or "{}")
            if data.get("module") == "uplink":
                self.uplink = element.id
            elif data.get("module") == "bridge":
                self.state = data
                for patch in data["patches"]:
                    for changed in patch["changes"].values():
                        merged = self.session.query | changed
                        self.session.query = {name: text for name, text in merged.items() if text is not None}
            elif data.get("module") == "view":
                self.views.append(data["view"])
        await self._frames()

    async def change(self, name: str, value: float) -> float:
        """The time to the new picture. A commit and frames ahead follow; a tab waits for neither."""
        for task in filter(None, (self.ahead, self.commit)):
            task.cancel()
        self.ahead, started = None, time.perf_counter()
        self.session.query[name] = str(value)
        self.commit = asyncio.create_task(self._commit())
        await self._frames()
        self.frame_time = time.perf_counter() - started
        self.ahead = asyncio.create_task(self._fetch_ahead())
        return self.frame_time

    def _report(self, actions: list[dict[str, Any]]) -> None:
        page, homes = self.state["page"], {}
        for name, text in self.session.query.items():
            homes.setdefault("shared" if name in self.state["following"] else page, {})[name] = text
        applied = max((patch["serial"] for patch in self.state["patches"]), default=0)
        report = {"sequence": self.sequence, "visitor": self.state["visitor"], "applied": applied}
        report |= {"page": page, "homes": homes, "actions": actions}
        self.session.widget(self.uplink).json_value = json.dumps({"report": report})

    async def _commit(self) -> None:
        while True:
            rerun_time = self.reruns[-1] if self.reruns else 0
            await asyncio.sleep(min(max(COMMIT_DELAY, 3 * self.frame_time, 2 * rerun_time), LONGEST_DELAY))
            if self.ahead:  # which begins with the picture
                break
        self.sequence += 1
        self._report([])
        await self.session.ask_for_run()
        if not self.rerun or self.rerun.done():
            self.rerun = asyncio.create_task(self._time_rerun())

    async def _time_rerun(self) -> None:
        """From the oldest commit that is unanswered."""
        sent = time.perf_counter()
        await self.session.end_of_run()
        self.reruns.append(time.perf_counter() - sent)

    async def leave(self) -> None:
        if self.ahead:
            self.ahead.cancel()
        if self.commit:
            await self.commit
        if self.rerun:
            await self.rerun

    async def _fetch_ahead(self) -> None:
        await asyncio.sleep(IDLE)
        notches = self.state["main"]["notches"]
        for first in range(0, len(notches), BLOCK):
            await self._frames(ahead=notches[first : first + BLOCK])

    async def _frames(self, **extra: object) -> None:
        order = {"page": self.state["page"], "visitor": self.state["visitor"], "views": self.views}
        order |= {"query": self.session.query, "id": f"{id(self)}-{time.monotonic()}", **extra}
        async with self.session.http.post("/lab/frames", json=order) as response:
            if message := re.search(rb'"kind":"message"[^}]*', await response.read()):
                raise RuntimeError(f"A view showed a message in place of its picture: {message[0].decode()}")
