"""Checks that exported scripts print the same with the oldest libraries that they name as with ours.

    python -m tests.old_libraries [PYTHON]

It makes an environment of those releases with uv, unless it is given another one's Python.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from app import SITE
from tests.ui.scenes import scene_of
from tests.ui.sharing import own_scene
from ui.features.sharing.script import OLDEST, script
from ui.views.model_code import reasons

SHORT = {"forest": {"trees": 10}, **{page: {"rounds": 8} for page in ("adaboost", "gbdt", "xgboost")}}
FURTHER = [
    ("logistic", {"view": "why"}),
    ("logistic", {"data": "moons", "degree": 3, "scale": True, "l2": 0.1, "threshold": 0.8}),
    ("knn", {"data": "penguins", "p": 0.5, "scale": True}),
    ("tree", {"data": "hills", "depth": 5, "leaf": 8, "ccp_alpha": 0.004}),
    ("forest", {"data": "penguins", "per": "tree", "trees": 10}),
    ("forest", {"view": "member", "subset": 2, "depth": 3}),
    ("gbdt", {"rounds": 8, "start": "zero"}),
    ("xgboost", {"data": "blobs", "rare": 0.8, "rounds": 1, "rate": 0.05}),  # the starting score decides
]
RUNNER = """
import contextlib, io, json, sys, warnings
warnings.simplefilter("ignore")
said = []
for code in json.load(sys.stdin):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        try:
            exec(code, {"__name__": "__main__"})
        except Exception as error:
            print("Failed:", repr(error)[:200])
    said.append(out.getvalue())
json.dump(said, sys.stdout)
"""


def scenes():
    for page in (page.name for page in SITE.algorithms.values()):
        for data in ("moons", "blobs", "penguins", *["sine", "diabetes"] * (page != "logistic")):
            yield scene_of(page, data=data, **SHORT.get(page, {}))
        yield own_scene(page, **SHORT.get(page, {}))
    for page, settings in FURTHER:
        yield scene_of(page, **settings)


def printed(python, scripts):
    done = subprocess.run(
        [python, "-c", RUNNER], input=json.dumps(scripts), stdout=subprocess.PIPE, text=True, check=True
    )
    return json.loads(done.stdout)


def oldest_python(folder):
    uv = Path(sys.executable).with_name("uv")
    packages = [f"{name.replace('xgboost', 'xgboost-cpu')}=={version}.0" for name, version in OLDEST.items()]
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, folder], check=True)
    subprocess.run([uv, "pip", "install", "--quiet", "--python", folder, "pandas", *packages], check=True)
    return Path(folder, "bin", "python")


def main():
    cases = list(scenes())
    scripts, differing = list(map(script, cases)), 0
    with tempfile.TemporaryDirectory() as folder:
        old = printed(sys.argv[1] if sys.argv[1:] else oldest_python(folder), scripts)
    for scene, then, now in zip(cases, old, printed(sys.executable, scripts), strict=True):
        # A script that warns of the library's own random draws need only run.
        if "Failed" in then + now or (then != now and "draws" not in reasons(scene)):
            differing += 1
            print(f"{scene.page.name} on {scene['data']}\nold:\n{then}ours:\n{now}")
    print(f"{len(cases) - differing} of {len(cases)} scripts agree.")
    return bool(differing)


if __name__ == "__main__":
    sys.exit(main())
