"""The browser's own tracer and glides, run by Node; and what legends and marks say."""

import json
import os
import re
import shutil
import subprocess
from itertools import pairwise

import numpy as np
import pytest

from tests.ui.scenes import picture_of
from ui.engine.figures import marks
from ui.engine.figures.palette import WRONG
from ui.engine.text import ASSETS

SIDE = 120
X, Y = np.meshgrid(np.arange(SIDE) + 0.5, np.arange(SIDE) + 0.5)
TRACE = "input.grids.map((cells) => borders(cells, input.width, [0, 1, 2], input.square))"
GLIDE = "input.shares.map((share) => glide(input.from, input.to)?.(share) ?? input.to)"
AROUND = """
import { readFileSync } from "node:fs";
const typed = (name, value) =>
  name === "cells" ? Uint8Array.from(value)
  : /^(x|y|size)$/.test(name) && Array.isArray(value) ? Float64Array.from(value, (v) => v ?? NaN) : value;
const input = JSON.parse(readFileSync(0, "utf8"), typed);
console.log(JSON.stringify(CALL, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value)));
"""


def run(call, **given):
    node = shutil.which("node") or (pytest.fail if os.environ.get("CI") else pytest.skip)("Node is missing")
    source = "".join(
        (ASSETS / "js" / f"{name}.js").read_text("utf-8") for name in ("basics", "dom", "contour", "glide")
    )
    script = re.sub(r"(?m)^import .*", "", source) + AROUND.replace("CALL", call)
    text = json.dumps(given, default=lambda array: array.ravel().tolist()).replace("NaN", "null")
    command = [node, "--input-type=module", "--eval", script]
    return json.loads(subprocess.check_output(command, input=text.encode()))


def trace(*grids, square=False):
    found = run(TRACE, grids=[grid.astype(int) for grid in grids], width=grids[0].shape[1], square=square)
    return [[np.array(line, float) for line in lines] for lines in found]


def along(line):
    return np.concatenate([np.linspace(a, b, 12) for a, b in pairwise(line)])


def test_a_straight_boundary_is_one_straight_line_at_any_angle():
    angles = np.radians([*np.arange(0.3, 180, 3.7), 0.7, 1.5, 45, 89])
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    grids = [(X - 55.3) * a + (Y - 62.6) * b > 0 for a, b in normals]
    for normal, [line] in zip(normals, trace(*grids), strict=True):
        assert len(line) == 2
        assert np.abs((line - (55.3, 62.6)) @ normal).max() < 0.75


@pytest.mark.parametrize("radius", [4, 15, 50])
def test_a_circle_is_closed_smooth_and_within_a_cell(radius):
    [[line]] = trace(np.hypot(X - 60.2, Y - 59.7) < radius)
    assert (line[0] == line[-1]).all()
    assert np.abs(np.hypot(*(along(line) - (60.2, 59.7)).T) - radius).max() < 0.75
    steps = np.diff(line, axis=0) @ [1, 1j]
    assert np.abs(np.angle(steps[1:] / steps[:-1], deg=True)).max() < (50 if radius < 10 else 25)


def test_a_trees_corners_stay_square_even_at_a_step_of_one_cell():
    [[line]] = trace((np.where(X < 30, 40, 41) > Y) & (X < 80), square=True)
    assert sorted(line.tolist()) == [[0, 40], [30, 40], [30, 41], [80, 0], [80, 41]]


def test_a_box_keeps_its_corners_unasked():
    [[line]] = trace((abs(X - 50) < 10) & (abs(Y - 50) < 20))
    assert set(map(tuple, line)) == {(40, 30), (60, 30), (60, 70), (40, 70)}


def test_three_classes_meet_at_one_point():
    [lines] = trace(np.argmax([X - 60, 0.8 * (Y - 60), 0.6 * (120 - X - Y)], axis=0))
    assert [len(line) for line in lines] == [2, 2, 2]
    assert len(set.intersection(*(set(map(tuple, line)) for line in lines))) == 1


def test_in_any_tangle_the_line_and_the_cells_borders_are_within_a_cell_of_each_other():
    random = np.random.default_rng(0)
    sites, labels = random.uniform(0, 40, (150, 2)), random.integers(0, 3, 150)
    cells = labels[np.hypot(X[:40, :40, None] - sites[:, 0], Y[:40, :40, None] - sites[:, 1]).argmin(-1)]
    upright, level = np.argwhere(np.diff(cells, axis=1)), np.argwhere(np.diff(cells, axis=0))
    edges = np.concatenate([upright[:, ::-1] + (1, 0.5), level[:, ::-1] + (0.5, 1)])
    drawn = np.concatenate([along(line) for line in trace(cells)[0]])
    gaps = np.linalg.norm(drawn[:, None] - edges, axis=-1)
    assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) <= 1


def test_one_row_of_cells_has_upright_borders_and_one_class_has_none():
    [line], none = trace(X[:1] > 7, X[:1] < 0)
    assert (line.tolist(), none) == ([[7, 0], [7, 1]], [])


def glided(before, after, *shares):
    return [frame[0] for frame in run(GLIDE, **{"from": [before], "to": [after], "shares": shares})]


def test_a_new_cut_slides_in_and_ends_exactly_in_place():
    palette, box = [("#000000", 0.2), ("#ffffff", 0.2)], (0, 1, 0, 1)
    cuts = [marks.image((cut < X).astype(np.uint8), box, palette, edges=True) for cut in (20, 100)]
    half, whole = glided(*cuts, 0.5, 1)
    assert half["cells"] == (X > 60).ravel().tolist()
    assert whole["cells"] == cuts[1]["cells"].ravel().tolist()
    assert "fading" not in whole


def test_weights_swell_and_spokes_grow_but_other_rows_do_not_travel():
    small, large = (marks.points([1, 2], [3, 4], "#000000", size=size) for size in (4, [4, 20]))
    assert glided(small, large, 0.5)[0]["size"] == [4, 12]
    one, two = (marks.segments(0, 0, ends, ends) for ends in ([2], [2, -4]))
    assert glided(one, two, 0.5)[0]["x"] == [0, 2, None, 0, -2, None]
    assert glided(small, marks.points([7, 8], [9, 9], "#000000", size=4), 0.5)[0]["x"] == [7, 8]
    [half] = glided(marks.crosses([1], [1], 7), marks.crosses([5, 1], [5, 1], 7), 0.5)
    assert (half["x"], half["grown"]) == ([5, 1], [0.5, 1])


def test_a_legend_shows_only_what_is_drawn_and_leaves_plotly_asleep():
    pictures = [picture_of("knn", "boundary", data="moons", **more) for more in ({"k": 4}, {"k": 5})]
    pictures.append(picture_of("knn", "boundary", data="moons", k=1, test=0))
    assert [[key["name"] for key in picture["legend"][2:] if key["shown"]] for picture in pictures] == [
        ["test", "mistake", "tie"],
        ["test", "mistake"],
        [],
    ]
    assert pictures[0]["figure"] == pictures[1]["figure"]


def test_only_neighbours_are_ringed():
    picture = picture_of("knn", "boundary", k=9)
    assert [len(mark["x"]) for mark in picture["marks"] if mark["kind"] == "rings"] == [9]


def test_a_confusion_matrix_tints_its_errors_alone():
    rows = picture_of("knn", "confusion", data="moons", noise=0.4)["blocks"][0]["rows"]
    assert [[cell.get("colour") for cell in row[1:]] for row in rows] == [[None, WRONG], [WRONG, None]]
