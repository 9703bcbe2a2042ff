"""The wheel holds the whole app under one folder, and its command runs away from the checkout."""

import json
import os
import subprocess
import sys
import urllib.error
import urllib.request
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.driver import ROOT, serve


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
        # Only the packaged config.toml limits the host names.
        stranger = urllib.request.Request(server.url, headers={"Host": "rebound.test"})
        with pytest.raises(urllib.error.HTTPError, match="400"):
            urllib.request.urlopen(stranger)
