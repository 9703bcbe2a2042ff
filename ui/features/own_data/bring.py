"""The way in for a table, and the way out for all of a visitor's data."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.data import outline
from core.data.own import Recipe, Upload, from_grid
from core.problem import Problem
from core.tables.advice import Task
from core.tables.limits import MAX_MEGABYTES, MEGABYTE
from ui.engine import log, own_table, sources
from ui.engine.memory import results
from ui.engine.scene import Scene
from ui.engine.text import as_typed
from ui.engine.visitor import Visitor
from ui.features.own_data import choices
from ui.toolkit import session
from ui.toolkit.controls import button, page_link
from ui.toolkit.elements import element

DATA_PAGE = "data"


def uploader(scene: Scene, *, paste: bool = False) -> None:
    session.on("upload", _take_up)
    too_large = scene.t("problem.file_too_large", limit=MAX_MEGABYTES)
    data = {"paste": paste, "largest": MAX_MEGABYTES * MEGABYTE, "tooLarge": too_large}
    data["words"] = {
        name: scene.t(f"live.{name}") for name in ("upload", "upload_kinds", "paste_here", "use_pasted")
    }
    element("upload", "upload", data)


def _take_up(scene: Scene, offered: object) -> None:
    upload = session.current().visitor.belongings.get(own_table.OFFERED)
    try:
        recipe = Recipe.parse(str(offered))
    except ValueError:  # not what the server gave the tab
        return
    if upload and recipe.id == upload.id:
        adopt(upload, recipe, scene)


def adopt(upload: Upload, recipe: Recipe, scene: Scene) -> None:
    """Make this the visitor's table. A link that was waiting for its table keeps its settings."""
    state = session.current()
    visitor, note = state.visitor, ""
    awaited = scene["data"] == sources.OWN and scene["own"] and not _shows_its_data(scene)
    if awaited:
        try:
            recipe, note = as_linked(visitor, upload, recipe, scene["outline"])
        except Problem:
            awaited, note = False, "link_of_other_table"
    if note:
        session.tell(scene.t(f"own.{note}"))
    if not awaited:
        session.choose(scene, data=sources.OWN)
    # Nothing from here on can be interrupted, so a newer run never finds the table half replaced.
    state.mirror.store(scene.page, {"own": upload.id, "recipe": str(recipe)})
    own_table.hold(visitor, upload, scene["recipe"])
    visitor.belongings[own_table.REVIEWING] = True
    visitor.belongings.pop(own_table.OFFERED, None)


def as_linked(visitor: Visitor, upload: Upload, recipe: Recipe, linked: str | None) -> tuple[Recipe, str]:
    """The recipe that a link's outline stands for, and the name of a note on what the link lacks."""
    if linked is None:  # links of the first edition have none
        first = replace(recipe, edition=1)
        return first if own_table.learnable(visitor, upload, first) else recipe, "link_without_outline"
    followed = outline.followed(linked, recipe, partial(own_table.reading, visitor, upload))
    return followed, "link_without_edits" if outline.EDITED in linked else ""


def way_back(scene: Scene) -> None:
    """To the table that the present one replaced."""
    if recipe := session.current().visitor.belongings.get(own_table.REPLACED_RECIPE):
        button("bring_back", scene.t("own.bring_back", name=recipe.name), _bring_back)


def _bring_back(scene: Scene) -> None:
    belongings = session.current().visitor.belongings
    if own_table.REPLACED in belongings and own_table.is_here(scene):
        adopt(belongings[own_table.REPLACED], belongings[own_table.REPLACED_RECIPE], scene)


def copy_button(scene: Scene) -> None:
    """Makes other data the visitor's table, so that it can be edited. It asks before it replaces one."""
    st.caption(scene.t("own.copy_about"))
    if not own_table.is_here(scene):
        button("copy", scene.t("own.copy"), _copy, look="primary")
        return
    with st.popover(scene.t("own.copy"), type="primary"):
        st.markdown(as_typed(scene.t("own.copy_replaces", name=scene["recipe"].name)))
        button("copy", scene.t("own.replace"), _copy, look="primary")


def _copy(scene: Scene) -> None:
    data, name = scene.source, scene.t(f"param.data.{scene['data']}")
    task: Task = "classification" if data.classes else "regression"
    upload, recipe = from_grid(data.table(), name, data.target_name, task)
    own_table.check_room(len(upload.raw))
    adopt(upload, replace(recipe, use=dict.fromkeys(data.features.columns, True)), scene)


def under_data(scene: Scene) -> None:
    """Under the menu of data sets. The data page has its own, larger way in."""
    if scene.page.name != DATA_PAGE:
        uploader(scene)
        if scene["data"] == sources.OWN and _shows_its_data(scene):
            st.caption(as_typed(_summary(scene)))
            page_link(DATA_PAGE, scene.t("own.review"))
    if scene["data"] in sources.SETTINGS and not _shows_its_data(scene):
        name, holder = sources.SETTINGS[scene["data"]]
        if scene[holder] and (scene["data"] == sources.DRAWN or own_table.is_here(scene)):
            label = scene.t(f"own.use_{name}")
            button("use_held", label, lambda seen: session.choose(seen, data=seen["data"]), wide=True)
    if scene["recipe"] or scene["drawn"]:
        button("forget", scene.t("own.forget"), _forget, about=scene.t("own.forget_help"), wide=True)


def further_choices(scene: Scene) -> None:
    if scene.page.name != DATA_PAGE:
        page_link(DATA_PAGE, scene.t("own.paste"), key="to_paste")


def _shows_its_data(scene: Scene) -> bool:
    try:
        (own_table.named_by if scene["data"] == sources.OWN else sources.drawing)(scene)
    except Problem:
        return False
    return True


def _summary(scene: Scene) -> str:
    t, own = scene.t, own_table.named_by(scene)
    if not (prepared := own_table.learnable(*own)):
        return own[2].name
    data, left = prepared.dataset, prepared.left_out
    said = [t("own.summary", name=own[2].name, rows=len(data.target), target=data.target_name)]
    if left:
        said.append(t("own.left_out", columns=t.listing(left[:5] + ["…"] * (len(left) > 5))))
    if count := len(own_table.reading(*own).remarks) + len(prepared.advice.remarks):
        said.append(t("own.remarks", count=count))
    return " ".join(said)


def _forget(scene: Scene) -> None:
    visitor = session.current().visitor
    own_table.close_review(visitor)
    st.session_state.pop(choices.GRID, None)
    for place in own_table.PLACES:
        visitor.belongings.pop(place, None)
    log.replace_runs(visitor, [run for run in log.runs(visitor) if not run["fingerprint"]])
    results.forget(visitor.token)
    if "pinned" in (mirror := session.current().mirror).shared:  # a pinned model holds its own copy
        mirror.forget(["pin", "pinned"])
    session.choose(
        scene, recipe=None, drawn=None, **({"data": None} if scene["data"] in sources.SETTINGS else {})
    )
