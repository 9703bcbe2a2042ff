"""The download of all predictions."""

import numpy as np
import pytest

from tests.ui.scenes import scene_of
from tests.ui.test_own_data import own
from ui.features.predict.predictions import predictions

RESULTS = ["" if row % 8 == 3 else ["fail", "pass"][row % 10 > 4] for row in range(40)]
MARKS = "Id,hours,sleep,result\n" + "".join(
    f"{100 + row},{row % 10 + 0.5},{row * 7 % 5 + 4.25},{result}\n" for row, result in enumerate(RESULTS)
)


def marks(**settings):
    return own(MARKS, target="result", use={"Id": False}).but(k=1, test=0.25, **settings)


def test_a_row_with_no_target_gets_a_prediction_in_its_own_place():
    rows = predictions(marks(features=0))
    assert list(rows) == ["Id", "hours", "sleep", "result", "Predicted", "Probability", "Split"]
    assert rows["Id"].tolist() == list(range(100, 140))
    blank = rows[rows["result"].isna()]
    assert (blank.index.tolist(), set(blank["Split"])) == ([3, 11, 19, 27, 35], {"No target"})
    assert blank["Predicted"].tolist() == ["fail", "fail", "pass", "pass", "pass"]


@pytest.mark.parametrize(
    ("what_if", "added"),
    [
        ({"flip": 0.4}, ["result"]),
        ({"unit": 100}, ["hours"]),
        ({"turn": 30, "extra": 1}, ["hours", "sleep", "z1"]),
        ({"rare": 0.5, "flip": 0.2, "unit": 10}, ["hours", "result"]),
    ],
    ids=str,
)
def test_a_what_if_adds_columns_and_leaves_the_tables_own_alone(what_if, added):
    scene, plain = marks(**what_if), predictions(marks())
    rows, data = predictions(scene), scene.split.dataset
    assert rows.iloc[:, :4].equals(plain.iloc[:, :4])
    assert list(rows)[4:-3] == [f"{name} (what-if)" for name in added]
    used = rows[rows["Split"].isin(["Train", "Test"])]
    for name in added:
        assert used[f"{name} (what-if)"].tolist() == data.table()[name].tolist()
    assert used["Predicted"].tolist() == [data.classes[label] for label in scene.model.predict(data.features)]
    assert (rows["Split"] == "Removed by a what-if").sum() == 35 - len(data.target)
    assert rows["Predicted"].notna().all()


def test_a_row_with_no_target_is_turned_about_the_same_centre():
    rows = predictions(marks(turn=70))
    turned = rows.groupby(["hours", "sleep"])[["hours (what-if)", "sleep (what-if)"]].nunique()
    assert (len(turned), turned.max(axis=None)) == (10, 1)


def test_the_probability_is_that_of_the_predicted_class_under_any_threshold():
    scene = scene_of("logistic", threshold=0.9)
    rows, passing = predictions(scene), scene.model.answer(scene.split.rows)[:, 1]
    assert rows["Probability"].tolist() == pytest.approx(np.where(passing >= 0.9, passing, 1 - passing))
    assert rows["Probability"].min() < 0.5
