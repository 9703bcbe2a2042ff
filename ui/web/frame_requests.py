"""What a browser asks for. What is cached, or is being drawn for another already, takes no thread."""

import asyncio
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Self

import msgspec

from core.problem import Problem
from core.turns import Lane
from core.work import Cancelled, Job, subtask
from ui.engine import background
from ui.engine.frames import Frame, NotToKeep, frame, has_message
from ui.engine.memory import EVERYONE, results
from ui.engine.scene import Scene
from ui.engine.site import Site
from ui.engine.visitor import visitor_with
from ui.engine.wire import pack

MOST_AHEAD = 32

_answering: dict[Hashable, tuple[Job, asyncio.Task[bytes | None]]] = {}


class _Body(msgspec.Struct):
    id: str | int
    page: str
    query: dict[str, str | int | float]
    views: tuple[str, ...]
    visitor: str | None = None
    ahead: tuple[str | int | float, ...] = ()


@dataclass(frozen=True)
class FrameRequest:
    """One frame of some views; or, `ahead` of the hand, one for each of those values of the main slider."""

    id: str
    scene: Scene
    views: tuple[str, ...]
    ahead: tuple[str, ...]

    @classmethod
    def read(cls, site: Site, sent: Any) -> Self:
        """Raises a Problem that names the field which cannot be used."""
        try:
            body = msgspec.convert(sent, _Body)
        except msgspec.ValidationError as error:
            raise Problem("bad_request", f"The request cannot be used. {error}") from None
        if not (page := site.pages.get(body.page)):
            raise Problem("bad_request", "The request's `page` must name one of the app's pages.")
        query = {name: str(text) for name, text in body.query.items() if name in page.params}
        scene = Scene(site, page.name, query, visitor_with(body.visitor or ""))
        if scene.owner == EVERYONE:  # these frames are shared, so no view may see whose they are
            scene = Scene(site, page.name, query)
        views = tuple(name for name in page.views if name in body.views)
        return cls(str(body.id), scene, views, tuple(map(str, body.ahead[:MOST_AHEAD])))

    async def answer(self, job: Job) -> bytes | None:
        """The packed frames; None if the job is cancelled first."""
        address = self.scene.address(self._key)
        if address is None:
            return await self._run(job)
        packed: bytes | None = results.peek(*address)
        if packed is not None:
            return packed
        if address not in _answering or _answering[address][0].stop[0]:
            self._start(address)
        shared, task = _answering[address]
        try:
            await background.follow(job, shared, task)
        except Cancelled:
            return None
        return task.result()

    @property
    def _key(self) -> Hashable:
        return self.scene.page.name, tuple(sorted(self.scene.query.items())), self.views, self.ahead

    def _start(self, address: Hashable) -> None:
        async def answer_for_all() -> bytes | None:
            try:
                return await self._run(shared)
            finally:
                if address in _answering and _answering[address][0] is shared:
                    del _answering[address]

        shared = Job()
        _answering[address] = shared, asyncio.create_task(answer_for_all())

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
        with subtask(index, len(self.ahead)):
            return frame(self.scene.but(**{self.scene.page.main: self.ahead[index]}), self.views)
