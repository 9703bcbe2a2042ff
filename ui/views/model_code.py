"""The lines of Python that make a model's counterpart: for the Code view, and for an exported script."""

import math
import textwrap
from collections import defaultdict

import numpy as np

from ui.engine.counterpart import Call, Counterpart
from ui.engine.scene import Scene

WIDTH = 100
NUMPY = "import numpy as np"


def counterpart_of(scene: Scene) -> Counterpart:
    assert scene.algorithm.counterpart
    return scene.algorithm.counterpart(scene)


def model_lines(scene: Scene) -> str:
    """The few lines that make and fit the model, for someone who has the data already."""
    model, imports = counterpart_of(scene), set[str]()
    steps = preparation(scene.shown, model, imports)
    lines = [*steps, *construction(model, imports, prepared=bool(steps)), "model.fit(X_train, y_train)"]
    lines.append(f"y_pred = {prediction(model, 'X_test')}")
    return "\n".join([import_lines(imports), *lines])


def prediction(model: Counterpart, rows: str) -> str:
    if model.threshold == 0.5:
        return f"model.predict({rows})"
    return f"model.classes_[(model.predict_proba({rows})[:, 1] >= {model.threshold!r}).astype(int)]"


def construction(model: Counterpart, imports: set[str], *, prepared: bool) -> list[str]:
    lines = [f"model = {_written(model.call, imports)}"]
    if prepared:
        imports.add("from sklearn.pipeline import make_pipeline")
        lines.append("model = make_pipeline(prepare, model)")
    return lines


def gap_columns(scene: Scene) -> np.ndarray:
    """For each column, whether a row in use lacks it."""
    split = scene.split
    return np.asarray(np.isnan(split.rows[np.concatenate([split.train, split.test])]).any(axis=0))


def preparation(scene: Scene, model: Counterpart, imports: set[str]) -> list[str]:
    """Lines that define `prepare`, or none if the columns serve as they are."""
    columns = scene.split.columns
    is_category, fills = columns.sizes > 0, gap_columns(scene) & (not model.takes_gaps)

    def step(name: str, **options: object) -> Call:
        return Call("sklearn.impute" if name == "SimpleImputer" else "sklearn.preprocessing", name, options)

    numbers = [step("SimpleImputer", strategy="median", keep_empty_features=True)] * bool(
        fills[~is_category].any()
    )
    numbers += [step("StandardScaler")] * model.standardize
    numbers += [step("PolynomialFeatures", degree=model.degree, include_bias=False)] * (model.degree > 1)
    categories = [step("SimpleImputer", strategy="most_frequent")] * bool(fills[is_category].any())
    categories.append(step("OneHotEncoder", handle_unknown="ignore", sparse_output=False))

    def chained(steps: list[Call]) -> str:
        if len(steps) < 2:
            return _written(steps[0], imports) if steps else repr("passthrough")
        imports.add("from sklearn.pipeline import make_pipeline")
        return _bracketed("make_pipeline", [_written(each, imports) for each in steps])

    usable = np.isin(range(len(is_category)), model.columns or range(len(is_category)))
    if usable.all() and not is_category.any():
        return [f"prepare = {chained(numbers)}"] if numbers else []
    imports.add("from sklearn.compose import make_column_transformer")
    lines, pairs = [], []
    for kind, steps, chosen in (("numbers", numbers, ~is_category), ("categories", categories, is_category)):
        if names := [name for name, taken in zip(columns.names, chosen & usable, strict=True) if taken]:
            lines += [f"{kind} = {names!r}", f"for_{kind} = {chained(steps)}"]
            pairs.append(f"(for_{kind}, {kind})")
    return [*lines, f"prepare = {_bracketed('make_column_transformer', pairs)}"]


def _written(value: object, imports: set[str]) -> str:
    if isinstance(value, Call):
        imports.add(f"from {value.module} import {value.name}")
        options = [f"{name}={_written(option, imports)}" for name, option in value.options.items()]
        return _bracketed(value.name, options)
    if value == math.inf:
        imports.add(NUMPY)
        return "np.inf"
    return repr(value.item() if isinstance(value, np.generic) else value)


def _bracketed(name: str, arguments: list[str]) -> str:
    line = f"{name}({', '.join(arguments)})"
    if len(line) < WIDTH - 20:
        return line
    return f"{name}(\n{textwrap.indent(''.join(f'{each},{chr(10)}' for each in arguments), '    ')})"


def import_lines(imports: set[str]) -> str:
    names = defaultdict(list)
    for line in sorted(imports):
        module, _, name = line.partition(" import ")
        names[module].append(name)
    whole = [module for module in names if module.startswith("import ")]
    parts = [f"{module} import {', '.join(taken)}" for module, taken in names.items() if module not in whole]
    return "\n".join(whole + parts)


def reasons(scene: Scene) -> list[str]:
    """Why the script's scores may differ from the screen's, as names under `script.note`."""
    model, scene = counterpart_of(scene), scene.shown
    split = scene.split
    found, categories = list(model.notes), split.columns.sizes > 0
    gaps = gap_columns(scene)
    if model.is_tree and gaps.any():
        found.append("gaps_routed" if model.takes_gaps else "gaps_filled")
    if model.is_tree and categories.any():
        found.append("categories")
    if not model.is_tree and any(map(_has_two_modes, split.rows[split.train][:, gaps & categories].T)):
        found.append("fill_tie")
    if model.is_tree and scene.classifies and len(scene.classifier.classes_) < 2:
        found.append("one_class")
    return found


def differences(scene: Scene) -> list[str]:
    library = counterpart_of(scene).library
    return [scene.t(f"script.note.{reason}", library=library) for reason in reasons(scene)]


def _has_two_modes(codes: np.ndarray) -> bool:
    counts = np.bincount(codes[~np.isnan(codes)].astype(np.int64), minlength=1)
    return bool((counts == counts.max()).sum() > 1)
