"""The logistic page's numbers, against scikit-learn and arithmetic done here."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model, metrics

from core import features
from core.data import builtin
from core.data.dataset import Dataset
from core.problem import Problem
from tests.ui import by_hand
from tests.ui.scenes import check_picture, picture_of, scene_of, words_in
from tests.ui.small_tables import table_scene
from ui.engine.memory import Memo
from ui.engine.stages import opening_views, stage_of


def words(view, /, **settings):
    return words_in(picture_of("logistic", view, **settings)).replace("\u00a0", " ")


def numbers_after(prefix, text):
    """The numbers on the line of working that starts with `prefix`."""
    line = re.search(rf'(?:"|\\n){re.escape(prefix)}(.*?)(?:"|\\n)', text)[1].replace("−", "-")
    return [float(found) for found in re.findall(r"-?\d+\.?\d*(?:e[-+]\d+)?", line)]


def marks_of(kind, view, /, **settings):
    return [mark for mark in picture_of("logistic", view, **settings)["marks"] if mark["kind"] == kind]


@pytest.fixture
def hours():
    split = scene_of("logistic").split
    return split.rows[:, 0], split.dataset.target


def test_it_opens_on_the_textbooks_estimate():
    scene = scene_of("logistic")
    assert scene["step"] == scene.param("step").high
    assert "sigmoid" in opening_views(scene)
    assert "z = −4.0777 + 1.5046 × hours" in words("equation")
    assert "Converged" in words("scores")
    assert "−8.0299" in words("likelihood")


@pytest.mark.parametrize("view", ["fit", "threshold"])
def test_two_features_show_the_boundary(view):
    assert "boundary" in opening_views(scene_of("logistic", data="moons", view=view))


def test_the_query_is_worked_out():
    text = words("equation", q=2)
    assert "−4.078 + 1.505 × 2 = −1.068" in text
    assert "= 0.256" in text
    assert "e^z = 0.344" in text


@pytest.mark.parametrize(("form", "height"), [("probability", 0.2557), ("odds", 0.3436), ("logit", -1.0684)])
def test_the_query_rides_the_curve_in_every_form(form, height):
    (handle,), curve = (
        marks_of("handle", "sigmoid", q=2, form=form),
        marks_of("line", "sigmoid", form=form)[-1],
    )
    assert handle["y"] == pytest.approx(height, abs=1e-4)
    assert np.interp(2, curve["x"], curve["y"]) == pytest.approx(height, abs=1e-3)


def test_with_several_classes_the_curve_gives_the_models_probability():
    scene = scene_of("logistic", data="iris", l2=1, **{"class": 1})
    spot = scene.page.views["sigmoid"](scene)["marks"][-2]
    assert spot["y"][0] == pytest.approx(scene.model.answer(scene.query_row[None])[0, 1])


def test_coefficients_by_hand_give_their_own_likelihood(hours):
    x, y = hours
    expected = -metrics.log_loss(y, 1 / (1 + np.exp(3 - x)), normalize=False)
    settings = {"a0": -3, "a1": 1, "step": 0}
    assert f"{-expected:.4f}" in words("likelihood", **settings)
    assert "not the estimate" in words("scores", **settings)
    assert numbers_after("ln L =", words("rows", **settings))[-1] == pytest.approx(expected, abs=1e-4)
    assert "−4.0777" in words("equation", a0=-3, a1=1)


@pytest.mark.parametrize("scale", [False, True])
def test_a_gradient_step_can_be_checked_by_hand(hours, scale):
    x, y = hours
    x = (x - x.mean()) / x.std() if scale else x
    text = words("equation", solver="gradient", step=3, scale=scale)
    a0 = numbers_after("a₀ =", text)[0]
    a1, rate, slope, rows, after = numbers_after("a₁ =", text)
    assert slope == pytest.approx((y - 1 / (1 + np.exp(-a0 - a1 * x))) @ x, abs=0.01)
    assert a1 + rate * slope / rows == pytest.approx(after, abs=1e-3)


@pytest.mark.parametrize(
    "settings", [{}, {"l2": 2}, {"l2": 2, "scale": True}, {"a0": -9, "a1": 0, "step": 1}]
)
def test_a_newton_step_can_be_checked_by_hand(settings):
    text = words("equation", **{"step": 2, **settings})
    share = re.search(r"([\d.e-]+) × H", text)
    move = np.linalg.solve(np.reshape(numbers_after("H =", text), (2, 2)), numbers_after("g =", text))
    shown = [numbers_after(name, text)[1] for name in ("a₀ =", "a₁ =")]
    assert move * (float(share[1]) if share else 1) == pytest.approx(shown, rel=0.02)
    assert bool(share) == ("a0" in settings)


@pytest.mark.parametrize("data", ["hours_pass", "moons", "wine", "play_tennis"])
def test_the_default_rate_climbs_at_every_step(data):
    path = scene_of("logistic", data=data, solver="gradient").model.path_
    assert (np.diff(path.penalised) > -1e-12).all()
    assert path.penalised[-1] > path.penalised[0]


def test_an_unfinished_climb_is_not_called_the_estimate():
    assert "Not converged at step 200" in words("scores", solver="gradient")
    assert "The estimate" not in words("equation", solver="gradient")
    assert "overshoot" in words("scores", solver="gradient", ascent_rate=10)
    assert "not a converged estimate" in words("scores", solver="gradient", view="threshold")


def test_separable_data_says_so_and_still_draws():
    setosa = {"data": "iris", "features": (2, 3)}
    assert "no finite estimate" in words("scores", **setosa)
    check_picture(picture_of("logistic", "boundary", **setosa))
    assert "Converged" in words("scores", **setosa, l2=1)


@pytest.mark.parametrize("threshold", [0, 0.2, 0.5, 0.85, 1])
def test_the_threshold_moves_everything_together(threshold):
    settings = {"data": "moons", "view": "threshold", "threshold": threshold}
    split = scene_of("logistic", **settings).split
    truth = split.dataset.target[split.test]
    reference = linear_model.LogisticRegression(C=np.inf, tol=1e-10)
    p = reference.fit(split.rows[split.train], split.dataset.target[split.train]).predict_proba(
        split.rows[split.test]
    )[:, 1]
    (tn, fp), (fn, tp) = metrics.confusion_matrix(truth, p >= threshold)
    matrix = picture_of("logistic", "confusion", **settings)["blocks"][0]["rows"]
    assert [int(cell["text"]) for row in matrix for cell in row[1:]] == [tn, fp, fn, tp]
    (point,) = marks_of("points", "roc", **settings)
    assert (point["x"][0], point["y"][0]) == (fp / (fp + tn), tp / (tp + fn))
    assert f"AUC = {metrics.roc_auc_score(truth, p):.3f}" in words("roc", **settings)
    assert f"{tn + tp}/{len(truth)}" in words("scores", **settings)


def test_a_threshold_needs_no_new_fit():
    usual, strict = scene_of("logistic").full_fit, scene_of("logistic", threshold=0.9).full_fit
    assert strict.path_ is usual.path_
    assert (usual.threshold, strict.threshold) == (0.5, 0.9)


def test_a_probability_equal_to_the_threshold_is_class_one():
    assert "finds 10 of the 10" in words("scores", view="threshold", step=0)


@pytest.mark.parametrize(("outlier", "label", "copies"), [(15, 1, 3), (12, 0, 1), (3, 1, 0)])
def test_the_outlier_refits_both_and_the_scores_follow_the_picture(hours, outlier, label, copies):
    settings = {"view": "why", "outlier": outlier, "outlier_y": label, "copies": copies}
    x, y = np.append(hours[0], [outlier] * copies), np.append(hours[1], [label] * copies)
    slope, intercept = np.polyfit(x, y, 1)
    curve = linear_model.LogisticRegression(C=np.inf, tol=1e-10).fit(x[:, None], y)
    crossings = (0.5 - intercept) / slope, -curve.intercept_[0] / curve.coef_[0, 0]
    figures = picture_of("logistic", "scores", **settings)["figures"]
    for view, crossing, (_, _, tally) in zip(("line", "curve_fit"), crossings, figures, strict=True):
        wrong = (x >= crossing) != y
        assert marks_of("points", view, **settings)[-1]["x"][0] == pytest.approx(crossing, rel=1e-4)
        assert len(marks_of("crosses", view, **settings)[0]["x"]) == wrong[:20].sum()
        assert tally == f"{(~wrong).sum()}/{len(x)}"


def test_by_default_the_outlier_costs_the_line_and_not_the_sigmoid():
    line, curve = (
        int(tally.split("/")[0]) for *_, tally in picture_of("logistic", "scores", view="why")["figures"]
    )
    assert line < curve


@pytest.mark.parametrize(
    "settings",
    [
        {"data": "play_tennis"},
        {"data": "penguins", "degree": 2, "scale": True},
        {"data": "moons", "solver": "gradient", "ascent_rate": 50, "l2": 100},
        {"data": "ten_signs", "step": 0, "lang": "zh"},
    ],
    ids=str,
)
def test_the_tabs_draw(settings):
    for view in ("terms", "rows"):
        check_picture(picture_of("logistic", view, **settings))


def test_regression_data_gets_a_plain_message():
    with pytest.raises(Problem, match="predicts classes"):
        picture_of("logistic", "sigmoid", data="boston")


def test_among_several_classes_the_working_names_its_class_and_reaches_the_plotted_logit():
    settings = {"data": "wine", "features": (0,), "form": "logit"}
    text = words("equation", **settings)
    assert "predicted “class_2”" in text
    p, logit = numbers_after("P(class_0) =", text)[-1], numbers_after("logit =", text)[-1]
    assert logit == pytest.approx(np.log(p / (1 - p)), abs=5e-3)
    assert float(marks_of("label", "sigmoid", **settings)[0]["text"].replace("−", "-")) == pytest.approx(
        logit, abs=5e-3
    )
    assert "“class_0” against the rest" in words("roc", **settings)


def test_a_category_is_bracketed_in_the_equation():
    assert "× [outlook=sunny] " in words("equation", data="play_tennis")


def test_categories_without_a_coefficient_are_counted_beside_the_scores(monkeypatch):
    assert "rarest" not in words("scores", data="play_tennis_id")
    monkeypatch.setattr("ui.engine.scene.results", Memo(10**8, 10**8))
    monkeypatch.setattr(features, "MAX_FEATURES", 15)  # of the table's 24
    assert "the 9 rarest categories" in words("scores", data="play_tennis_id")


def test_the_tabs_under_the_line_and_its_rival_describe_no_other_model():
    stage = stage_of(scene_of("logistic", view="why", tab="working"))
    assert (stage.only_tab, stage.more) == ("formulas", ["class"])


def test_a_crossing_that_does_not_move_is_said_to_stay():
    assert "goes from 2.79 to 3.31, and the sigmoid's stays at 2.71." in words("scores", view="why")


def test_the_threshold_says_which_rows_it_counts():
    assert "8 of the 10 “pass” training rows" in words("scores", view="threshold")
    assert "“class 1” test rows" in words("scores", view="threshold", data="moons")


@pytest.mark.parametrize("view", ["why", "threshold"])
def test_a_boundary_between_two_dates_keeps_its_digits(monkeypatch, view):
    table = pd.DataFrame({"day": [20180130] * 3 + [20180131] * 3, "y": list("aababb")})
    monkeypatch.setattr(builtin, "load", lambda _: Dataset.of_table(table, "y", classify=True))
    monkeypatch.setattr("ui.engine.scene.results", Memo(10**8, 10**8))
    assert "20180130.5" in words("scores", view=view)


@pytest.mark.parametrize("scale", [False, True])
def test_a_row_exactly_on_a_boundary_set_by_hand_is_class_one(scale):
    settings = {"a0": -3.6, "a1": 1.2, "step": 0, "scale": scale}
    assert "15/20" in words("scores", **settings)
    assert re.search(r"predicted “pass”.*× 3 = 0\.00\\n.*= 0\.500", words("equation", q=3, **settings))
    assert re.search(r"predicted “fail”.*= 0\.499997", words("equation", q=2.99999, **settings))


@pytest.mark.parametrize("order", [1, -1])
def test_without_a_penalty_a_category_is_measured_against_its_first_level(order):
    columns = {"student": (["No"] * 4 + ["Yes"] * 3)[::order], "y": list("aaababb")[::order]}
    with table_scene("logistic", columns) as scene:
        text = by_hand.words(scene, "equation")
        assert "z = −1.0986 + 1.7918 × [student=Yes]\nCategories are measured against [student=No]." in text
        assert "× [student=No]" in by_hand.words(scene.but(l2=1), "equation")
        unseen = scene.but(q=(-1.0,))
        assert by_hand.check_sums(unseen.page.views["equation"](unseen)) == 3
        assert "[student=unseen]" in by_hand.words(unseen, "terms")


def test_nearly_collinear_columns_are_named():
    chance = np.random.default_rng(0)
    metres, age, noise = chance.normal(size=(3, 40))
    columns = {"metres": metres, "age": age, "feet": 3.28 * metres + 1e-7 * noise}
    with table_scene("logistic", {**columns, "y": chance.choice(["a", "b"], 40)}) as scene:
        assert np.abs(scene.model.coef_).max() > 1e5
        assert "Nearly collinear: metres, feet." in by_hand.words(scene, "equation")
        assert "collinear" not in by_hand.words(scene.but(l2=1), "equation")
        assert "collinear" not in by_hand.words(scene.but(features=(0, 1)), "equation")


@pytest.mark.parametrize("solver", ["newton", "gradient"])
@pytest.mark.parametrize("step", [0, 1, 3])
def test_the_code_views_numbers_are_those_of_a_climb_done_here(solver, step):
    scene = scene_of("logistic", solver=solver, step=step)
    train, picture = scene.split.train, scene.page.views["code"](scene)
    x, y = np.c_[np.ones(len(train)), scene.split.rows[train]], scene.split.dataset.target[train]
    a = np.zeros(2)
    for _ in range(max(step, 1)):
        z = x @ a
        p = 1 / (1 + np.exp(-z))
        g, H = (y - p) @ x, x.T * p * (1 - p) @ x
        move = np.linalg.solve(H, g) if solver == "newton" else scene["ascent_rate"] * g / len(y)
        a = a + move
    expected = {"z =": z[:3], "p, ": p[:3], "L =": [np.log(np.where(y, p, 1 - p)).sum()], "g = here": g}
    if step and solver == "newton":
        expected |= {"H.move_to": H.ravel(), "step =": move}
    for start, values in expected.items():
        printed = by_hand.numbers_in(by_hand.numbers_beside(picture, start))
        assert printed == pytest.approx(values, rel=1e-3, abs=1e-4), start
    if step:
        sums = by_hand.numbers_beside(picture, "there =" if solver == "newton" else "a = a +").split("; ")
        assert [by_hand.numbers_in(line)[-1] for line in sums] == pytest.approx(a, abs=1e-4)
        assert by_hand.check_sums(sums) == 2


def test_the_code_view_of_several_classes_is_of_the_chosen_one():
    scene = scene_of("logistic", data="iris", l2=1, **{"class": "2"})
    train, picture = scene.split.train, scene.page.views["code"](scene)
    theirs = linear_model.LogisticRegression(solver="newton-cg", tol=1e-10)
    theirs.fit(scene.split.rows[train], scene.split.dataset.target[train])
    printed = by_hand.numbers_in(by_hand.numbers_beside(picture, "there ="))
    assert printed == pytest.approx([theirs.intercept_[2], *theirs.coef_[2, :2]], abs=1e-3)
