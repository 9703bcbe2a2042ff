"""The lesson files: that they are sound, that they keep their secrets, and that what they claim is true."""

import re
import string
from collections import defaultdict
from functools import partial
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import ndimage
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import scale

from app import SITE
from pages.forest import resampling
from pages.knn import spread
from tests.ui.scenes import check_picture, scene_of, words_in
from ui.engine.figures import cards
from ui.engine.scene import Scene
from ui.engine.stages import opening_views, stage_of
from ui.engine.text import LANGUAGES
from ui.features.lessons import bar, course, navigation
from ui.features.lessons.measures import MEASURES
from ui.features.lessons.picks import staying
from ui.views.plane import PlaneView

LESSONS = course.lessons()
each_step = pytest.mark.parametrize("step", course.steps(), ids=lambda step: "-".join(step.address.values()))


def on_page(station, **changes):
    return scene_of(station.page, **{**station.address, **station.query, **changes})


def at(lesson, slide, **changes):
    return on_page(LESSONS[lesson].steps[slide - 1], **changes)


def picture(scene, view):
    return scene.page.views[view](scene)


def facts_of(lesson):
    return SimpleNamespace(**{name: bar.value_of(SITE, fact) for name, fact in LESSONS[lesson].facts.items()})


def blanks(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name}


@each_step
def test_a_step_draws_and_speaks_both_languages(step):
    for lang in LANGUAGES:
        said = picture(on_page(step, lang=lang), "lesson")
        assert (said["state"], bool(said["ask"])) == ("", bool(step.ask))
        assert said["say"]
    scene = on_page(step)
    views = opening_views(scene)
    assert {name.partition(":")[0] for name in step.show or ()} <= set(views)
    assert all(scene.param(name).applies for name in step.controls or ())
    assert set(step.free) <= set(scene.page.params)
    for view in views:
        check_picture(picture(scene, view))


@pytest.mark.parametrize("name", LESSONS)
def test_results_are_facts_and_every_question_gets_its_answer(name):
    lesson, used = LESSONS[name], set()
    for words in (words for step in lesson.steps for words in (step.say, step.ask) if words):
        assert blanks(words["en"]) == blanks(words["zh"])
        used |= blanks(words["en"])
        assert not re.search(r"\d%|\d\.\d", re.sub(r"\b0\.5\b|C4\.5", "", words["en"] + words["zh"]))
    assert used == set(lesson.facts)
    for fact in lesson.facts.values():
        scene_of(fact.page, **fact.query)  # no setting is refused
    assert any(step.ask for step in lesson.steps)
    assert all(step.show is not None for step in lesson.steps if step.ask)
    assert not lesson.steps[-1].ask


def test_every_measure_is_used():
    used = {fact.measure for lesson in LESSONS.values() for fact in lesson.facts.values()}
    used |= {goal.measure for challenge in course.challenges().values() for goal in challenge.goals}
    assert used == {*MEASURES, *(name for page in SITE.algorithms.values() for name in page.measures)}


@each_step
def test_a_step_is_a_slide(step):
    scene = on_page(step)
    stage = stage_of(scene)
    assert [len(views) for _, views in stage.columns] in ([1], [1, 1])
    assert len(stage.controls) <= (0 if step.ask else 1)  # a control would answer the question
    assert set(stage.controls) <= set(step.free)
    assert len(re.findall(r"[.?]”?(?: |$)", step.say["en"])) <= 2
    measures = {step.facts[name].measure for name in blanks(step.say["en"])}
    assert not stage.has_scores or measures & {"train", "test", "test_right"}
    spoken_of = re.search("green point|new point", step.say["en"] + step.ask.get("en", ""))
    assert not stage.has_query or spoken_of or step.set["data"] in ("vote", "three_distances")
    assert not any(words["zh"].endswith("。") for words in (step.title, step.source))


