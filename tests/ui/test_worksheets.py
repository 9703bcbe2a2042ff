"""Each worksheet is solved again here from its printed question, by plain arithmetic."""

import math
import re
from collections import Counter

import pytest

from tests.ui.scenes import picture_of, words_in
from ui.engine.text import LANGUAGES
from ui.engine.typeset import plain
from ui.features.lessons.printing import worksheet_html
from ui.features.lessons.worksheet import EXERCISES, exercise

each_seed = pytest.mark.parametrize("seed", [*range(1, 26), 2**31 - 1])


def numbers(text):
    return [float(found) for found in re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-"))]


def read(card):
    """A card's text, a line at a time, and its tables."""
    lines = [line for block in card["blocks"] for line in plain(block.get("text", "")).splitlines()]
    return lines, [[block["head"], *block["rows"]] for block in card["blocks"] if block["kind"] == "table"]


def sheet(name, seed):
    question, answer = exercise(name, "en", seed)
    lines, (table,) = read(question)
    return lines, [row[1:] for row in table], *read(answer)


def results(lines):
    return [numbers(line)[-1] for line in lines]


@each_seed
def test_the_vote(seed):
    asked, (names, spots, colours), said, tables = sheet("vote", seed)
    qx, qy = numbers(asked[0])
    gaps = {name: (abs(x - qx), abs(y - qy)) for name, (x, y) in zip(names, map(numbers, spots), strict=True)}
    squared = {name: dx**2 + dy**2 for name, (dx, dy) in gaps.items()}
    manhattan = {name: dx + dy for name, (dx, dy) in gaps.items()}
    assert len(set(squared.values())) == len(names)
    for distances, (head, row) in zip((squared, manhattan), tables, strict=True):
        assert results(row[1:]) == [distances[name] for name in head[1:]] == sorted(distances.values())
    for distances, k, line in ((squared, 3, said[0]), (squared, 5, said[0]), (manhattan, 3, said[1])):
        order = sorted(distances, key=distances.get)
        assert distances[order[k - 1]] < distances[order[k]]
        votes = Counter(colours[names.index(name)] for name in order[:k])
        counts = f"{votes['red']} red and {votes['blue']} blue, so {votes.most_common()[0][0]}."
        assert f"k = {k} takes {', '.join(order[:k])}: {counts}" in line


@each_seed
def test_gini_and_gain(seed):
    _, (_, a, b, y), said, _ = sheet("gain", seed)

    def shares(labels):
        return [count / len(labels) for count in Counter(labels).values()]

    def gini(labels):
        return 1 - sum(p * p for p in shares(labels))

    def entropy(labels):
        return -sum(p * math.log2(p) for p in shares(labels))

    expected, winners = [], set()
    for impurity in (gini, entropy):
        expected.append(impurity(y))
        gains = {}
        for name, column in (("A", a), ("B", b)):
            sides = [[label for label, own in zip(y, column, strict=True) if own == value] for value in "01"]
            assert {len(side) for side in sides} <= {4, 5, 6}  # so log₂3 and log₂5 are all that is needed
            gains[name] = impurity(y) - sum(len(side) / len(y) * impurity(side) for side in sides)
            expected += [*map(impurity, sides), gains[name]]
        assert abs(gains["A"] - gains["B"]) > 0.03
        winners.add(max(gains, key=gains.get))
    assert results(said[:-1]) == pytest.approx(expected, abs=5.1e-4)
    assert [f"choose {name}:" in said[-1] for name in winners] == [True]


@each_seed
def test_the_sigmoid(seed):
    asked, (xs, labels), said, (table,) = sheet("sigmoid", seed)
    a0, a1 = (numbers(re.search(rf"{name} = (\S+)", asked[0])[1])[0] for name in ("a₀", "a₁"))
    likelihood = 1
    for x, label, row in zip(map(float, xs), labels, table[1:], strict=True):
        z = a0 + a1 * x
        p = 1 / (1 + math.exp(-z))
        own = p if label == "1" else 1 - p
        likelihood *= own
        assert abs(2 * z) in range(1, 7)
        assert pytest.approx(math.exp(-z), abs=5.1e-4) in numbers(asked[-1])
        assert results(row) == pytest.approx([x, z, p, int(z > 0), own], abs=5.1e-4)
    assert results(said) == pytest.approx([-a0 / a1, likelihood], abs=5.1e-4)


@each_seed
def test_the_adaboost_round(seed):
    _, (_, signs), said, ((_, mistakes),) = sheet("boost", seed)
    y = results(signs)
    missed_by = {
        (cut + 0.5, left, right): [x for x, sign in enumerate(y, 1) if sign != (left if x <= cut else right)]
        for cut in range(1, 10)
        for left in (1, -1)
        for right in (1, -1)
    }
    fewest = [
        min(len(rows) for (at, *_), rows in missed_by.items() if at == cut + 0.5) for cut in range(1, 10)
    ]
    assert results(mistakes[1:]) == fewest
    (((cut, left, right), missed),) = [entry for entry in missed_by.items() if len(entry[1]) == min(fewest)]
    assert numbers(said[0]) == [left, cut, right, *missed]
    error = len(missed) / 10
    alpha = math.log((1 - error) / error) / 2
    Z = error * math.exp(alpha) + (1 - error) * math.exp(-alpha)
    assert f"= {alpha:.3f}," in said[2]
    expected = [error, math.exp(-alpha), Z, 0.1 * math.exp(alpha) / Z, 0.1 * math.exp(-alpha) / Z]
    assert results(said[1:]) == pytest.approx(expected, abs=5.1e-4)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_download_stands_alone_with_its_answers_last(lang):
    page = worksheet_html(lang, 7)
    questions, answers = page.split('<article class="answers">')
    assert questions.count("<section>") == answers.count("<section>") == len(EXERCISES)
    assert 'class="formula"' not in questions
    assert not re.search("<script|<link|src=|href=|url\\(", page)
    assert page == worksheet_html(lang, 7) != worksheet_html(lang, 8)


def test_the_page_shows_answers_only_when_asked():
    hidden, shown = (words_in(picture_of("lessons", "boost", answers=answers)) for answers in (False, True))
    assert "The best stump" in shown
    assert "The best stump" not in hidden
