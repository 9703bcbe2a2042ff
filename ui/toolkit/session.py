"""What the server keeps for one tab, and the ways in which Python changes that tab's settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypedDict

import streamlit as st

from ui.engine import sources
from ui.engine.page import Page
from ui.engine.params import write
from ui.engine.scene import Scene
from ui.engine.shared_params import DATA, VISITOR
from ui.engine.site import Site
from ui.engine.text import LANGUAGES, as_typed
from ui.engine.visitor import Visitor
from ui.toolkit import streamlit_internals
from ui.toolkit.mirror import Mirror

Handler = Callable[[Scene, Any], None]  # given the scene that was on screen, and the action's value


class Heading(TypedDict):
    """A page that the tab is told to turn to."""

    page: str
    serial: int  # of the patch that goes with it
    replaces: bool  # the present entry in the browser's history, which only redirects


@dataclass
class Session:
    site: Site
    visitor: Visitor
    mirror: Mirror = field(default_factory=Mirror)
    knows_tab: bool = False  # by its report or its address
    handlers: dict[str, Handler] = field(default_factory=dict)
    done: int = 0  # the sequence of the last action answered
    heading: Heading | None = None
    linked: Mapping[str, str] = field(default_factory=dict)  # a link's settings, until they have been judged
    runs: int = 0

    def scene(self, page: str, query: Mapping[str, str] | None = None) -> Scene:
        """At the settings that the tab last reported, unless others are given."""
        chosen = self.mirror.chosen(self.site.pages[page]) if query is None else query
        return Scene(self.site, page, {"lang": language(), **chosen}, self.visitor)


def begin(site: Site) -> None:
    if "session" not in st.session_state:
        st.session_state["session"] = Session(site, Visitor(streamlit_internals.session_id()))


def current() -> Session:
    session: Session = st.session_state["session"]
    return session


def language() -> str:
    """The one that was chosen or linked; otherwise the browser's."""
    session = current()
    chosen = session.mirror.shared.get("lang") if session.knows_tab else st.query_params.get("lang")
    if chosen in LANGUAGES:
        return chosen
    return "zh" if (st.context.locale or "").lower().startswith("zh") else "en"


def on(key: str, handler: Handler) -> None:
    """Answer the tab's actions of this key. A handler that is interrupted is called again."""
    current().handlers[key] = handler


def tell(text: str) -> None:
    st.toast(as_typed(text), duration="long")


def choose(scene: Scene, **changes: object) -> None:
    """Change settings as their controls would. None returns one to its default."""
    mirror = current().mirror
    query = {name: None if value is None else write(value) for name, value in changes.items()}
    mirror.forget(stale for name, text in query.items() for stale in scene.stale_after(name, text))
    mirror.store(scene.page, query)
    name_the_data(scene.page)


def name_the_data(page: Page) -> None:
    """Pages open on different data, so touching the data settles which it is, for them all."""
    mirror = current().mirror
    if "data" in page.params and "data" not in mirror.shared and mirror.shared.keys() & DATA.keys():
        mirror.store(page, {"data": current().scene(page.name, {})["data"]})


def replace(name: str, query: Mapping[str, str]) -> None:
    """Take a whole link's settings. The language, and what links never carry, stay as they are."""
    session = current()
    before = session.scene(name)
    page, kept = before.page, {*VISITOR, *sources.kept_out_of_links(before)}
    taken = {setting: query.get(setting) for setting in page.params if setting not in kept}
    changed = [setting for setting, text in taken.items() if text != before.query.get(setting)]
    session.mirror.forget(stale for setting in changed for stale in session.site.dependents(page, setting))
    session.mirror.store(page, {**taken, **query})
    name_the_data(page)


def turn_to(page: str, *, replaces: bool = False) -> None:
    session = current()
    session.mirror.serial += 1
    session.heading = Heading(page=page, serial=session.mirror.serial, replaces=replaces)


def go_to(page: str, query: Mapping[str, str]) -> None:
    """Open a page with exactly these settings. A pinned model stays pinned."""
    pin = current().mirror.shared.get("pin")
    replace(page, {**query, **({"pin": pin} if pin else {})})
    turn_to(page)