@each_step
def test_a_step_cites_only_what_the_textbook_has(step):
    sections = {"6.4", "6.4.1", "6.4.2", "6.4.3", "6.5", "6.6", "6.6.1", "6.6.2"}
    figures = {f"6-{number}" for number in (19, 20, 21, 24, 25, 26, 27)}
    english, chinese = (re.findall(r"6[-.\d]*\d", step.source[lang]) for lang in ("en", "zh"))
    assert english == chinese
    assert set(english) <= sections | figures
    assert english or step.source["en"] == "Beyond the textbook"


def test_chinese_uses_the_textbook_s_terms():
    files = [*course.FOLDER.glob("*.toml"), course.FOLDER.parent / "locales" / "zh" / "lessons.toml"]
    for file in files:
        assert not re.findall("查询点|基学习器|基分类器|按 ?[^，。]{1,6}划分", file.read_text("utf-8")), (
            file.name
        )


def on_screen(step):
    scene = on_page(step)
    return " ".join(words_in(picture(scene, view)) for view in ("lesson", *opening_views(scene)))


def texts_of(step):
    return " ".join(re.findall(r'"((?:[^"\\]|\\.)*)"', on_screen(step)))


# Words that would answer one of the lesson's questions, and the slide that may first say them.
GIVEAWAYS = {
    "sigmoid": {"poor|mend|不适合|补救": 2},
    "likelihood": {"overconfiden|confident mistake": 3},
    "vote": {"flip": 3},
    "distances": {"disagree|各执一词|diamond\\.": 3},
    "weights": {"outvote": 2, "passes through": 4},
    "one-neighbour": {"overfit|perfect|过拟合|满分": 2, "underfit|欠拟合": 4},
    "boston": {"luck|运气": 5},
    "iris": {"deeper branches": 5},
    "deep-tree": {"overfit|noise|过拟合|噪声": 2},
    "id-column": {"fool|loves|骗|偏爱": 2, "too few rows": 4},
    "forest": {r"63\.\d%|36\.\d%|1/e": 5, "cancel|noise|抵消": 6, "less alike": 7},
    "boosting": {"same few cuts": 2, "close in": 4},
}


@pytest.mark.parametrize("name", LESSONS)
def test_no_answer_shows_before_its_question(name):
    lesson = LESSONS[name]
    seen = " ".join(text for words in (lesson.title, lesson.summary) for text in words.values())
    known, seen_of = set(), defaultdict(str)  # by data, since another table's numbers answer nothing
    for slide, step in enumerate(lesson.steps, 1):
        for pattern, first in GIVEAWAYS.get(name, {}).items():
            assert slide > first or not re.search(pattern, seen, re.IGNORECASE), (slide, pattern)
        for fact in blanks(step.say["en"]) - known if slide > 1 and lesson.steps[slide - 2].ask else ():
            result = bar.filled(SITE, f"{{{fact}}}", lesson.facts, "en")
            said_before = {bar.filled(SITE, f"{{{other}}}", lesson.facts, "en") for other in known}
            if re.search(r"\d\.\d", result) and result not in said_before:
                assert not re.search(rf"(?<![\d.]){re.escape(result)}", seen_of[step.set["data"]]), fact
        known |= blanks(step.say["en"])
        seen += texts_of(step)
        seen_of[step.set["data"]] += texts_of(step)


def picks_in(part):
    """Every change of settings that a click on a picture can make, wherever it is kept."""
    if isinstance(part, list | tuple):
        return [pick for item in part for pick in picks_in(item)]
    if not isinstance(part, dict):
        return []
    many = part.get("picks", [])
    own = [part.get("pick"), *(many.values() if isinstance(many, dict) else many)]
    own += [pick for _, pick in part.get("tags", ())]
    return [*filter(None, own), *picks_in(list(part.values()))]


def check_no_click_hides_the_picture(scene):
    views = opening_views(scene)
    for pick in picks_in([picture(scene, view) for view in views]):
        assert "view" not in pick
        assert opening_views(scene.but(**pick)) == views


