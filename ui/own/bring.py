"""The way in for a table, and the way out for all of a visitor's data."""

import streamlit as st

from core.data.own import Recipe, Upload
from core.problem import Problem
from core.tables.limits import MAX_MEGABYTES, MEGABYTE
from core.tables.remark import Remark
from ui import session, sources
from ui.experiments import log
from ui.live.elements import element
from ui.memory import results
from ui.own import table
from ui.scene import Scene
from ui.text import plain

DATA_PAGE = "data"


def uploader(scene: Scene, *, paste: bool = False) -> None:
    def take_up(scene: Scene, offered: object) -> None:
        upload = session.current().visitor.belongings.pop(table.OFFERED, None)
        try:
            recipe = Recipe.parse(str(offered))
        except ValueError:  # not what the server gave the tab
            return
        if upload and recipe.id == upload.id:
            adopt(scene, upload, recipe)

    too_large = scene.t("problem.file_too_large", limit=MAX_MEGABYTES)
    data = {"paste": paste, "largest": MAX_MEGABYTES * MEGABYTE, "tooLarge": too_large}
    data["words"] = {
        name: scene.t(f"live.{name}") for name in ("upload", "upload_kinds", "paste_here", "use_pasted")
    }
    session.on("upload", take_up)
    element("upload", "upload", data)


def adopt(scene: Scene, upload: Upload, recipe: Recipe) -> None:
    """Make this the visitor's table. A link that was waiting for its table keeps its settings."""
    state = session.current()
    awaited = scene["data"] == sources.OWN and scene["own"] and not _shows_its_data(scene)
    state.visitor.belongings[table.HELD] = upload
    if not awaited:
        session.choose(scene, data=sources.OWN)
    state.mirror.store(scene.page, {"own": upload.id, "recipe": str(recipe)})


def worded(scene: Scene, remark: Remark) -> str:
    facts = dict(remark.facts)
    if remark.code == "encoding":
        facts["encoding"] = scene.t(f"own.encodings.{facts['encoding']}")
    return scene.t(f"remark.{remark.code}", **facts)


def sidebar(scene: Scene) -> None:
    """Under the menu of data sets. The data page has all this at its top."""
    links = session.current().links
    if scene.page.name != DATA_PAGE:
        uploader(scene)
        if scene["data"] == sources.OWN and _shows_its_data(scene):
            st.caption(plain(_summary(scene)))
        if DATA_PAGE in links:
            label = scene.t("own.review" if scene["data"] == sources.OWN else "own.paste")
            st.page_link(links[DATA_PAGE], label=f":small[:primary[{label}]]")
    if scene["data"] in sources.SETTINGS and not _shows_its_data(scene):
        name, holder = sources.SETTINGS[scene["data"]]
        if scene[holder] and (scene["data"] == sources.DRAWN or table.is_here(scene)):
            label = scene.t(f"own.use_{name}")
            st.button(label, on_click=lambda: session.choose(scene, data=scene["data"]), width="stretch")
    if scene["recipe"] or scene["drawn"]:
        label, about = scene.t("own.forget"), scene.t("own.forget_help")
        st.button(label, key="forget", on_click=_forget, args=(scene,), width="stretch")
        st.caption(about)  # on a phone, Streamlit gives a button no tooltip


def _shows_its_data(scene: Scene) -> bool:
    try:
        (table.named_by if scene["data"] == sources.OWN else sources.drawing)(scene)
    except Problem:
        return False
    return True


def _summary(scene: Scene) -> str:
    t, own = scene.t, table.named_by(scene)
    reading, prepared, data = table.reading(*own), table.prepared(*own), scene.source
    said = [t("own.summary", name=own[2].name, rows=len(data.target), target=data.target_name)]
    if left := [
        str(name) for name in reading.table if name not in data.features and name != data.target_name
    ]:
        said.append(t("own.left_out", columns=t.listing(left[:5] + ["…"] * (len(left) > 5))))
    said += [worded(scene, remark) for remark in reading.remarks if remark.code == "encoding"]
    if count := len(reading.remarks) + len(prepared.advice.remarks):
        said.append(t("own.remarks", count=count))
    return " ".join(said)


def _forget(scene: Scene) -> None:
    visitor = session.current().visitor
    for place in (table.HELD, table.OFFERED):
        visitor.belongings.pop(place, None)
    log.replace_runs(visitor, [run for run in log.runs(visitor) if not run["fingerprint"]])
    results.forget(visitor.token)
    if "pinned" in (mirror := session.current().mirror).shared:  # a pinned model holds its own copy
        mirror.forget(["pin", "pinned"])
    session.choose(
        scene, recipe=None, drawn=None, **({"data": None} if scene["data"] in sources.SETTINGS else {})
    )
