"""The present stage as one HTML file: the app's own painters, and every frame of one slider.

assets/offline.html unpacks it, with assets/js/offline-server.js in the place of server.js.
"""

import base64
import gzip
import html
import json
import math
from functools import cache
from string import Template
from typing import Any

from core.work import expect_long, subtask
from ui.engine.frames import Frame, NotToKeep, frame, has_message
from ui.engine.ingredients import describe, model_settings
from ui.engine.memory import EVERYONE
from ui.engine.params import Number, write
from ui.engine.scene import Scene
from ui.engine.stages import opening_views, stage_of
from ui.engine.text import ASSETS, browser_words
from ui.engine.wire import pack
from ui.features.sharing.link import shows_own_data
from ui.toolkit.controls import slider_data
from ui.toolkit.modules import IMPORT, with_imports

MOST_FRAMES = 300
STAND_INS = {"server.js": "offline-server.js"}
LIBRARIES = {"plot": ("plotly",), "graph": ("viz", "worker"), "bagging": ("viz", "worker")}  # by picture
SHEETS = ("views", "typeset", "trees", "stage", "code", "own", "sharing", "offline")
# What a picture offers for changing other settings, and what it has instead where none can change.
STILL: dict[str, Any] = {"pick": None, "zooms": "", "canvas": None, "followsClicks": False}


def slider_of(scene: Scene) -> str:
    """The setting that stays live: the stage's own slider where that applies, or else the main one."""
    name = stage_of(scene).slider(scene)
    return name if name and scene.param(name).applies else scene.page.main


def offline_page(scene: Scene) -> str:
    """A class that exports one link waits for one export."""
    public = Scene(scene.site, scene.page.name, scene.query) if scene.owner == EVERYONE else scene
    key = (scene.page.name, tuple(sorted(scene.query.items())), "offline page")
    try:
        return public.remember(key, lambda: _page(public))
    except NotToKeep as passing:
        return passing.content.decode()


def _page(scene: Scene) -> str:
    expect_long()
    t, main, stage, frames = scene.t, slider_of(scene), stage_of(scene), []
    notches = notches_of(scene, main)
    for index, value in enumerate(notches):
        with subtask(index, len(notches)):
            frames.append(_still(frame(moved(scene, main, value), opening_views(scene)), main))
    kinds = {picture["kind"] for each in frames for picture in each["views"].values()}
    fixed = [name for name in ("data", *model_settings(scene)) if name != main]
    own = [t("offline.own_data")] if shows_own_data(scene) else []
    slider: dict[str, Any] = {"resets": (), "also": {}, "notches": list(map(write, notches))}
    slider |= {"low": 0, "step": 1, "default": write(scene[main]), "plays": True}
    page = {
        "page": scene.page.name,
        "lang": scene["lang"],
        "words": browser_words(scene["lang"]),
        "slider": slider_data(scene, main) | slider,
        "stage": stage.layout,
        "scores": stage.has_scores,
        "note": " ".join([t("offline.fixed", settings=describe(scene, fixed)), *own, t("offline.credit")]),
        "modules": _modules("offline.js"),
    }
    parcels = {"page": _squeezed(json.dumps(page).encode()), "frames": _text(pack(frames))}
    parcels |= {name: _library(name) for kind in kinds for name in LIBRARIES.get(kind, ())}
    text = Template((ASSETS / "offline.html").read_text("utf-8")).substitute(
        lang="zh-Hans" if scene["lang"] == "zh" else "en",
        title=html.escape(t("title")),
        style="".join((ASSETS / "css" / f"{sheet}.css").read_text("utf-8") for sheet in SHEETS),
        parcels=json.dumps(parcels, indent=0),
    )
    if has_message(frames):
        raise NotToKeep(text.encode(errors="replace"))
    return text


def notches_of(scene: Scene, name: str) -> list[float]:
    """The slider's notches, or every few of a great many, and its present value."""
    slider = scene.param(name)
    assert isinstance(slider, Number)
    notches = [notch for notch in slider.notches if notch <= slider.last_useful]
    return sorted({*notches[:: math.ceil(len(notches) / MOST_FRAMES)], notches[-1], scene[name]})


def moved(scene: Scene, name: str, value: float) -> Scene:
    """What a move of the slider would make of the scene."""
    slider = scene.param(name)
    assert isinstance(slider, Number)
    if value == scene[name]:
        return scene
    return scene.but(**{**dict.fromkeys(scene.dependents(name)), **slider.also, name: value})


def _still(whole: Frame, main: str) -> Frame:
    def still(piece: Any) -> Any:
        if isinstance(piece, list | tuple):
            return [still(item) for item in piece if not _is_button(item)]
        if not isinstance(piece, dict):
            return piece
        kept = {name: STILL[name] if name in STILL else still(item) for name, item in piece.items()}
        return kept | {"picks": {}} if "picks" in piece else kept

    return {
        "shows": {main: whole["shows"][main]},
        "views": {name: still(picture) for name, picture in whole["views"].items()},
    }


def _is_button(piece: object) -> bool:
    return isinstance(piece, dict) and piece.get("kind") == "action"


def _modules(first: str) -> dict[str, str]:
    """A module and all that it imports. Blobs have no folder, so imports become names in an import map."""
    sources = with_imports([ASSETS / "js" / first], STAND_INS)
    return {path.name: IMPORT.sub(r'\1"\2"', source) for path, source in sources.items()}


@cache
def _library(name: str) -> str:
    files = {
        "plotly": ASSETS / "vendor/plotly.js",
        "viz": ASSETS / "vendor/viz.js",
        "worker": ASSETS / "js/graph-worker.js",
    }
    return _squeezed(files[name].read_bytes())


def _squeezed(raw: bytes) -> str:
    return _text(gzip.compress(raw, 6, mtime=0))


def _text(raw: bytes) -> str:
    """Base 64, in which nobody's words can pass for markup."""
    return base64.b64encode(raw).decode()