@each_step
def test_no_click_hides_a_step_s_picture_or_strays_from_its_words(step):
    scene = on_page(step)
    check_no_click_hides_the_picture(scene)
    for pick in picks_in([picture(scene, view) for view in opening_views(scene)]):
        assert not picture(scene.but(**pick), "lesson")["state"], pick


def as_own_lesson(monkeypatch, page, settings, keys=""):
    """A teacher's file with only the keys that are needed, in the place of the first lesson."""
    lesson = course.read_lesson(
        "sigmoid",
        f'''title.en = "Mine"\nsummary.en = ""\npage = "{page}"\nset = {{ {settings} }}
        [facts]\n[[step]]\nsay.en = "Look."\n{keys}''',
    )
    monkeypatch.setitem(LESSONS, "sigmoid", lesson)
    return on_page(lesson.steps[0])


@pytest.mark.parametrize("page", ["logistic", "knn", "tree", "forest", "adaboost", "gbdt", "xgboost"])
def test_no_click_hides_the_picture_in_a_teacher_s_own_lesson(page, monkeypatch):
    for stage in scene_of(page, data="moons").param("view").options:
        check_no_click_hides_the_picture(
            as_own_lesson(monkeypatch, page, f'data = "moons", view = "{stage}"')
        )


def test_a_click_that_leads_away_is_taken_out_of_any_picture():
    away, here = {"view": "node"}, {"node": "1"}
    rows = cards.table(["a"], [[cards.cell("x", pick=away)], ["y"]], picks=[{"data": "iris"}, here])
    pictures = [
        cards.card("", rows, cards.action("Go", away), cards.action("Stay", here)),
        cards.gallery("", [cards.tile("", (0, 1, 0, 1), [], pick=pick) for pick in (away, here)]),
        cards.scoreboard([], [], [("Go", away), ("Stay", here)]),
        {"kind": "graph", "picks": {"n0": away, "n1": here}},
    ]
    assert picks_in(list(map(staying, pictures))) == [here] * 5
    assert away in picks_in(pictures)


def test_a_file_without_the_keys_for_slides_keeps_its_stage_s_controls_and_scores(monkeypatch):
    stage = stage_of(as_own_lesson(monkeypatch, "knn", 'data = "moons"', 'views = ["regions", "curve"]'))
    assert (list(stage.controls), stage.has_scores) == (["k", "p", "weights"], True)
    assert stage.columns == [(1, ["regions"]), (1, ["curve"])]


def test_a_link_keeps_its_settings_unless_they_would_hide_the_step(monkeypatch):
    started = []
    state = SimpleNamespace(scene=partial(Scene, SITE), mirror=SimpleNamespace(forget=lambda _: None))
    monkeypatch.setattr(navigation.session, "current", lambda: state)
    monkeypatch.setattr(navigation, "start", lambda station, **_: started.append(station))
    for step in course.steps():
        assert not navigation.takes_link(SITE.pages[step.page], {**step.address, **step.query})
    vote, forest = LESSONS["vote"].steps[1], LESSONS["forest"].steps[1]
    assert not navigation.takes_link(SITE.pages["knn"], {**vote.address, **vote.query, "k": "4"})
    assert navigation.takes_link(SITE.pages["lessons"], vote.address)
    assert navigation.takes_link(SITE.pages["forest"], {**forest.address, "data": "moons", "view": "member"})
    boston = LESSONS["boston"].steps[1]
    assert navigation.takes_link(SITE.pages["knn"], {**boston.address, **boston.query, "x": "0"})
    assert started == [vote, forest, boston]


@pytest.mark.parametrize("data", ["play_tennis_id", "sine", "iris", "boston", "hours_pass"])
def test_the_views_made_for_slides_take_any_data(data):
    views = {
        "knn": ("data_table", "named_points", "one_scale", "ballot"),
        "adaboost": ("reweighted",),
        "tree": ("contest",),
        "logistic": ("row_terms",),
    }
    for page, names in views.items():
        for lang, view in product(LANGUAGES, names):
            scene = scene_of(page, data=data, lang=lang)
            if scene.classifies or page != "logistic":
                check_picture(picture(scene, view), with_plotly=True)


