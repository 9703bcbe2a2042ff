"""A Python script that rebuilds the model on screen with a library, and says where the two may differ."""

import math
import textwrap

from ui.engine import sources
from ui.engine.counterpart import Counterpart, print_line
from ui.engine.scene import Scene
from ui.engine.text import titled
from ui.features.sharing.script_data import data_code
from ui.views.model_code import (
    NUMPY,
    WIDTH,
    construction,
    counterpart_of,
    differences,
    import_lines,
    prediction,
    preparation,
)

# tests/old_libraries.py checks these, and docs/sharing.md says what earlier releases do differently.
OLDEST = {"scikit-learn": "1.6", "xgboost": "3.1"}


def script(scene: Scene) -> str:
    t, model, data = scene.t, counterpart_of(scene), data_code(scene)
    shown, imports = scene.shown, set(data.imports)
    body = [f"# {t('script.data')}", *data.lines, ""]
    if steps := preparation(shown, model, imports):
        body += [f"# {t('script.prepare')}", *steps, ""]
    body += [f"# {t('script.model')}", *construction(model, imports, prepared=bool(steps))]
    body += _fit_and_score(shown, model, imports, prepared=bool(steps), name=scene.subject.name(scene))
    body += model.rival
    imports.update(model.rival_imports)
    code = "\n".join(body)
    if data.rows:  # the code comes first, for the reader
        code = (
            f"\ndef main():\n{textwrap.indent(code, '    ')}\n\n\nROWS = r'''[\n{data.rows}\n]'''\n\nmain()"
        )
    return f"{_heading(scene, model)}\n\n{import_lines(imports)}\n\n{code}\n"


def _heading(scene: Scene, model: Counterpart) -> str:
    t = scene.t
    libraries = dict.fromkeys(("scikit-learn", model.library.lower()))
    packages = " ".join(["pandas", *(f'"{name}>={OLDEST[name]}"' for name in libraries)])
    title = titled(t("title"), scene.subject.name(scene))
    lines = [t("script.title", title=title), "", t("script.needs", packages=packages), t("script.older")]
    if scene["data"] in sources.SETTINGS:
        lines.append(t("script.own_data"))
    if notes := differences(scene):
        lines += ["", t("script.differences")]
        lines += [textwrap.fill(note, WIDTH, initial_indent="- ", subsequent_indent="  ") for note in notes]
    return '"""' + "\n".join(lines) + '\n"""'


def _fit_and_score(
    scene: Scene, model: Counterpart, imports: set[str], *, prepared: bool, name: str
) -> list[str]:
    t = scene.t
    # XGBoost refuses a column whose name has [, ] or <.
    table = "X_{}.to_numpy(float)" if model.library == "XGBoost" and not prepared else "X_{}"
    lines, target, predicted = [], "y_train", prediction(model, table)
    if (
        model.library == "XGBoost"
        and scene.classifies
        and scene.classifier.classes_[-1] >= len(scene.classifier.classes_)
    ):
        imports.add(NUMPY)
        lines += [f"# {t('script.relabel')}", "classes, labels = np.unique(y_train, return_inverse=True)"]
        target, predicted = "labels", f"classes[{predicted}]"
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
            label = titled(name, f"{t(f'script.{side}')} {measure}")
            lines.append(print_line(label, f"{side}_score", here))
    return lines
