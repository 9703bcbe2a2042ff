"""Every sum and comparison that a page prints holds when it is redone from its printed operands."""

import math
import random
import re
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest

from tests.ui.by_hand import NUMBER, check_sums, lines_in, read, words
from tests.ui.scenes import scene_of
from tests.ui.small_tables import table_scene
from ui.features.lessons.measures import compared, measure_of
from ui.features.lessons.worksheet import EXERCISES, exercise


def awkward_tables():
    chance = np.random.default_rng(0)
    steps = np.arange(24)
    passed = np.where(steps + chance.normal(0, 6, 24) > 12, "yes", "no")
    wave, other = np.sin(steps / 4) + chance.normal(0, 0.2, 24), chance.normal(size=24)
    gaps = np.where(steps % 5 == 1, np.nan, other)
    tables = {
        "years": {"year": 2001 + steps, "y": passed},
        "day numbers": {"day": 20240101 + steps, "y": passed},
        "tiny and huge features": {"a": 1e-7 * wave, "b": 1e9 * other, "y": passed},
        "symmetric": {"a": (steps // 2 - 5.5) / 10, "y": np.where(steps % 3 == 1, "yes", "no")},
        "categories and gaps": {"a": gaps, "b": chance.choice(list("uvw"), 24), "y": passed},
        "two levels": {"a": chance.choice(["No", "Yes"], 24), "y": passed},
        "rare classes": {"a": wave, "b": other, "y": ["rare", "rarer", "rare", *["usual"] * 21]},
        "tiny target": {"a": steps / 2, "y": 1e-9 * wave},
        "huge target": {"a": steps / 2, "b": gaps, "y": 1e12 * wave},
        "far target": {"year": 2001 + steps, "y": 20240115 + 9 * wave},
        "target about 0": {"a": steps / 2, "y": np.tile([-0.3, 0.1, 0.2], 8)},
    }
    return {name: pd.DataFrame(columns) for name, columns in tables.items()}


TABLES = awkward_tables()
BUILT_IN = ("hours_pass", "moons", "iris", "penguins", "play_tennis", "ten_signs", "ten_values", "sine")
DRAWS = 6
BOOSTING = {"rounds": (1, 2, 7, 30), "rate": (0.1, 0.37, 1, 2), "depth": (1, 3), "node": (None, 0, 1, 2)}
# For each page: the views that print arithmetic, and the values that its settings are drawn from.
PAGES = {
    "logistic": (
        ("equation", "terms", "rows", "rates", "scores"),
        {"step": (1, 2, 4, None), "solver": ("newton", "gradient"), "scale": (0, 1), "l2": (0, 0, 0.5)},
    ),
    "knn": (
        ("distance", "votes"),
        {
            "k": (2, 7),
            "p": (0.5, 1, 2, 3, 7.25, math.inf),
            "weights": ("uniform", "distance"),
            "scale": (0, 1),
        },
    ),
    "tree": (
        ("node", "scores"),
        {
            "algorithm": ("cart", "id3", "c45"),
            "criterion": ("gini", "entropy"),
            "view": ("node", "node", "prune"),
            "node": (0, 1, 2, 4),
        },
    ),
    "forest": (("votes", "sample"), {"trees": (2, 3, 5)}),
    "adaboost": (("arithmetic", "candidates", "rows", "votes"), BOOSTING),
    "gbdt": (("arithmetic", "leaves", "rows", "history"), {**BOOSTING, "subsample": (1, 0.7)}),
    "xgboost": (
        ("arithmetic", "pruning", "scores", "rows", "history"),
        {**BOOSTING, "lambda": (0, 1), "gamma": (0, 0.3), "min_child": (0, 0, 1)},
    ),
}


def opened(page, data):
    return table_scene(page, TABLES[data]) if data in TABLES else nullcontext(scene_of(page, data=data, n=40))


def at_random_settings(base, chance):
    for _ in range(DRAWS):
        settings = {name: chance.choice(values) for name, values in PAGES[base.page.name][1].items()}
        scene = base.but(row=chance.randint(1, 10), **settings)
        if settings.get("view") == "prune":
            scene = scene.but(ccp_alpha=chance.choice(scene.param("ccp_alpha").notches))
        elif base.page.name == "tree":
            scene = scene.but(trial=(settings["node"], 0, float(chance.choice(scene.split.rows[:, 0]))))
        yield scene


def check_comparisons(scene, picture):
    text = "\n".join(lines_in(picture))
    for gain, verdict, gamma in re.findall(rf"= ({NUMBER})\nThat is (not below|below) γ = ({NUMBER})", text):
        assert (read(gain) < read(gamma)) == (verdict == "below"), text
    for gain, floor in re.findall(rf"gains only ({NUMBER}).*must gain over ({NUMBER})", text):
        assert read(gain) <= read(floor), text
    for mine, verdict, best in re.findall(rf"gains ({NUMBER})\. .*(better|equals).* gains ({NUMBER})", text):
        assert read(mine) < read(best) if verdict == "better" else mine == best, text
    for name, p in re.findall(rf"predicted “(.*)”:\nz = .*\nP = .* = ({NUMBER})", text):
        assert (read(p) >= scene["threshold"]) == (name == scene.class_name(1)), text


def check_tables(scene, view, picture):
    """Where the operands stand in a table's columns."""
    if view != "terms" and (scene.page.name, view, scene.classifies) != ("knn", "votes", False):
        return
    (table,) = (block for block in picture["blocks"] if block["kind"] == "table")
    rows = [[next(lines_in(cell), "") for cell in row] for row in table["rows"]]
    if view == "terms":
        *terms, (*_, z, _) = rows
        lines = [f"{a} × {x} = {product}" for _, _, a, x, product, _ in terms]
        lines.append(f"0 + {' + '.join(term[4] for term in terms)} = {z}")
    else:
        weights = [f"1/{len(rows)}" if scene["weights"] == "uniform" else row[3] for row in rows]
        mean = re.search(f"mean, ({NUMBER})", picture["blocks"][0]["text"])[1]
        lines = [f"{' + '.join(f'{w} × {row[4]}' for w, row in zip(weights, rows, strict=True))} = {mean}"]
    assert check_sums(lines) == len(lines)


def check_no_rounding_is_shown(scene, picture):
    """Probabilities may truly be tiny, and so may all that a model makes of them after many rounds."""
    if scene.page.name == "logistic" or (scene.classifies and int(scene.query.get("rounds", 0)) > 2):
        return
    size = 1 if scene.classifies else min(np.ptp(scene.split.dataset.target) ** 2, 1)
    for line in lines_in(picture):
        assert not any(0 < abs(read(text)) < 1e-15 * size for text in re.findall(NUMBER, line)), line


@pytest.mark.parametrize("page", PAGES)
def test_every_printed_sum_and_comparison_can_be_redone(page):
    checked = 0
    for data in (*BUILT_IN, *TABLES):
        with opened(page, data) as base:
            if page == "logistic" and not base.classifies:
                continue
            for scene in at_random_settings(base, random.Random(f"{page} {data}")):
                for view in PAGES[page][0]:
                    picture = scene.page.views[view](scene)
                    checked += check_sums(picture)
                    check_comparisons(scene, picture)
                    check_tables(scene, view, picture)
                    check_no_rounding_is_shown(scene, picture)
    assert checked >= len(BUILT_IN) * DRAWS


@pytest.mark.parametrize("name", EXERCISES)
def test_a_worksheets_answers_can_be_redone(name):
    assert all(check_sums(exercise(name, "en", seed)[1]) for seed in range(10))


@pytest.mark.parametrize(
    "line", ["z = −762.6902 + 0.3799 × 2008 = 0.1900", "d = √(3² + 4²) = 5.01", "Row 1: 2 / (1 + e^−1) = 1.5"]
)
def test_the_reader_finds_a_wrong_sum(line):
    with pytest.raises(AssertionError):
        check_sums(line)


@pytest.mark.parametrize("data", ["years", "day numbers", "tiny and huge features"])
def test_the_equation_gives_every_rows_z(data):
    with opened("logistic", data) as scene:
        equation = re.search("z = .*", words(scene, "equation"))[0]
    a0, *slopes = map(read, re.findall(NUMBER, equation.replace("− ", "−")))
    assert a0 + scene.split.rows @ slopes == pytest.approx(scene.model.z(scene.split.rows), abs=3e-3)


@pytest.mark.parametrize("step", [1, 2, 3, 4])
@pytest.mark.parametrize("data", ["years", "symmetric", "two levels"])
def test_newtons_step_can_be_solved_from_its_printed_g_and_h(data, step):
    with opened("logistic", data) as scene:
        text = words(scene.but(step=step), "terms")
    g, H, move = (list(map(read, re.findall(NUMBER, line))) for line in re.findall(r"[gH] = \(.*", text))
    assert np.linalg.solve(np.reshape(H, (2, 2)), g) == pytest.approx(move, rel=1e-3, abs=1e-4 * (0 in move))
    assert "shortened" not in text


def test_a_step_that_no_digits_would_give_is_not_offered_for_checking():
    with opened("logistic", "day numbers") as scene:
        text = words(scene.but(step=1), "equation")
    assert "too near singular" in text
    assert "H = " not in text


@pytest.mark.parametrize(
    ("data", "measure", "value", "bound", "printed"),
    [
        ("sine", "test", 0.8196, 0.82, ("0.8196", "0.82")),
        ("sine", "test", 0.82 - 1e-15, 0.82, ("0.82", "0.82")),
        ("sine", "test", 0.7, 0.825, ("0.70", "0.825")),
        ("moons", "test", 0.94996, 0.95, ("94.996%", "95.0%")),
        ("moons", "test", 0.9, 0.95, ("90.0%", "95.0%")),
        ("moons", "leaves", 4, 3, ("4", "3")),
    ],
)
def test_a_goal_that_is_missed_never_reads_as_met(data, measure, value, bound, printed):
    scene = scene_of("tree", data=data)
    assert compared(measure_of(scene, measure), scene, value, bound) == printed