def test_a_question_veils_the_scores_the_curve_and_the_model():
    asked = at("one-neighbour", 1)
    assert opening_views(asked) == ["regions"]
    assert {picture(asked, view)["kind"] for view in ("scores", "curve", "votes")} == {"message"}
    data = picture(asked, "regions")
    assert {mark["kind"] for mark in data["marks"]} == {"points"}
    assert [key["name"] for key in data["legend"]] == ["class 0", "class 1", "test"]
    # The next step gives its own scores, but not the best k, which it goes on to ask about.
    board = picture(at("one-neighbour", 2), "scores")
    assert (board["figures"][0][1], board["sentences"]) == ("100.0%", [])
    assert picture(asked.but(lesson=None), "curve")["kind"] == "plot"


@pytest.mark.parametrize(
    "change", [{"k": 7}, {"q": "2,2"}, {"data": "moons"}, {"data": "own"}, {"flip": 0.3}]
)
def test_words_are_put_in_the_past_once_their_settings_are_gone(change):
    own, moved = picture(at("vote", 3), "lesson"), picture(at("vote", 3).but(**change), "lesson")
    assert (own["before"], moved["state"], moved["say"]) == ("", "strayed", own["say"])
    assert moved["before"]


def test_invited_and_harmless_changes_leave_the_words_alone():
    assert not picture(at("vote", 4, k=7, q="2,2", tab="formulas", projector=1, p=2), "lesson")["before"]


def test_a_step_that_does_not_exist_is_no_lesson():
    for address in ({"lesson": "none"}, {"lesson": "vote", "slide": "99"}, {"lesson": "iris"}):
        assert course.station_of(scene_of("knn").but(**address)) is None


# What each lesson claims in words


def test_the_outliers_move_the_line_and_not_the_sigmoid():
    f = facts_of("sigmoid")
    assert f.hours > f.line_after > f.line + 0.4
    assert f.height > 1
    assert f"{f.curve:.2f}" == f"{f.curve_after:.2f}"


def test_the_line_has_the_stage_to_itself_before_the_sigmoid_comes():
    assert opening_views(at("sigmoid", 1)) == ["line"]


def test_overconfidence_lowers_the_likelihood_and_newton_needs_a_handful_of_steps():
    f = facts_of("likelihood")
    assert f.flat == pytest.approx(f.students * np.log(0.5))
    assert f.flat < f.steep < f.gentle < f.top
    assert f.first < f.top
    assert at("likelihood", 5)["step"] == f.steps < 8
    gentle, steep = at("likelihood", 2), at("likelihood", 3)
    assert (steep["a0"], steep["a1"]) == pytest.approx((3 * gentle["a0"], 3 * gentle["a1"]))
    assert (gentle.model.predict(gentle.source.features) == steep.model.predict(steep.source.features)).all()


def test_the_bars_add_up_to_the_log_likelihood_and_the_longest_are_mistakes():
    scene = at("likelihood", 3)
    bars = np.array([mark["y"][1] for mark in picture(scene, "row_terms")["marks"]])
    assert bars.sum() == pytest.approx(facts_of("likelihood").steep)
    assert (bars < np.log(0.5)).sum() == scene.scores[0].error[scene.position]


def test_the_vote_flips_from_red_triangles_to_blue_squares():
    f, scene = facts_of("vote"), at("vote", 3)
    assert (f.red3, f.blue3, f.red5, f.blue5) == (2, 1, 2, 3)
    assert [scene.class_name(label) for label in (f.answer3, f.answer5)] == ["red", "blue"]
    keys = picture(scene, "boundary")["legend"][:2]
    assert [(key["name"], key["shape"]) for key in keys] == [
        ("blue", "square"),
        ("red", "triangle-up"),
    ]
    assert not any(at("vote", slide).model.neighbours(scene.query_row).tied_out for slide in (2, 3))


