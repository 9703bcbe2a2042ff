"""What the server keeps for one tab, and the ways in which Python changes that tab's settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypedDict

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ui import sources
from ui.mirror import Mirror
from ui.page import PAGES, Page
from ui.params import write
from ui.scene import Scene
from ui.shared_params import ABOUT_COLUMNS, DATA, SITE
from ui.text import LANGUAGES, plain
from ui.visitor import Visitor

NAMING_COLUMNS = ("data", "own", "sketch", "features")

Handler = Callable[[Scene, Any], None]  # given the scene that was on screen, and the action's value


class Heading(TypedDict):
    """A page that the tab is told to turn to."""

    page: str
    serial: int  # of the patch that goes with it
    replaces: bool  # the present entry in the browser's history, which only redirects


@dataclass
class Session:
    visitor: Visitor = field(default_factory=Visitor)
    mirror: Mirror = field(default_factory=Mirror)
    knows_tab: bool = False  # by its report or its address
    handlers: dict[str, Handler] = field(default_factory=dict)
    done: int = 0  # the sequence of the last action answered
    heading: Heading | None = None
    linked: Mapping[str, str] = field(default_factory=dict)  # a link's settings, until they have been judged
    runs: int = 0
    links: dict[str, st.Page] = field(default_factory=dict)

    def scene(self, page: Page) -> Scene:
        return Scene(page, {"lang": language()} | self.mirror.chosen(page), self.visitor)


def current() -> Session:
    if "session" not in st.session_state:
        run = get_script_run_ctx()
        assert run is not None
        st.session_state["session"] = Session(Visitor(run.session_id))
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
    st.toast(plain(text), duration="long")


def choose(scene: Scene, **changes: object) -> None:
    """Change settings as their controls would. None returns one to its default."""
    mirror = current().mirror
    query = {name: None if value is None else write(value) for name, value in changes.items()}
    mirror.forget(stale for name, text in query.items() for stale in scene.param(name).stale_after(text))
    mirror.store(scene.page, query)
    name_the_data(scene.page)


def name_the_data(page: Page) -> None:
    """Pages open on different data, so touching the data settles which it is, for them all."""
    mirror = current().mirror
    if "data" in page.params and "data" not in mirror.shared and mirror.shared.keys() & DATA.keys():
        mirror.store(page, {"data": Scene(page, {})["data"]})


def replace(page: Page, query: Mapping[str, str]) -> None:
    """Take a whole link's settings. The language, and what links never carry, stay as they are."""
    session = current()
    before = session.scene(page)
    kept = {*SITE, *(name for name in page.params if page.is_private(name))}
    if "data" in page.params:
        if any(before.query.get(name) != query.get(name) for name in NAMING_COLUMNS):
            session.mirror.forget(ABOUT_COLUMNS)
        else:
            kept.update(sources.kept_out_of_links(before))
    session.mirror.store(page, {**{name: None for name in page.params if name not in kept}, **query})
    name_the_data(page)


def turn_to(page: Page, *, replaces: bool = False) -> None:
    session = current()
    session.mirror.serial += 1
    session.heading = Heading(page=page.name, serial=session.mirror.serial, replaces=replaces)


def go_to(page: str, query: Mapping[str, str]) -> None:
    """Open a page with exactly these settings. A pinned model stays pinned."""
    pin = current().mirror.shared.get("pin")
    replace(PAGES[page], {**query, **({"pin": pin} if pin else {})})
    turn_to(PAGES[page])
