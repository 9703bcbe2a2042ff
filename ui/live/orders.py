"""What a browser asks for, and who is served first."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Self

from core.work import Cancelled, Job, checkpoint, running
from ui.live.frames import Frame, frame
from ui.live.wire import pack
from ui.memory import EVERYONE
from ui.page import PAGES
from ui.scene import Scene
from ui.visitor import visitor_with

MOST_AHEAD = 32
URGENT_FOR = 1.0  # seconds; a frame that takes longer is a big fit, and holds nobody else back

_now = ThreadPoolExecutor(24, thread_name_prefix="frame")
_ahead = ThreadPoolExecutor(1, thread_name_prefix="ahead")
# The frames that someone is waiting to see, by the id that their tab made up, each with its start time.
_awaited: dict[str, tuple[Job, float]] = {}


@dataclass
class _NotToKeep(Exception):
    """Carries frames past the cache. They hold a message whose cause, such as a full server, may pass."""

    packed: bytes


@dataclass(frozen=True)
class Order:
    """One frame of some views; or, `ahead` of the hand, one for each of those values of the main slider."""

    id: str
    scene: Scene
    views: tuple[str, ...]
    ahead: tuple[str, ...]

    @classmethod
    def read(cls, body: Any) -> Self:
        page = PAGES[body["page"]]
        query = {name: str(text) for name, text in body["query"].items() if name in page.params}
        scene = Scene(page, query, visitor_with(str(body.get("visitor"))))
        if scene.owner == EVERYONE:  # these frames are shared, so no view may see whose they are
            scene = Scene(page, query)
        views = tuple(name for name in page.views if name in body["views"])
        return cls(str(body["id"]), scene, views, tuple(map(str, body.get("ahead", ())))[:MOST_AHEAD])

    async def fill(self, job: Job) -> bytes | None:
        """The packed frames; None if the job is cancelled first."""
        if not self.ahead:
            _awaited[self.id] = job, time.monotonic()
        try:
            return await asyncio.wrap_future((_ahead if self.ahead else _now).submit(self._run, job))
        finally:
            _awaited.pop(self.id, None)

    def _run(self, job: Job) -> bytes | None:
        key = (self.scene.page.name, tuple(sorted(self.scene.query.items())), self.views, self.ahead)
        try:
            with running(job):
                checkpoint()
                return self.scene.remember(key, self._packed)
        except _NotToKeep as passing:
            return passing.packed
        except Cancelled:
            return None

    def _packed(self) -> bytes:
        frames = list(map(self._frame_ahead, self.ahead)) or [frame(self.scene, self.views)]
        if any(picture["kind"] == "message" for one in frames for picture in one["views"].values()):
            raise _NotToKeep(pack(frames))
        return pack(frames)

    def _frame_ahead(self, value: str) -> Frame:
        """Frames that nobody has asked to see yet give way to those that someone has."""
        checkpoint()
        while any(time.monotonic() - since < URGENT_FOR for _, since in list(_awaited.values())):
            time.sleep(0.02)
            checkpoint()
        return frame(self.scene.but(None, **{self.scene.page.main: value}), self.views)


def progress_of(order_id: str) -> float:
    return _awaited[order_id][0].progress if order_id in _awaited else 0.0