def test_each_distance_has_its_own_nearest_point():
    f, scene = facts_of("distances"), at("distances", 1)
    assert len({f.euclid, f.manhattan, f.chebyshev}) == 3
    for row in (0, 2, 4):
        x, y = (f"{value:.0f}".replace("-", "−") for value in scene.split.rows[row])
        name = scene.class_name(scene.split.dataset.target[row])
        assert f"{name} at ({x}, {y})" in picture(scene, "lesson")["say"]


def test_weights_overturn_the_vote_and_fit_every_training_row():
    f, scene = facts_of("weights"), at("weights", 1)
    assert [scene.class_name(label) for label in (f.equal, f.weighted)] == ["blue", "red"]
    nearest = scene.model.neighbours(scene.query_row).rows[: f.red]
    assert (scene.split.dataset.target[nearest] == f.weighted).all()
    assert f.test < f.train == pytest.approx(1)


def test_the_ballot_s_distances_give_the_winner_s_share():
    rows = picture(at("weights", 1), "ballot")["blocks"][0]["rows"]
    votes = [(vote["text"], 1 / float(distance)) for vote, distance, _ in rows]
    share = sum(weight for name, weight in votes if name == "red") / sum(weight for _, weight in votes)
    assert share == pytest.approx(facts_of("weights").share, abs=0.002)


def test_the_drawn_curve_passes_through_every_training_point():
    scene = at("weights", 4)
    line = next(mark for mark in picture(scene, "boundary")["marks"] if mark["kind"] == "line")
    rows = scene.split.train
    heights = np.interp(scene.split.rows[rows, 0], line["x"], line["y"])
    assert heights == pytest.approx(scene.split.dataset.target[rows])


def test_play_starts_at_the_beginning_or_the_words_say_to_go_back():
    for step in (step for step in course.steps() if "▶" in step.say["en"]):
        scene = on_page(step)
        assert scene.position in (0, len(scene.positions) - 1) or re.search("back to [01]", step.say["en"])


def test_one_neighbour_overfits_and_all_of_them_underfit():
    f, everyone = facts_of("one-neighbour"), at("one-neighbour", 4)
    assert f.train1 == 1 > f.train9
    assert f.test_all < f.test1 < f.test9 - 0.1
    assert everyone["k"] == f.train_rows
    drawn = [picture(everyone, view) for view in ("regions", "curve")]
    assert "segments" not in {mark["kind"] for plot in drawn for mark in plot["marks"]}
    larger, smaller = sorted(np.bincount(everyone.split.dataset.target[everyone.split.train]))[::-1]
    assert larger > smaller
    assert len(set(everyone.model.predict(everyone.source.features))) == 1


def test_stray_points_have_islands_with_one_neighbour_and_none_with_nine():
    def settled_regions(scene):
        """The regions of the picture, as it is zoomed, that hold a training point of their own class."""
        plane = PlaneView(scene)
        winners, (left, right, bottom, top) = plane.answers(scene.model).argmax(axis=-1), plane.box
        shares = (plane.spots[scene.split.train] - (left, bottom)) / (right - left, top - bottom)
        inside = ((shares >= 0) & (shares < 1)).all(axis=1)
        across, up = (shares[inside] * len(winners)).astype(int).T
        classes = plane.target[scene.split.train][inside]
        regions = [ndimage.label(winners == label)[0][up, across][classes == label] for label in (0, 1)]
        return sum(len(set(numbers) - {0}) for numbers in regions)

    assert settled_regions(at("one-neighbour", 2)) > 6
    assert settled_regions(at("one-neighbour", 3)) == 2


