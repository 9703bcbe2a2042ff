"""Installing: all that is imported is declared, and the wheel's command runs away from the checkout."""

import ast
import json
import os
import subprocess
import sys
import tomllib
import urllib.error
import urllib.request
import zipfile
from importlib.metadata import packages_distributions

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.driver import ROOT, serve

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
APP = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
REQUIREMENTS = [
    line.partition("#")[0] for line in (ROOT / "requirements.txt").read_text("utf-8").splitlines()
]


def declared(lines):
    return {canonicalize_name(Requirement(line).name) for line in lines if line.strip()}


def imported(*places):
    """The distributions that the Python files in these places import."""
    modules = set()
    for place in places:
        for path in [ROOT / place] if place.endswith(".py") else (ROOT / place).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    modules |= {alias.name.partition(".")[0] for alias in node.names}
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    modules.add(node.module.partition(".")[0])
    modules -= {*sys.stdlib_module_names, *(path.stem for path in ROOT.iterdir())}
    providers = packages_distributions()
    return {canonicalize_name(providers.get(module, [module])[0]) for module in modules}


def test_the_app_requires_just_what_it_imports():
    assert imported(*set(APP) - {"assets"}) == declared(REQUIREMENTS)


@pytest.mark.parametrize(("place", "extra"), [("tests", "test"), ("benchmarks", "bench")])
def test_an_extra_adds_the_rest(place, extra):
    assert imported(place) <= declared([*REQUIREMENTS, *PROJECT["project"]["optional-dependencies"][extra]])


def test_the_wheel_serves_the_app(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        folders = {name.partition("/")[0] for name in archive.namelist()}
    assert {name for name in folders if not name.endswith(".dist-info")} == {"boundary_lab"}

    command = [sys.executable, "-c", "from boundary_lab.launch import main; main()"]
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    with serve(command, cwd=tmp_path, env=env, stdout=subprocess.DEVNULL) as server:
        script = urllib.request.urlopen(f"{server.url}/lab/js/mount.js").read()
        assert script == (tmp_path / "site/boundary_lab/assets/js/mount.js").read_bytes()
        assert 0 <= json.load(urllib.request.urlopen(f"{server.url}/lab/progress"))["compiled"] <= 1
        stranger = urllib.request.Request(server.url, headers={"Host": "rebound.test"})
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.urlopen(stranger)
