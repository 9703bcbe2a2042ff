"""What a browser asks for. An order that is cached, or that another is filling already, takes no thread."""

import asyncio
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Self

from core.problem import Problem
from core.turns import Lane
from core.work import Cancelled, Job, part
from ui import background
from ui.live.frames import Frame, NotToKeep, frame, has_message
from ui.live.wire import pack
from ui.memory import EVERYONE, results
from ui.page import PAGES
from ui.params import is_text
from ui.scene import Scene
from ui.visitor import visitor_with

MOST_AHEAD = 32

_filling: dict[Hashable, tuple[Job, asyncio.Task[bytes | None]]] = {}


@dataclass(frozen=True)
class Order:
    """One frame of some views; or, `ahead` of the hand, one for each of those values of the main slider."""

    id: str
    scene: Scene
    views: tuple[str, ...]
    ahead: tuple[str, ...]

    @classmethod
    def read(cls, body: Any) -> Self:
        """Raises a Problem that names the part which cannot be used."""
        _check(body)
        page = PAGES[body["page"]]
        query = {name: str(text) for name, text in body["query"].items() if name in page.params}
        scene = Scene(page, query, visitor_with(str(body.get("visitor"))))
        if scene.owner == EVERYONE:  # these frames are shared, so no view may see whose they are
            scene = Scene(page, query)
        views = tuple(name for name in page.views if name in body["views"])
        return cls(str(body["id"]), scene, views, tuple(map(str, body.get("ahead", ())))[:MOST_AHEAD])

    async def fill(self, job: Job) -> bytes | None:
        """The packed frames; None if the job is cancelled first."""
        address = self.scene.address(self._key)
        if address is None:
            return await self._run(job)
        packed: bytes | None = results.peek(*address)
        if packed is not None:
            return packed
        if address not in _filling or _filling[address][0].stop[0]:
            self._start(address)
        shared, task = _filling[address]
        try:
            await background.follow(job, shared, task)
        except Cancelled:
            return None
        return task.result()

    @property
    def _key(self) -> Hashable:
        return self.scene.page.name, tuple(sorted(self.scene.query.items())), self.views, self.ahead

    def _start(self, address: Hashable) -> None:
        async def fill_for_all() -> bytes | None:
            try:
                return await self._run(shared)
            finally:
                if address in _filling and _filling[address][0] is shared:
                    del _filling[address]

        shared = Job()
        _filling[address] = shared, asyncio.create_task(fill_for_all())

    async def _run(self, job: Job) -> bytes | None:
        lane = Lane.AHEAD if self.ahead else Lane.AWAITED
        try:
            return await background.run(job, lambda: self.scene.remember(self._key, self._packed), lane)
        except NotToKeep as passing:
            return passing.content
        except Cancelled:
            return None

    def _packed(self) -> bytes:
        frames = list(map(self._frame_ahead, range(len(self.ahead)))) or [frame(self.scene, self.views)]
        if has_message(frames):
            raise NotToKeep(pack(frames))
        return pack(frames)

    def _frame_ahead(self, index: int) -> Frame:
        with part(index, len(self.ahead)):
            return frame(self.scene.but(None, **{self.scene.page.main: self.ahead[index]}), self.views)


def _check(body: Any) -> None:
    if not isinstance(body, dict):
        raise Problem("bad_order", "The request is not a JSON object.")
    page, query = body.get("page"), body.get("query")
    needs = {
        "“page” must name one of the app's pages": isinstance(page, str) and page in PAGES,
        "“id” must be a text": is_text(body.get("id")),
        "“query” must give each setting a text": isinstance(query, dict) and _are_texts([*query.values()]),
        "“views” must be a list of names": _are_texts(body.get("views")),
        "“ahead” must be a list of the main slider's values": _are_texts(body.get("ahead", ())),
    }
    for need, met in needs.items():
        if not met:
            raise Problem("bad_order", f"The request's {need}.")


def _are_texts(values: object) -> bool:
    return isinstance(values, list | tuple) and all(map(is_text, values))