def test_boston_gives_the_chapter_s_figures_and_shows_their_luck():
    f = facts_of("boston")
    assert (f.rows, f.features, round(f.test2, 2), f.best) == (506, 13, 0.24, 2)
    assert f.test2 < f.test5 < f.train5 - 0.3 < f.train2 - 0.3
    assert f.tax > 100 * f.rooms
    assert f.scaled > f.test5 + 0.3
    assert round(f.scaled_first, 2) == round(f.scaled, 2)
    assert f.median == pytest.approx(0.48, abs=0.01)
    assert 1 < f.as_low < f.splits / 20
    assert f.helped == f.splits == 200
    assert f.wins < f.splits / 2
    assert f.wins == spread.times_best(at("boston", 7)).max()


def test_boston_shows_tax_against_rooms_on_one_scale():
    f = facts_of("boston")
    for slide, deviations in ((2, (f.tax, f.rooms)), (3, (1, 1))):
        plot = picture(at("boston", slide), "one_scale")
        x, y = (plot["figure"]["layout"][name] for name in ("xaxis", "yaxis"))
        assert (x["title"]["text"], y["title"]["text"], y["scaleanchor"]) == ("TAX", "RM", "x")
        assert [plot["marks"][0][side].std() for side in "xy"] == pytest.approx(deviations)


def test_boston_s_spread_and_its_leaky_score_agree_with_scikit_learn():
    scene = at("boston", 1)
    X, y = scene.source.features.to_numpy(float), scene.source.target

    def score(X, seed):
        X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=seed)
        return KNeighborsRegressor(2).fit(X_train, y_train).score(X_test, y_test)

    assert spread.at_present(scene)[::40] == pytest.approx([score(X, seed) for seed in range(0, 200, 40)])
    assert facts_of("boston").scaled_first == pytest.approx(score(scale(X), 352))
    assert "median 0.48" in words_in(picture(at("boston", 5), "split_scores"))
    for view in spread.VIEWS:
        check_picture(picture(at("boston", 6, k=500, scale=False, lang="zh"), view), with_plotly=True)


def test_iris_gives_the_chapter_s_figures_and_a_small_tree_does_as_well():
    f, stump = facts_of("iris"), at("iris", 2)
    assert (f.train_rows, f.test_rows, f.train, f.right, f.small_right) == (120, 30, 1, 29, 29)
    assert f.small_leaves < f.leaves
    assert stump.model.working(0).tied_features == [2, 3]  # the two petal measurements
    assert ((stump.model.predict(stump.source.features) == 0) == (stump.source.target == 0)).all()
    others = (at("iris", 4, split=seed) for seed in range(20))
    assert {scene.scores[1].error[-1] for scene in others} >= {0, 2, 3}


def test_a_deep_tree_overfits_and_large_leaves_help():
    f = facts_of("deep-tree")
    assert f.train2 < f.train == 1
    assert f.test < min(f.test2, f.leafy_test) - 0.03
    assert f.leafy_leaves < f.leaves
    assert (np.diff(at("deep-tree", 4).scores[0].score) >= 0).all()


def test_the_id_column_fools_id3_and_the_ratio_but_not_c45():
    f, id3 = facts_of("id-column"), at("id-column", 2)
    assert (id3.feature_name(id3.model.tree_.feature[0]), id3.model.get_depth()) == ("day", 1)
    assert (f.leaves, f.train) == (f.days, 1)
    assert f.day_gain == pytest.approx(id3.model.working(0).impurity)
    assert len(set(at("id-column", 3).scores[1].predictions[-1])) == 1
    assert f.day_ratio > f.outlook_ratio
    assert id3.feature_name(f.c45_root) == at("id-column", 1).feature_name(f.plain_root) == "outlook"
    assert at("id-column", 4, cases=1, prune=False).model.tree_.feature[0] == 0  # without the second rule


def test_the_tennis_table_has_every_day_and_answers_for_those_held_back():
    f = facts_of("id-column")
    plain, held = (picture(at("id-column", slide), "data_table")["blocks"][0]["rows"] for slide in (1, 3))
    assert len(plain) == len(held) == f.days == 14
    assert plain[0][:4] == ["sunny", "hot", "high", "false"]
    tested = [row for row in held if row[-1]]
    assert (len(tested), sum(row[-1] == row[-2] for row in tested)) == (f.test_rows, f.test_right)
    assert all(re.fullmatch(r"D\d\d", row[0]["text"]) for row in tested)


