"""Puts the browser's own elements (assets/js/mount.js) among Streamlit's."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import streamlit as st

from ui.engine.scene import Scene
from ui.engine.site import Slot
from ui.toolkit.streamlit_internals import OUR_ADDRESS

# More than one line, or Streamlit takes it for a file's path. No await at the top level: WebKit lets a
# second import of such a module finish before the first has run.
_LOADER = f"""
export default async function (host) {{
  return (await import({OUR_ADDRESS} + "lab/js/mount.js")).mount(host);
}}
"""


@cache
def _component() -> Callable[..., Mapping[str, Any]]:
    return st.components.v2.component("boundary_lab", js=_LOADER, isolate_styles=False)


def element(module: str, key: str, data: dict[str, Any], **options: Any) -> Mapping[str, Any]:
    """Mount the default export of assets/js/<module>.js. Gives the state that it has sent."""
    if "__" in key:  # Streamlit refuses that in a component's key, and a pipeline's parameters have it
        with st.container(key=key):
            return element(module, key.replace("__", "-"), data, **options)
    # As bytes, which Streamlit passes on without searching them for data frames.
    return _component()(key=key, data=json.dumps({"module": module, **data}).encode(), **options)


def live(scene: Scene, view: str, *, height: str = "", place: str = "") -> None:
    """One of the page's views. `height` is CSS; `place` tells apart two copies of a view on one page."""
    data = {"page": scene.page.name, "view": view, "height": height}
    element("view", f"view-{view}{place}", data)


def side_by_side(scene: Scene, *views: str, height: str = "", place: str = "") -> None:
    for view, column in zip(views, st.columns(len(views), gap="medium"), strict=True):
        with column:
            live(scene, view, height=height, place=place)


def draw_slot(scene: Scene, slot: Slot) -> None:
    for feature in scene.site.features:
        if draw := feature.slots.get(slot):
            draw(scene)


def reveal(key: str, content: str = "") -> None:
    """Scroll this key's container into view, if a click has just opened it or changed its `content`."""
    element("reveal", f"reveal-{key}", {"key": key, "content": content})
