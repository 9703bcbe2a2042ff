import string
import tomllib

import pytest

from ui.text import ASSETS, _flatten, catalogue, fixed, number, percent


def wording(lang):
    """Data sets' own names are English already, and only English has singular forms."""
    return {
        key: text
        for key, text in catalogue(lang).items()
        if not key.startswith("names.") and not (key.endswith("_one") and key[:-4] in catalogue(lang))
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


def test_a_score_short_of_perfect_never_prints_as_perfect():
    assert [percent(share) for share in (0.99999, 1, 29 / 30)] == ["99.9%", "100.0%", "96.7%"]
