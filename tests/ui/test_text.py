import re
import string
import tomllib

import pytest

from tests.ui.scenes import picture_of, scene_of, words_in
from ui.engine.digits import FOUR_PLACES
from ui.engine.frames import frame
from ui.engine.stages import opening_views
from ui.engine.text import ASSETS, LANGUAGES, Text, _flatten, catalogue, fixed, number, percent


def wording(lang):
    """Names and Streamlit's words are English already. English has singular forms, and Chinese has terms."""
    return {
        key: text
        for key, text in catalogue(lang).items()
        if not key.startswith(("names.", "live.streamlit.", "term."))
        and not (key.endswith("_one") and key[:-4] in catalogue(lang))
    }


def test_both_languages_have_the_same_entries():
    assert wording("en").keys() == wording("zh").keys()


def test_a_translation_has_the_same_blanks():
    def blanks(text):
        return {name for _, name, _, _ in string.Formatter().parse(text) if name}

    for key, english in wording("en").items():
        if "$" not in english:  # LaTeX has braces of its own
            assert blanks(catalogue("zh")[key]) == blanks(english), key


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_no_entry_is_defined_twice(lang):
    files = (ASSETS / "locales" / lang).glob("*.toml")
    keys = [key for file in files for key, _ in _flatten(tomllib.loads(file.read_text("utf-8")))]
    assert [key for key in set(keys) if keys.count(key) > 1] == []


def test_numbers_read_well():
    values = (20180131, 0.123456, -2.5, -0.0, 1e-7, float("inf"), float("nan"))
    assert [number(value) for value in values] == ["20180131", "0.1235", "−2.5", "0", "1e-07", "∞", "—"]
    assert fixed(-0.00001) == "0.0000"


def test_a_share_short_of_all_or_none_gets_the_digits_that_say_so():
    shares = (0.99999, 1, 29 / 30, 2 / 5000, 4998 / 5000, 0, 1e-30)
    assert list(map(percent, shares)) == ["99.999%", "100.0%", "96.7%", "0.04%", "99.96%", "0.0%", "<0.0001%"]


def test_operands_get_more_digits_only_where_the_sum_needs_them():
    def written(a0, a1, x):
        show = FOUR_PLACES.enough(lambda r: r(a0) + r(a1) * x, a0 + a1 * x)
        return show(a0), show(a1)

    assert written(-4.077713, 1.504645, 2) == ("−4.07771", "1.50465")
    assert written(-4.077713, 1.504645, 1) == ("−4.0777", "1.5046")
    assert written(-762.69023, 0.3799204321, 2008) == ("−762.69023", "0.37992043")


def test_numbers_that_are_compared_read_as_they_compare():
    assert FOUR_PLACES.apart(0.49998, 0.5)(0.49998) == "0.49998"
    assert FOUR_PLACES.apart(0.5, 0.5)(0.5) == "0.5000"
    assert FOUR_PLACES.ranking([0.1, 0.250012, 0.250004])(0.250012) == "0.25001"


def test_chinese_keeps_to_the_textbooks_terms():
    for key, text in catalogue("zh").items():
        assert not re.search("查询点|查询行|固定为|结点|基尼指数|侧栏|”{(share|votes|count)}", text), key
        assert key.startswith("term.") or not re.search("弱分类器|弱学习器", text), key
        if key.startswith(("tree.", "forest.", "xgboost.", "script.note.", "worksheet.gain.")):
            assert "划分" not in text, key
        if key.startswith(("luck.", "verdict.", "compare.", "spread.", "param.split.")):
            assert "分裂" not in text, key


@pytest.mark.parametrize(
    ("data", "own", "other"),
    [
        ("moons", ("待分类点", "弱分类器"), "待预测点|弱学习器"),
        ("sine", ("待预测点", "弱学习器"), "待分类点|弱分类器"),
    ],
)
def test_a_term_follows_the_task(data, own, other):
    scene = scene_of("adaboost", data=data, lang="zh", rounds=3)
    text = " ".join(
        words_in(view(scene))
        for name, view in scene.page.views.items()
        if name in ("boundary", "learner", "votes")
    )
    text += scene.t("param.rounds.help") + scene.t("param.row.help")
    assert all(term in text for term in own)
    assert not re.search(f"{other}|<query>|<learner>", text)


def test_a_name_is_never_taken_for_a_term():
    assert "<query>" in Text("zh", "forest")("votes.winner", count=3, votes=2, name="<query>")


def test_a_class_name_does_not_run_into_its_votes():
    assert re.search(r"“\d”得 \d 票", words_in(picture_of("knn", "votes", data="digits", lang="zh")))


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("data", ["iris", "ten_signs", "ten_values"])
@pytest.mark.parametrize("page", ["logistic", "knn", "tree", "forest", "adaboost", "gbdt", "xgboost"])
def test_a_title_has_no_full_stop(page, data, lang):
    base = scene_of(page, data=data, lang=lang)
    for stage in set(base.param("view").options) - {"variance", "resample"}:  # those two fit many forests
        scene = base.but(view=stage)
        for name, picture in frame(scene, opening_views(scene))["views"].items():
            assert not re.search(r"。|\.( |$)", picture.get("title", "")), (stage, name)