def test_the_forest_opens_with_cards_that_repeat_and_trees_that_differ():
    assert [opening_views(at("forest", slide)) for slide in (1, 2, 3)] == [
        ["cards_drawn"],
        ["cards_trees"],
        ["cards"],
    ]
    scene = at("forest", 3)
    draws = np.array([scene.model.bootstrap_counts(index) for index in range(scene["trees"])])
    assert (draws.sum(axis=1) == facts_of("forest").cards).all()
    assert (draws.min(axis=1) == 0).all()
    assert len({tuple(votes) for votes in scene.model.votes(scene.split.rows)}) == scene["trees"]
    assert len(set(scene.model.votes(scene.query_row[None])[:, 0])) > 1  # so there is a vote to win


def test_a_third_is_left_out_and_the_vote_is_better_and_steadier():
    f = facts_of("forest")
    assert (f.share, f.expected) == pytest.approx((1 / np.e, 1 / np.e), abs=0.03)
    assert f.one + 0.03 < min(f.bagged, f.forest)
    bagged, forest = (at("forest", slide) for slide in (6, 7))
    votes = [scene.model.votes(scene.split.rows[scene.split.test]) for scene in (bagged, forest)]
    assert votes[0].var(axis=0).mean() < votes[1].var(axis=0).mean()
    over_samples = resampling.spread(at("forest", 9))
    assert over_samples.variance(f.trees)[-1] < over_samples.variance(1)[-1] / 3


def test_boosted_stumps_find_the_ring_and_bagged_ones_do_not():
    f = facts_of("boosting")
    assert max(f.stump, f.bagged) < 0.7 < 0.95 < f.boosted
    assert f.missed == pytest.approx(0.5)
    assert (np.diff(at("boosting", 5).scores[0].error[:50]) < 0).all()


def test_the_crossed_points_are_the_ones_that_swell():
    layers = picture(at("boosting", 3), "reweighted")["marks"]
    sizes = np.concatenate([mark["size"] for mark in layers if mark["kind"] == "points"])
    [crossed] = [mark["size"] for mark in layers if mark["kind"] == "crosses"]
    assert (sizes > 2 * sizes.min()).sum() == len(crossed)
    assert min(crossed) == sizes.max()


def test_no_outlier_is_drawn_before_there_is_one():
    for slide, drawn in ((1, False), (2, True)):
        line = picture(at("sigmoid", slide), "line")
        assert any(mark["kind"] == "handle" for mark in line["marks"]) == drawn
        assert len(line["legend"]) == 3 + drawn


def test_the_points_that_the_words_name_are_labelled_on_axes_x_and_y():
    scene = at("distances", 1)
    labels = {mark["text"] for mark in picture(scene, "named_points")["marks"] if mark["kind"] == "label"}
    assert {"A (7, 0)", "B (−2, 6)", "C (−5, −5)"} <= labels
    assert [scene.feature_name(j) for j in (0, 1)] == ["x", "y"]


def test_the_contest_says_why_the_best_score_has_no_bar():
    assert "no bar is ruled out" in words_in(picture(at("id-column", 4), "contest"))


def test_a_card_shows_the_x_that_the_trees_test_and_every_test_matters():
    scene = at("forest", 3)
    drawn = picture(scene, "cards")
    assert [float(card["number"]) for card in drawn["cards"]] == scene.split.rows[
        scene.split.train, 0
    ].tolist()
    for hand in drawn["hands"]:
        forks = [(node["parent"], node["lines"][0]) for node in hand["tree"]["nodes"]]
        assert len(set(forks)) == len(forks) > 1


# Challenges

each_challenge = pytest.mark.parametrize("challenge", course.challenges().values(), ids=course.challenges())


def state(challenge, **changes):
    return picture(on_page(challenge).but(**changes), "lesson")["state"]


