"""One browser tab's private things on the server. They go when its session does."""

import secrets
import weakref
from collections.abc import Callable
from typing import Any

from starlette.responses import Response

from ui.engine.memory import results


class Visitor:
    def __init__(self, session_id: str = "") -> None:
        self.session_id = session_id  # Streamlit's
        self.token = secrets.token_urlsafe(24)  # sent to that tab alone, and never part of a URL
        self.run_id = secrets.token_hex(8)  # names the progress of its latest script run
        self.belongings: dict[str, Any] = {}
        self.downloads: dict[str, Callable[[], Response]] = {}  # what its latest run offers, by key
        _present[self.token] = self
        weakref.finalize(self, results.forget, self.token)

    def leave(self) -> None:
        _present.pop(self.token, None)
        self.belongings.clear()
        self.downloads.clear()
        results.forget(self.token)


_present: weakref.WeakValueDictionary[str, Visitor] = weakref.WeakValueDictionary()


def visitors() -> list[Visitor]:
    return [visitor for reference in _present.valuerefs() if (visitor := reference())]


def visitor_with(token: str) -> Visitor | None:
    return _present.get(token)
