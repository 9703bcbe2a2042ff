"""A Python script that rebuilds the model on screen with a library, and says where the two may differ."""

import math
import textwrap
from collections import defaultdict

import numpy as np

from core.refitted import Refitted
from ui import sources
from ui.scene import Scene
from ui.sharing.script_data import NUMPY, data_code
from ui.sharing.script_models import Call, Counterpart, counterpart
from ui.views.logistic import why
from ui.views.logistic.shown import SIGMOID

WIDTH = 100
# tests/old_libraries.py checks these, and docs/sharing.md says what earlier releases do differently.
OLDEST = {"scikit-learn": "1.6", "xgboost": "3.1"}


def has_counterpart(scene: Scene) -> bool:
    """A model file is its own script."""
    return not isinstance(scene.shown.estimator(), Refitted)


def counterpart_of(scene: Scene) -> Counterpart:
    shown = scene.shown
    return counterpart(shown.estimator(), shown)


def reasons(scene: Scene) -> list[str]:
    """Why the script's scores may differ from the screen's, as names under `script.note`."""
    model, scene = counterpart_of(scene), scene.shown
    split = scene.split
    found, categories = list(model.notes), split.columns.sizes > 0
    gaps = _gaps(scene)
    if model.is_tree and gaps.any():
        found.append("gaps_routed" if model.takes_gaps else "gaps_filled")
    if model.is_tree and categories.any():
        found.append("categories")
    if not model.is_tree and any(map(_has_two_modes, split.rows[split.train][:, gaps & categories].T)):
        found.append("fill_tie")
    if model.is_tree and scene.classifies and len(scene.model.classes_) < 2:
        found.append("one_class")
    return found


def differences(scene: Scene) -> list[str]:
    library = counterpart_of(scene).library
    return [scene.t(f"script.note.{reason}", library=library) for reason in reasons(scene)]


def script(scene: Scene) -> str:
    t, model, data = scene.t, counterpart_of(scene), data_code(scene)
    shown, imports = scene.shown, set(data.imports)
    body = [f"# {t('script.data')}", *data.lines, ""]
    if steps := _preparation(shown, model, imports):
        body += [f"# {t('script.prepare')}", *steps, ""]
    body += [f"# {t('script.model')}", *_construction(model, imports, prepared=bool(steps))]
    body += _fit_and_score(shown, model, imports, prepared=bool(steps), name=scene.subject.name(scene))
    if scene.subject is SIGMOID:
        body += _straight_line(scene, imports)

    code = "\n".join(body)
    if data.rows:  # the code comes first, for the reader
        code = (
            f"\ndef main():\n{textwrap.indent(code, '    ')}\n\n\nROWS = r'''[\n{data.rows}\n]'''\n\nmain()"
        )
    return f"{_heading(scene, model)}\n\n{_import_lines(imports)}\n\n{code}\n"


def model_lines(scene: Scene) -> str:
    """The few lines that make and fit the model, for someone who has the data already."""
    model, imports = counterpart_of(scene), set[str]()
    steps = _preparation(scene.shown, model, imports)
    lines = [*steps, *_construction(model, imports, prepared=bool(steps)), "model.fit(X_train, y_train)"]
    return "\n".join([_import_lines(imports), *lines])


def _construction(model: Counterpart, imports: set[str], *, prepared: bool) -> list[str]:
    lines = [f"model = {_written(model.call, imports)}"]
    if prepared:
        imports.add("from sklearn.pipeline import make_pipeline")
        lines.append("model = make_pipeline(prepare, model)")
    return lines


def _heading(scene: Scene, model: Counterpart) -> str:
    t = scene.t
    libraries = dict.fromkeys(("scikit-learn", model.library.lower()))
    packages = " ".join(["pandas", *(f'"{name}>={OLDEST[name]}"' for name in libraries)])
    title = " · ".join(filter(None, (t("title"), scene.subject.name(scene))))
    lines = [t("script.title", title=title), "", t("script.needs", packages=packages), t("script.older")]
    if scene["data"] in sources.SETTINGS:
        lines.append(t("script.own_data"))
    if notes := differences(scene):
        lines += ["", t("script.differences")]
        lines += [textwrap.fill(note, WIDTH, initial_indent="- ", subsequent_indent="  ") for note in notes]
    return '"""' + "\n".join(lines) + '\n"""'


