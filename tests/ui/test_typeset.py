"""Formulas are marked up, and users' names never are."""

import pandas as pd
import pytest

from tests.ui.scenes import words_in
from tests.ui.small_tables import table_scene
from ui.engine.text import LANGUAGES, catalogue
from ui.engine.typeset import END, MARKS, RAISED, SPOKEN, plain, stacked
from ui.features.lessons.printing import worksheet_html


def seen(text):
    """Without what is only spoken, and with the marks as ↑ ↓ ÷ ⟨ and ⟩."""
    first, *rest = text.split(SPOKEN)
    shown = first + "".join(piece.partition(END)[2] for piece in rest)
    return shown.translate(str.maketrans(MARKS, "↑↓÷⟨ ⟩"))


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("P = 1 / (1 + e^−z)", "P = ÷⟨1⟩⟨1 + e↑−z⟩⟩⟩"),
        ("e^(−α(1 − L)) e^1.5e-05.", "e↑−α(1 − L)⟩ e↑1.5e-05⟩."),
        ("½ ln((1 − ε) / ε)", "½ ln÷⟨1 − ε⟩⟨ε⟩⟩"),
        ("(−4.9)² / (H_L + λ)", "÷⟨(−4.9)²⟩⟨H↓L⟩ + λ⟩⟩"),
        ("2/3 × Σ r / Σ p(1 − p)", "2/3 × ÷⟨Σ r⟩⟨Σ p(1 − p)⟩⟩"),
        ("1/2 / 3, reg_lambda, {a_b}", "1/2 / 3, reg_lambda, {a_b}"),
        (f"({'1.5 + ' * 9}1) / 10", f"({'1.5 + ' * 9}1) / 10"),
    ],
)
def test_what_is_seen_and_what_is_spoken(written, expected):
    assert seen(stacked(written)) == expected
    assert plain(stacked(written)) == written


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_power_is_left_unset(lang):
    entries = [text for text in catalogue(lang).values() if "$" not in text]
    assert not [text for text in entries if "^" in seen(text)]
    sheet = worksheet_html(lang, 1)
    assert sheet.count("^") == sheet.count('<span class="lab-spoken">^') > 0
    assert not set(sheet) & set(MARKS)


@pytest.mark.parametrize("name", ["size^2", "a1", "m/s", "m / s", "G_L"])
@pytest.mark.parametrize(("page", "view"), [("logistic", "equation"), ("tree", "node"), ("knn", "distance")])
def test_a_users_name_stays_as_typed(page, view, name):
    rows = pd.DataFrame({name: range(12), "y": ["e^x", "e^x", "b"] * 4})
    with table_scene(page, rows) as scene:
        picture = scene.page.views[view](scene)
    marked = repr(picture)  # a mark is written as an escape, and so breaks up a name
    assert name in marked
    assert name == "a1" or marked.count(name) == words_in(picture).count(name)
    assert "a₁" not in marked.replace("a₀ and a₁", "")
    assert (repr(RAISED)[1:-1] in marked) == (page == "logistic")
