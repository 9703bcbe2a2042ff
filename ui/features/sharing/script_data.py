"""The lines of an exported script that make X, y and their split.

A user's words enter a script only through `repr` or as JSON, so they are never read as code.
"""

import json
from dataclasses import dataclass, field

import numpy as np

from core.columns import is_category
from core.data.dataset import Dataset
from ui.engine import sources, what_ifs
from ui.engine.scene import Scene
from ui.views.model_code import NUMPY

PANDAS = "import pandas as pd"

_RANDOM = "random = np.random.default_rng({seed})\n"
_CURVE = (
    _RANDOM + "points = random.uniform(-3, 3, ({n}, %d))\ny = (%s + random.normal(0, {noise}, {n})).round(3)"
)
GENERATORS = {
    "moons": "points, y = datasets.make_moons({n}, noise={noise}, random_state={seed})",
    "circles": (
        "points, y = datasets.make_circles({n}, noise={noise} / 2, factor=0.5, random_state={seed})\n"
        "points = 2 * points"
    ),
    "blobs": (
        _RANDOM + "y = np.arange({n}) % 3\n"
        "centres = np.array([[-1.2, -0.6], [1.2, -0.6], [0.0, 1.2]])\n"
        "points = centres[y] + random.normal(0, 0.15 + 1.5 * {noise}, ({n}, 2))"
    ),
    "xor": (
        _RANDOM + "points = random.uniform(-2, 2, ({n}, 2))\n"
        "y = (points[:, 0] * points[:, 1] < 0).astype(int)\n"
        "points += random.normal(0, {noise}, ({n}, 2))"
    ),
    "spirals": (
        _RANDOM + "y = np.arange({n}) % 2\n"
        "along = np.sqrt(random.uniform(0.01, 1, {n}))\n"
        "angle = 3 * np.pi * along + np.pi * y\n"
        "points = 3 * along[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])\n"
        "points += random.normal(0, {noise} / 2, ({n}, 2))"
    ),
    "sine": _CURVE % (1, "np.sin(1.5 * points[:, 0])"),
    "steps": _CURVE % (1, "np.floor(points[:, 0] / 1.5) / 1.5"),
    "hills": _CURVE % (2, "np.sin(points[:, 0]) * np.cos(points[:, 1])"),
    "saddle": _CURVE % (2, "points[:, 0] * points[:, 1] / 6"),
}
LOADERS = {
    "iris": "load_iris(",
    "wine": "load_wine(",
    "breast_cancer": "load_breast_cancer(",
    "digits": "load_digits(",
    "diabetes": "load_diabetes(scaled=False, ",
}


@dataclass
class DataCode:
    lines: list[str]
    imports: set[str] = field(default_factory=set)
    rows: str = ""  # the JSON that `ROWS` must hold, if the data travels with the script


def data_code(scene: Scene) -> DataCode:
    """For the rows of the model on screen."""
    applied = [words.removesuffix(" ✕") for words, _ in what_ifs.tags(scene)]
    scene, travels = scene.shown, scene["data"] not in GENERATORS | LOADERS
    if applied or scene.has_other_rows or sources.is_drawn(scene) or (travels and scene.split.is_sample):
        return _as_the_model_saw_it(scene, applied)
    code = _carried(scene, scene.undisturbed, slice(None)) if travels else _regenerated(scene)
    code.lines += ["", f"# {scene.t('script.split')}"]
    if scene["test"]:
        options = f"test_size={scene['test']!r}, random_state={scene['split']}"
        code.imports.add("from sklearn.model_selection import train_test_split")
        code.lines.append(f"X_train, X_test, y_train, y_test = train_test_split(X, y, {options})")
    else:
        code.lines += [f"# {scene.t('script.no_test')}", "X_train, y_train = X, y"]
    if scene.split.is_sample:
        train, test = len(scene.split.train), len(scene.split.test)
        code.imports.add(NUMPY)
        code.lines += [
            f"# {scene.t('script.sample')}",
            f"sample = np.random.default_rng({scene['split']}).permutation(len(X_train))[:{train}]",
            "X_train, y_train = X_train.iloc[sample], y_train[sample]",
            *[f"X_test, y_test = X_test[:{test}], y_test[:{test}]"] * bool(test),
        ]
    return code


def _regenerated(scene: Scene) -> DataCode:
    if scene["data"] in LOADERS:
        lines = [
            f"X, y = datasets.{LOADERS[scene['data']]}return_X_y=True, as_frame=True)",
            "y = y.to_numpy()",
        ]
    else:
        lines = (
            GENERATORS[scene["data"]]
            .format(n=scene["n"], noise=scene["noise"], seed=scene["seed"])
            .split("\n")
        )
        lines.append(f"X = pd.DataFrame(points.round(3), columns={_names(scene.source)!r})")
    needs = {"datasets.": "from sklearn import datasets", "np.": NUMPY, "pd.": PANDAS}
    imports = {line for word, line in needs.items() if word in "".join(lines)}
    if scene["features"]:
        lines += [f"# {scene.t('script.features')}", f"X = X[{_names(scene.undisturbed)!r}]"]
    return DataCode(lines, imports)


def _as_the_model_saw_it(scene: Scene, applied: list[str]) -> DataCode:
    """For rows and sides that no few lines would give again. `applied` words the what-ifs in force."""
    t, split = scene.t, scene.split
    code = _carried(scene, split.dataset, np.concatenate([split.train, split.test]))
    if applied:
        code.lines += [f"# {t('script.what_ifs')}", *(f"#   {words!r}" for words in applied)]
    count = len(split.train)
    code.lines += ["", f"# {t('script.split')}", f"# {t('script.in_order')}"]
    code.lines += [f"# {t('script.sample')}"] * split.is_sample
    code.lines.append(
        f"X_train, X_test, y_train, y_test = X[:{count}], X[{count}:], y[:{count}], y[{count}:]"
    )
    return code


def _carried(scene: Scene, data: Dataset, rows: slice | np.ndarray) -> DataCode:
    columns = []
    for _, column in data.features.iloc[rows].items():
        kind = str if is_category(column) else float
        # Before pandas 3, a None among text is not a gap to scikit-learn. Python's JSON takes NaN.
        columns.append(
            [np.nan if gap else kind(cell) for cell, gap in zip(column, column.isna(), strict=True)]
        )
    records = zip(*columns, data.target[rows].tolist(), strict=True)
    lines = [
        f"# {scene.t('script.travels')}",
        "rows = json.loads(ROWS)",
        f"X = pd.DataFrame([row[:-1] for row in rows], columns={_names(data)!r})",
        "y = np.array([row[-1] for row in rows])",
    ]
    if data.classes:
        lines += [f"# {scene.t('script.classes')}", f"#   {list(data.classes)!r}"]
    return DataCode(lines, {"import json", NUMPY, PANDAS}, ",\n".join(map(_json, records)))


def _json(record: tuple[object, ...]) -> str:
    """With no apostrophe, so that it cannot end the string that holds it."""
    text = json.dumps(record, ensure_ascii=False)
    return (text if text.isprintable() else json.dumps(record)).replace("'", "\\u0027")


def _names(data: Dataset) -> list[str]:
    return [str(name) for name in data.features]
