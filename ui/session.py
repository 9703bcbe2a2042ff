"""The settings that a visitor has chosen, kept in step between Streamlit, the browser and the URL.

Python holds them as URL text. The browser moves ahead of it during a drag, and commits on release with a
sequence number; until that number comes back, the browser's changes win. The browser writes the URL.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.problem import Problem
from ui import sources
from ui.live.elements import element
from ui.own import table
from ui.page import PAGES, Page
from ui.params import Number, is_text, write
from ui.scene import Scene
from ui.shared_params import DATA, SITE
from ui.text import LANGUAGES, catalogue, plain
from ui.visitor import Visitor

BRIDGE = "bridge"


@dataclass
class Session:
    visitor: Visitor = field(default_factory=Visitor)
    shared: dict[str, str] = field(default_factory=dict)
    by_page: dict[str, dict[str, str]] = field(default_factory=dict)
    page: str = ""  # the page last drawn
    acknowledged: int = 0
    links: dict[str, st.Page] = field(default_factory=dict)

    def chosen(self, page: Page) -> dict[str, str]:
        everything = self.shared | self.by_page.get(page.name, {})
        return {name: everything[name] for name in page.params if name in everything}

    def store(self, page: Page, changes: Mapping[str, str | None]) -> None:
        for name, text in changes.items():
            if name in page.params:
                follows = name in SITE or name in DATA or name in ("pin", "pinned")
                home = self.shared if follows else self.by_page.setdefault(page.name, {})
                if text is None:
                    home.pop(name, None)
                else:
                    home[name] = text
        # Pages open on different data, so touching the data settles which it is, for them all.
        if "data" in page.params and self.shared.keys() & DATA.keys():
            self.shared.setdefault("data", Scene(page, {})["data"])

    def replace(self, page: Page, query: Mapping[str, str]) -> None:
        """Take a whole link's settings. The language, and what links never carry, stay as they are."""
        scene = Scene(page, self.chosen(page), self.visitor)
        dropped = [name for name in scene.query if name not in SITE and not _is_private(scene, name)]
        self.store(page, {**dict.fromkeys(dropped), **query})


def current() -> Session:
    if "session" not in st.session_state:
        run = get_script_run_ctx()
        assert run is not None
        st.session_state["session"] = Session(Visitor(run.session_id))
    session: Session = st.session_state["session"]
    return session


def choose(scene: Scene, **changes: object) -> None:
    """Change settings from a Streamlit callback. None returns one to its default."""
    session = current()
    for stale in {stale for name in changes for stale in scene.param(name).resets}:
        for home in (session.shared, *session.by_page.values()):
            home.pop(stale, None)
    session.store(
        scene.page, {name: None if value is None else write(value) for name, value in changes.items()}
    )


def go_to(page: str, query: Mapping[str, str]) -> NoReturn:
    """Open a page with exactly these settings. Call it from the script's body, not from a callback."""
    session = current()
    session.replace(PAGES[page], query)
    st.switch_page(session.links[page])


def language() -> str:
    """The one that was chosen or linked; otherwise the browser's."""
    session = current()
    chosen = session.shared.get("lang") if session.page else st.query_params.get("lang")
    if chosen in LANGUAGES:
        return chosen
    return "zh" if (st.context.locale or "").lower().startswith("zh") else "en"


def open_scene(page: Page) -> Scene:
    """The scene for this run. A link is read on arrival; after that the URL follows the session."""
    session = current()
    if session.page != page.name and st.query_params:
        link = st.query_params.to_dict()
        for _, holder in sources.SETTINGS.values():  # a link may not overwrite what the tab holds
            link.pop(holder, None)
        if session.page:  # Back, to an entry from before the language was switched
            link.pop("lang", None)
        session.replace(page, link)
    session.page = page.name
    session.visitor.downloads.clear()

    scene = Scene(page, {"lang": language()} | session.chosen(page), session.visitor)
    if "data" in page.params and (name := sources.missing_id(scene)):
        session.store(page, name)
        scene = scene.but(None, **name)
    _drop_invalid(scene)
    _connect_browser(scene)
    return scene


def _is_private(scene: Scene, name: str) -> bool:
    entry = scene.page.params[name]
    return not callable(entry) and entry.private


def _drop_invalid(scene: Scene) -> None:
    for name in scene.query:
        try:
            scene[name]
        except Problem:
            continue  # it cannot be judged without the data, so it is kept
    if scene.refused:
        current().store(scene.page, dict.fromkeys(scene.refused))
        settings = [f"{name}={text[:40]}" for name, text in scene.refused.items()]
        st.toast(plain(scene.t("site.bad_link", settings=scene.t.listing(settings))), duration="long")


def _connect_browser(scene: Scene) -> None:
    session, page = current(), scene.page

    def take_commit() -> None:
        commit = st.session_state[BRIDGE].get("commit")
        if _is_commit(commit):
            changes = {name: None if text is None else str(text) for name, text in commit["changes"].items()}
            session.store(PAGES[commit["page"]], changes)
            session.acknowledged = commit["sequence"]

    unlinked = sources.kept_out_of_links(scene) if "data" in page.params else ()
    state = {
        "page": page.name,
        "query": session.chosen(page),
        "lang": scene["lang"],
        "private": [name for name in page.params if _is_private(scene, name) or name in unlinked],
        "holding": table.held_id(session.visitor),
        "main": _main_slider(scene),
        "visitor": session.visitor.token,
        "run": session.visitor.run_id,
        "acknowledged": session.acknowledged,
        "words": browser_words(scene["lang"]),
    }
    element("bridge", BRIDGE, state, on_commit_change=take_commit)


def _is_commit(commit: Any) -> bool:
    match commit:
        case {"page": str(page), "sequence": int(), "changes": dict(changes)}:
            return page in PAGES and all(text is None or is_text(text) for text in changes.values())
    return False


def browser_words(lang: str) -> dict[str, str]:
    return {key[5:]: text for key, text in catalogue(lang).items() if key.startswith("live.")}


def _main_slider(scene: Scene) -> dict[str, object] | None:
    try:
        slider = scene.param(scene.page.main) if scene.page.main else None
    except Problem:
        return None
    if not isinstance(slider, Number):
        return None
    return {
        "name": scene.page.main,
        "default": write(slider.default),
        "notches": list(map(write, slider.notches)),
    }