def _gaps(scene: Scene) -> np.ndarray:
    """For each column, whether a row in use lacks it."""
    split = scene.split
    return np.asarray(np.isnan(split.rows[np.concatenate([split.train, split.test])]).any(axis=0))


def _has_two_modes(codes: np.ndarray) -> bool:
    counts = np.bincount(codes[~np.isnan(codes)].astype(np.int64), minlength=1)
    return bool((counts == counts.max()).sum() > 1)


def _preparation(scene: Scene, model: Counterpart, imports: set[str]) -> list[str]:
    """Lines that define `prepare`, or none if the columns serve as they are."""
    columns = scene.split.columns
    is_category, fills = columns.sizes > 0, _gaps(scene) & (not model.takes_gaps)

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


def _fit_and_score(
    scene: Scene, model: Counterpart, imports: set[str], *, prepared: bool, name: str
) -> list[str]:
    t = scene.t
    # XGBoost refuses a column whose name has [, ] or <.
    table = "X_{}.to_numpy(float)" if model.library == "XGBoost" and not prepared else "X_{}"
    lines, target, predicted = [], "y_train", f"model.predict({table})"
    if (
        model.library == "XGBoost"
        and scene.classifies
        and scene.model.classes_[-1] >= len(scene.model.classes_)
    ):
        imports.add(NUMPY)
        lines += [f"# {t('script.relabel')}", "classes, labels = np.unique(y_train, return_inverse=True)"]
        target, predicted = "labels", f"classes[{predicted}]"
    if model.threshold != 0.5:
        predicted = f"model.classes_[(model.predict_proba({table})[:, 1] >= {model.threshold!r}).astype(int)]"
    rows = table.format("train")
    if model.draws:
        imports.add(NUMPY)
        counts = textwrap.wrap(
            ", ".join(map(str, model.draws)), WIDTH, initial_indent="    ", subsequent_indent="    "
        )
        lines += [
            f"# {t('script.draws')}",
            "draws = [",
            *counts,
            "]",
            "drawn = np.repeat(range(len(draws)), draws)",
        ]
        rows, target = "X_train.iloc[drawn]", "y_train[drawn]"
    lines += [f"model.fit({rows}, {target})", "", f"# {t('script.scores')}"]

    metric, measure = ("accuracy_score", t("script.accuracy")) if scene.classifies else ("r2_score", "R2")
    imports.add(f"from sklearn.metrics import {metric}")
    for side, scores in zip(("train", "test"), scene.scores, strict=True):
        if not math.isnan(here := scores.score[scene.position]):
            lines.append(f"{side}_score = {metric}(y_{side}, {predicted.format(side)})")
            label = " · ".join(filter(None, (name, f"{t(f'script.{side}')} {measure}")))
            lines.append(_print(label, f"{side}_score", here))
    return lines


def _straight_line(scene: Scene, imports: set[str]) -> list[str]:
    """The sigmoid's rival in "Why the sigmoid"."""
    t, (x, labels, (line, _)) = scene.t, why.with_outlier(scene)
    imports.add("from sklearn.linear_model import LinearRegression")
    label = f"{t('shown.line')} · {t('script.train')} {t('script.accuracy')}"
    return [
        "",
        f"# {t('script.line')}",
        "line = LinearRegression().fit(X_train, y_train)",
        "line_score = accuracy_score(y_train, line.predict(X_train) >= 0.5)",
        _print(label, "line_score", 1 - line.wrong(x, labels).mean()),
    ]


def _print(label: str, variable: str, on_screen: float) -> str:
    said = f"{label}: {{{variable}:.4f}} (Boundary Lab: {on_screen:.4f})"
    return f"print(f{said!r})"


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


def _import_lines(imports: set[str]) -> str:
    names = defaultdict(list)
    for line in sorted(imports):
        module, _, name = line.partition(" import ")
        names[module].append(name)
    whole = [module for module in names if module.startswith("import ")]
    parts = [f"{module} import {', '.join(taken)}" for module, taken in names.items() if module not in whole]
    return "\n".join(whole + parts)
