"""The chapter as a lecture, with challenges and worksheets."""

from functools import partial

import streamlit as st

from ui.engine.figures import Picture
from ui.engine.page import Page
from ui.engine.params import Choice, Flag, Number
from ui.engine.scene import Scene
from ui.engine.shared_params import LARGEST_SEED, VISITOR
from ui.features.lessons import course, navigation
from ui.features.lessons.printing import worksheet_html
from ui.features.lessons.worksheet import EXERCISES, exercise
from ui.toolkit.controls import button, control
from ui.toolkit.downloads import download_button
from ui.toolkit.elements import live


def start(station: course.Station, _: Scene) -> None:
    navigation.start(station)


def lessons(scene: Scene) -> None:
    lang = scene["lang"]
    with st.container(key="cards"):
        for number, (name, lesson) in enumerate(course.lessons().items(), 1):
            with st.container(border=True, gap="xxsmall", height="stretch"):
                label = f"{number}. {lesson.title[lang]} →"
                button(f"start_{name}", label, partial(start, lesson.steps[0]), look="link")
                st.caption("  \n".join(filter(None, (lesson.summary[lang], lesson.source.get(lang)))))


def challenges(scene: Scene) -> None:
    with st.container(key="cards"):
        for page in scene.site.algorithms:
            if own := {name: one for name, one in course.challenges().items() if one.page == page}:
                with st.container(border=True, gap="xsmall", height="stretch"):
                    st.markdown(f"**{scene.t(f'{page}.title')}**")
                    for name, challenge in own.items():
                        button(
                            f"try_{name}",
                            challenge.title[scene["lang"]],
                            partial(start, challenge),
                            wide=True,
                        )


def worksheets(scene: Scene) -> None:
    seed, answers, download = st.columns([2, 1, 1], gap="medium", vertical_alignment="center")
    with seed:
        control(scene, "sheet")
    with answers:
        control(scene, "answers")
    with download:
        make, file = (
            partial(worksheet_html, scene["lang"], scene["sheet"]),
            f"worksheet-{scene['sheet']}.html",
        )
        download_button(scene.t("download"), make, file, "text/html", key="download_worksheet")
    for name in EXERCISES:
        with st.container(border=True):
            live(scene, name)


def exercise_view(name: str, scene: Scene) -> Picture:
    question, answer = exercise(name, scene["lang"], scene["sheet"])
    return {**question, "blocks": question["blocks"] + answer["blocks"] * scene["answers"]}


SECTIONS = {"lecture": lessons, "challenges": challenges, "worksheets": worksheets}


def draw(scene: Scene) -> None:
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.title(scene.t("title"), anchor=False, width="content")
        control(scene, "part", labelled=False)
    st.markdown(scene.t(f"lead.{scene['part']}"))
    SECTIONS[scene["part"]](scene)


PAGE = Page(
    name="lessons",
    params={
        **VISITOR,
        "part": Choice(default="lecture", options=tuple(SECTIONS)),
        "sheet": Number(default=1, low=1, high=100, limit=LARGEST_SEED),
        "answers": Flag(),
    },
    views={name: partial(exercise_view, name) for name in EXERCISES},
    draw=draw,
)
