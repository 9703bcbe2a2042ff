"""Classes can be told apart, by eyes of every kind, and look the same everywhere."""

import re
from itertools import combinations

import numpy as np
import pytest

from core.tables.limits import MAX_CLASSES
from tests.ui.scenes import check_picture
from tests.ui.test_own_data import own
from ui.engine.figures.palette import TIE, class_colour, class_shape, hex_of, ramp
from ui.engine.text import ASSETS

# On linear RGB: Machado, Oliveira and Fernandes's model, at full severity.
EYES = {
    "typical": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def lab(colour, eye):
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    xyz = TO_XYZ @ np.clip(np.array(EYES[eye]) @ linear, 0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def seen(label, eye, dark):
    return lab(hex_of(class_colour(label), dark=dark), eye)


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize("eye", EYES)
def test_twelve_colours_stay_apart(eye, dark):
    colours = [seen(label, eye, dark) for label in range(12)]
    assert min(np.linalg.norm(a - b) for a, b in combinations(colours, 2)) > 17
    assert min(np.linalg.norm(colour - lab(TIE, eye)) for colour in colours[3:]) > 17
    assert np.linalg.norm(colours[0] - colours[1]) > 50


def test_every_colour_shows_on_its_ground():
    assert all(seen(label, "typical", False)[0] < 82 for label in range(12))
    assert all(seen(label, "typical", True)[0] > 46 for label in range(12))


def test_a_class_keeps_its_hue_in_the_dark_and_the_first_two_are_blue_and_red():
    hues = np.array(
        [[complex(*seen(label, "typical", dark)[1:]) for label in range(12)] for dark in (False, True)]
    )
    assert np.abs(np.angle(hues[1] / hues[0], deg=True)[:9]).max() < 50
    assert np.abs(np.angle(hues[:, :2], deg=True) - [-90, 30]).max() < 10


@pytest.mark.parametrize("eye", EYES)
def test_the_ramp_shows_on_both_grounds_and_its_ends_and_middle_stay_apart(eye):
    assert all(44 < lab(ramp(share), "typical")[0] < 86 for share in np.linspace(0, 1, 20))
    stops = [lab(ramp(share), eye) for share in (0, 0.5, 1)]
    assert min(np.linalg.norm(a - b) for a, b in combinations(stops, 2)) > 35


def test_twelve_shapes_differ_the_browser_has_them_all_and_no_two_classes_share_a_mark():
    shapes = set(map(class_shape, range(12)))
    polygons = (
        (ASSETS / "js" / "shapes.js").read_text("utf-8").partition("const POLYGONS")[2].partition("}")[0]
    )
    assert len(shapes) == 12
    assert shapes == {"circle", *re.findall(r'^  "?([a-z-]+)"?:', polygons, re.MULTILINE)}
    assert len({(class_colour(label), class_shape(label)) for label in range(MAX_CLASSES)}) == MAX_CLASSES


def test_the_points_the_legend_the_brushes_and_the_tables_agree_on_twelve_classes():
    text = "a,b,label\n" + "".join(f"{row % 12}.5,{row % 5}.25,g{row % 12 + 1}\n" for row in range(24))
    scene = own(text, target="label").but(k=1, draw=1)
    plot, matrix = (scene.page.views[view](scene) for view in ("boundary", "confusion"))
    check_picture(plot, with_plotly=True)
    brushes = plot["canvas"]["inks"]
    keys = [(key["name"], key["colour"], key["shape"]) for key in plot["legend"][:12]]
    cells = [(cell["text"], cell["colour"], cell["shape"]) for cell in matrix["blocks"][0]["head"][1:]]
    points = [(mark["colour"], mark["shape"]) for mark in plot["marks"] if mark["kind"] == "points"]
    assert keys == cells == brushes
    assert points[:12] == [brush[1:] for brush in brushes]
