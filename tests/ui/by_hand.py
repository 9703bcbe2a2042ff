"""A reader with a calculator: it knows only what a picture prints."""

import re
from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext

from ui.engine.typeset import plain

NUMBER = r"−?\d+(?:\.\d+)?(?:e[-+]\d+)?"
FUNCTIONS = {
    "D": Decimal,
    "E": Decimal(1).exp(),
    "ln": Decimal.ln,
    "lb": lambda value: value.ln() / Decimal(2).ln(),
    "sqrt": Decimal.sqrt,
    "max": lambda *values: max(values),
}
NOTATION = [
    (r"(?<![\d.])e\^", "E^"),
    (r"log₂(\d+)", r"log₂(\1)"),
    (r"(?<=[\d)]) (?=[(√]|log₂)", "*"),
    ("½ ", "0.5*"),
    *{"log₂": "lb", "√": "sqrt", "−": "-", "×": "*", "²": "**2", "³": "**3"}.items(),
    *{r"\^": "**", r"\[": "(", r"\]": ")"}.items(),
]


def read(text):
    return float(text.replace("−", "-"))


def lines_in(picture):
    """Every line of text but a diagram's."""
    if isinstance(picture, str):
        yield from plain(picture).replace("\xa0", " ").splitlines()
    elif isinstance(picture, list | tuple):
        for part in picture:
            yield from lines_in(part)
    elif isinstance(picture, dict):
        for key in ("title", "text", "blocks", "rows", "sentences"):
            yield from lines_in(picture.get(key))


def words(scene, view):
    return "\n".join(lines_in(scene.page.views[view](scene)))


def numbers_beside(picture, start):
    """In a Code view, beside the first line that begins so."""
    lines = (line for step in picture["blocks"][0]["steps"] for line in step["lines"])
    return next(plain(numbers) for code, numbers in lines if code.lstrip().startswith(start))


def numbers_in(text):
    return list(map(read, re.findall(rf"(?<!\w){NUMBER}", text)))


def _calculated(written, known):
    """None unless it is a sum of numbers, and of names whose values have been printed."""
    for old, new in NOTATION:
        written = re.sub(old, new, written)
    names = set(re.findall(r"(?<![\d.])[^\W\d]\w*", written))
    is_sum = re.fullmatch(r"[-+*/(),.\w ]+", written) and re.search(r"(?<=[^e])[-+*/(]", written.strip())
    if not is_sum or not names <= FUNCTIONS.keys() | known.keys():
        return None
    with localcontext(Emax=MAX_EMAX, Emin=MIN_EMIN):  # decimals, as on paper, with room for e^1000
        return eval(re.sub(NUMBER, r"D('\g<0>')", written.strip()), {**FUNCTIONS, **known})


def _last_digit(text):
    """What 1 in the last digit is worth. A short number has lost its zeros, and counts as three digits."""
    number = Decimal(text.replace("−", "-"))
    unit = 10.0 ** number.as_tuple().exponent
    return unit if re.fullmatch(r"−?\d+\.\d{2,}", text) else min(unit, 1e-2 * abs(float(number)) or 1e-3)


def sums_in(picture):
    """For each `sum = result`: the line, what the sum comes to, the result, and 1 in its last digit."""
    known = {}
    for line in (part for whole in lines_in(picture) for part in re.split(", (?= |which|raised)", whole)):
        *sides, last = line.split("= ")
        if not sides or not (result := re.fullmatch(rf"({NUMBER})(%?)[.。]?", last)):
            continue
        printed, scale = read(result[1]), 100 if result[2] else 1
        unit = 10.0 ** -len(result[1].partition(".")[2]) if result[2] else _last_digit(result[1])
        for side in sides:
            written = re.split(r": | by |^\(\w\) ", side)[-1]
            if (worked := _calculated(written, known)) is not None:
                yield line, scale * float(worked), printed, unit
        if name := re.match(r"(z|P|odds)(\(.*?\))? = ", line):
            known[name[1]] = Decimal(result[1].replace("−", "-"))


def check_sums(picture):
    """Gives how many there were."""
    sums = list(sums_in(picture))
    for line, worked, printed, unit in sums:
        assert abs(worked - printed) <= 0.501 * unit, f"{line}  comes to {worked}"
    return len(sums)
