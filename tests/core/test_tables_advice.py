"""Advice on a table, and its export."""

import csv
import io
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core import read_table
from core.problem import Problem
from core.tables.advice import Summary, advise, summarise
from core.tables.export import to_csv

WORDING = tomllib.loads((Path(__file__).parents[2] / "assets/locales/zh/tables.toml").read_text("utf-8"))
N = 60
RANDOM = np.random.default_rng(0)
SIZE, AMOUNT = RANDOM.normal(size=(2, N))
KIND = np.repeat(["setosa", "versicolor", "virginica"], N // 3)
COUNTER = np.arange(1, N + 1)
SERIALS = np.random.default_rng(1).integers(100_000, 999_999, N)
NAMES = [f"model number {index}" for index in range(N)]


def advice_on(columns, **choices):
    advice = advise(pd.DataFrame(columns), **{"has_header": "x1" not in columns, **choices})
    for remark in (*advice.remarks, *advice.left_out.values()):
        assert WORDING["remark"][remark.code].format(**remark.facts)
    return advice


def test_a_header_may_name_its_columns_x1_x2_x3():
    advice = advice_on({"x1": SERIALS, "x2": KIND, "x3": SIZE}, has_header=True)
    assert (advice.target, advice.guessed, advice.features) == ("x3", True, ("x1", "x2"))


def test_a_class_before_a_result_is_asked_about():
    assert advice_on({"class": KIND, "hours": SIZE, "passed": COUNTER % 2}).guessed
    assert not advice_on({"class": KIND, "passed": COUNTER % 2, "hours": SIZE}).guessed


def test_summary():
    table = pd.DataFrame({"a": [1, np.nan, 1], "b": ["x", "y", None]})
    assert summarise(table) == [Summary("a", "number", 1, 1), Summary("b", "text", 1, 2)]


@pytest.mark.parametrize(
    ("columns", "target", "task"),
    [
        ({"类别": COUNTER % 15, "a": SIZE}, "类别", "classification"),
        ({"a": SIZE, "Diagnosis": KIND, "b": AMOUNT}, "Diagnosis", "classification"),
        ({"y": AMOUNT, "a": KIND}, "y", "regression"),
        ({"x1": COUNTER % 3, "x2": SIZE, "x3": COUNTER**2}, "x1", "classification"),
        ({"x1": SERIALS, "x2": KIND, "x3": SIZE}, "x2", "classification"),
    ],
)
def test_a_target_that_the_table_marks(columns, target, task):
    advice = advice_on(columns)
    assert (advice.target, advice.task, advice.guessed) == (target, task, False)


@pytest.mark.parametrize(
    ("columns", "target", "task"),
    [
        ({"a": SIZE, "b": KIND}, "b", "classification"),
        ({"a": KIND, "b": SIZE}, "b", "regression"),
        ({"a": SIZE, "grade": COUNTER % 6}, "grade", "classification"),
        ({"a": SIZE, "age": COUNTER % 30}, "age", "regression"),
        ({"x": SIZE, "y": AMOUNT, "colour": KIND}, "colour", "classification"),
        ({"a": SIZE, "b": KIND, "comment": NAMES}, "b", "classification"),
        ({"a": SIZE, "b": KIND, "mark": ["ill"] * 20 + list(map(str, AMOUNT[20:]))}, "b", "classification"),
        ({"rooms": COUNTER % 4, "price": AMOUNT, "plot": SIZE}, "plot", "regression"),
        ({"x1": KIND, "x2": SIZE, "x3": COUNTER % 2}, "x3", "classification"),
    ],
)
def test_any_other_target_is_a_guess_until_it_is_chosen(columns, target, task):
    advice = advice_on(columns)
    assert (advice.target, advice.task, advice.guessed) == (target, task, True)
    assert not advice_on(columns, target=target).guessed


def test_declared_roles_outrank_names():
    roles = {"a": "target", "b": "aside"}
    advice = advice_on({"a": KIND, "b": SIZE, "label": COUNTER % 2}, roles=roles)
    assert (advice.target, advice.guessed, advice.features) == ("a", False, ("label",))


@pytest.mark.parametrize("rows", [101, 404])
def test_a_label_with_too_many_classes_names_the_limit(rows):
    codes = np.arange(rows) % 101
    with pytest.raises(Problem, match="label has 101 classes, over the limit of 100"):
        advice_on({"label": [f"c{code}" for code in codes], "a": codes % 3, "b": codes % 2})
    advice = advice_on({"label": codes * 2, "a": codes % 3})
    assert (advice.target, advice.task) == ("label", "regression")
    assert [remark.code for remark in advice.remarks] == ["too_many_for_classes"]


def test_a_column_that_restates_the_target_is_pointed_out():
    advice = advice_on({"survived": COUNTER % 2, "odd": COUNTER % 4 // 2, "alive": ["yes", "no"] * 30})
    assert [(remark.code, remark.facts["column"]) for remark in advice.remarks] == [("gives_away", "alive")]


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("PassengerId", RANDOM.permutation(N) * 977, "identifier"),
        ("序号", COUNTER % 25, "identifier"),
        ("code", [f"K{index}" for index in range(N)], "identifier"),
        *(
            (name, COUNTER * 977, "identifier")
            for name in ("学 号", "准考证号", "Matrikelnr.", "Student No.")
        ),
        ("day", ["01.03.2026", "02.03.2026"] * 30, "date"),
        ("version", ["1.2.3", "1.2.4"] * 30, None),
        ("x1", COUNTER, "counter"),
        ("x1", [*SERIALS[2:], *SERIALS[2:4]], "serial"),
        ("x1", SERIALS // 100 * 100, None),
        ("income", SERIALS, None),
        ("Surname", [f"Family{index % 25}" for index in range(N)], "identifier"),
        ("Name", KIND, None),
        ("when", ["20210301T000000", "20211231T120000"] * 30, "compact_date"),
        ("when", [20210301, np.nan, 20211231] * 20, "compact_date"),
        ("amount", [20210301, 20211331] * 30, None),
        ("remark", NAMES, "free_text"),
        ("day", pd.date_range("2024-01-01", periods=N).astype(str), "date"),
        ("site", ["here"] * N, "constant"),
        ("weight", ["heavy", *map(str, AMOUNT[1:])], "mostly_numbers"),
        ("shop_id", COUNTER % 3, None),
        ("humid", RANDOM.permutation(N), None),
        ("sorted", np.sort(AMOUNT), None),
    ],
)
def test_columns_to_leave_out(name, values, reason):
    advice = advice_on({name: values, "size": SIZE, "kind": KIND})
    assert {key: remark.code for key, remark in advice.left_out.items()} == (
        {name: f"left_out_{reason}"} if reason else {}
    )
    assert (name in advice.features) == (reason is None)


def test_a_small_register_predicts_its_marks_from_no_name_or_note():
    names, notes = ["张伟", "王芳", "张伟", "李娜", "刘洋"], ["转学", None, None, "补考", None]
    advice = advice_on({"姓名": names, "平时": SIZE[:5], "期末": AMOUNT[:5], "备注": notes})
    assert (advice.target, advice.features) == ("期末", ("平时",))


def test_a_counter_that_is_the_only_feature_is_a_measurement():
    assert advice_on({"x": COUNTER[:10], "y": SIZE[:10]}).features == ("x",)
    assert advice_on({"day": 20240100 + COUNTER[:10], "y": SIZE[:10]}).features == ("day",)
    only_id = advice_on({"id": COUNTER, "y": SIZE})
    assert only_id.features == () and only_id.remarks[0].code == "no_features"


def test_spellings_one_row_classes_and_rows_without_a_target():
    labels = [*KIND[:-4], "virginicab", "Setosa.", "other", None]
    advice = advice_on({"size": SIZE, "kind": labels})
    assert advice.merges == {"kind": {"virginicab": "virginica", "Setosa.": "setosa"}}
    assert pd.DataFrame({"kind": labels}).replace(advice.merges)["kind"].nunique() == 4
    codes = [remark.code for remark in advice.remarks]
    assert (codes.count("one_row_class"), codes.count("rows_without_target")) == (3, 1)


@pytest.mark.parametrize(
    "pair", [("A+", "A-"), ("class 1", "class 2"), ("<=50K", ">50K"), ("female", "male")]
)
def test_different_labels_are_not_merged(pair):
    assert advice_on({"size": SIZE, "kind": [pair[0]] * (N - 2) + [pair[1]] * 2}).merges == {}


@pytest.mark.parametrize(
    ("columns", "choices", "code"),
    [
        ({"a": SIZE}, {}, "one_column"),
        ({"a": SIZE, "b": 1}, {"target": "b"}, "target_constant"),
        ({"a": SIZE, "b": KIND}, {"task": "regression"}, "target_is_text"),
        (
            {"a": 1, "b": np.arange(101)},
            {"target": "b", "task": "classification"},
            "target_has_too_many_classes",
        ),
    ],
)
def test_targets_that_cannot_be_learned(columns, choices, code):
    with pytest.raises(Problem) as caught:
        advice_on(columns, **choices)
    assert caught.value.code == code
    assert WORDING["problem"][code].format(**caught.value.facts)


def test_export_keeps_chinese_and_negative_numbers():
    table = pd.DataFrame({"密度": [-0.5, np.nan, 2.0], "好瓜": ["是", "否, 不", None]})
    raw = to_csv(table)
    assert raw.startswith(b"\xef\xbb\xbf")
    pd.testing.assert_frame_equal(read_table(raw, "t.csv"), table)


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_export_runs_no_formula(dtype):
    texts = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "＝1", "\t=1", "a;=1", "-1", "a-b"]
    table = pd.DataFrame({"=name": pd.Series(texts, dtype=dtype), "v": [-np.inf, *range(-9, 0)]})
    header, *rows = csv.reader(io.StringIO(to_csv(table).decode("utf-8-sig")))
    assert header == ["'=name", "v"]
    expected = ["'=1+1", "'+A1", "'-A1", "'@SUM(A1)", "' =1", "'＝1", "'\t'=1", "a;'=1", "-1", "a-b"]
    assert [row[0] for row in rows] == expected
    assert [row[1] for row in rows[:2]] == ["'-inf", "-9.0"]
    assert table["=name"][0] == "=1+1"