def test_every_algorithm_has_two_challenges():
    pages = [challenge.page for challenge in course.challenges().values()]
    assert all(
        pages.count(name) >= 2
        for name in ("logistic", "knn", "tree", "forest", "adaboost", "gbdt", "xgboost")
    )


@each_challenge
def test_a_challenge_starts_unsolved_and_has_a_solution(challenge):
    assert set(challenge.solution) <= set(challenge.free)
    for lang in LANGUAGES:
        assert state(challenge, lang=lang) == "unsolved"
        assert state(challenge, lang=lang, **challenge.solution) == "solved"
    scene = on_page(challenge)
    for view in opening_views(scene):
        check_picture(picture(scene, view))


@each_challenge
def test_other_data_or_another_split_does_not_count(challenge):
    for change in (
        {"data": "blobs"},
        {"data": "own"},
        {"test": 0.5},
        {"flip": 0.1},
        {"features": 0},
        {"split": 77},
    ):
        if change.keys() & {"features", "split"} and challenge.set["data"] in ("ten_signs", "sine"):
            continue  # one feature, and perhaps no test rows
        assert state(challenge, lang="zh", **challenge.solution | change) == "unfair", change


def test_a_setting_that_is_not_free_does_not_count_but_looking_around_does():
    no_limit = course.challenges()["no-limit"]
    assert state(no_limit, depth=2) == "unfair"
    assert state(no_limit, leaf=8, view="node", q="0,0", cv=True) == "solved"
    stops = on_page(no_limit, view="prune").param("ccp_alpha").notches
    assert "solved" in {state(no_limit, view="prune", ccp_alpha=alpha) for alpha in stops}


def test_a_view_of_another_model_does_not_count():
    few_trees = course.challenges()["few-trees"]
    views = ("variance", "member", "resample")
    assert [state(few_trees, view=view, **few_trees.solution) for view in views] == [
        "solved",
        "unfair",
        "unfair",
    ]


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("ring", {"l2": (0.01, 100), "step": (0, 1)}),
        ("islands", {"p": (0.5, 1, 8), "weights": ("distance",)}),
        ("wine", {"k": range(1, 101), "p": (0.5, 1, 8), "weights": ("distance",)}),
        ("no-limit", {"criterion": ("entropy",)}),
        ("haystack", {"depth": (2, 5, 8), "per": ("tree",)}),
        ("xor", {"rounds": range(1, 301, 7), "rate": (0.1, 2)}),
        ("hurry", {"depth": (1, 8)}),
        ("thaw", {"rounds": (300,), "rate": (2,), "lambda": (0,)}),
    ],
)
def test_no_setting_but_the_one_that_the_moral_credits_solves_a_challenge(name, others):
    for setting, values in others.items():
        assert {state(course.challenges()[name], **{setting: value}) for value in values} == {"unsolved"}, (
            setting
        )


def test_most_splits_in_the_haystack_are_on_noise():
    forest = course.challenges()["haystack"].scene(SITE).model
    features = np.concatenate([forest.member(index).tree_.feature for index in range(10)])
    assert np.mean(features[features >= 0] > 1) > 0.8


def test_the_guide_s_example_is_a_lesson():
    guide = (course.FOLDER.parents[1] / "docs" / "teaching.md").read_text("utf-8")
    lesson = course.read_lesson("example", re.search("```toml\n(.*?)```", guide, re.DOTALL)[1])
    assert re.search(r"it is \d+\.\d%", bar.filled(SITE, lesson.steps[1].say["en"], lesson.facts, "en"))
    assert re.findall(r"^\| \d+ \| `(\S+)`", guide, re.MULTILINE) == list(LESSONS)


def test_a_misspelt_key_in_a_lesson_file_is_named():
    text = (course.FOLDER / "07-boston.toml").read_text("utf-8").replace("views = ", "veiws = ")
    with pytest.raises(ValueError, match="veiws"):
        course.read_lesson("boston", text)
