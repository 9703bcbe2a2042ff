"""A frame is all that some views show at one set of settings. It depends on nothing else."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from core.problem import Problem
from core.work import Cancelled, checkpoint
from ui.engine.figures import Picture
from ui.engine.figures.cards import message
from ui.engine.scene import Scene

Frame = dict[str, Any]

log = logging.getLogger("boundary_lab")


@dataclass
class NotToKeep(Exception):
    """Carries frames past the cache. They hold a message whose cause, such as a full server, may pass."""

    content: bytes


def has_message(frames: Sequence[Frame]) -> bool:
    return any(picture["kind"] == "message" for one in frames for picture in one["views"].values())


def frame(scene: Scene, views: Sequence[str]) -> Frame:
    """What keeps the scores from being drawn is said there, and not again by each view."""
    pictures = {name: _picture(scene, name) for name in views}
    if (said := pictures.get("scores")) and said["kind"] == "message":
        pictures |= {
            name: message("")
            for name, one in pictures.items()
            if one is not said and one.get("text") == said["text"]
        }
    return {"shows": shown_settings(scene), "views": pictures}


def _picture(scene: Scene, view: str) -> Picture:
    checkpoint()
    try:
        return scene.page.views[view](scene)
    except Problem as problem:
        return message(scene.t.problem(problem))
    except Cancelled:
        raise
    except Exception:
        log.exception("The view %s/%s failed", scene.page.name, view)
        return message(scene.t("live.failed"))


def shown_settings(scene: Scene) -> dict[str, Any]:
    shows = {}
    for name in scene.page.params:
        try:
            if not scene.table[name].private and scene[name] != ():
                shows[name] = "inf" if scene[name] == math.inf else scene[name]
        except Problem:
            continue  # it depends on data that cannot be had, and the views say why
    return shows
