"""The recipe in docs/hosting.md, with every port on loopback."""

import os
import shutil
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import ExitStack

import pytest

from tests.driver import ROOT, free_port, serve

CLASSROOM = [sys.executable, "launch.py", "--classroom", "--server.address=127.0.0.1"]


def test_two_processes_behind_nginx(new_lab, tmp_path):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if nginx is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx was not found")
    front, *ports = (free_port() for _ in range(3))
    url = f"http://127.0.0.1:{front}"
    recipe = (ROOT / "docs" / "nginx.conf").read_text().replace("listen 8080", f"listen 127.0.0.1:{front}")
    recipe = recipe.replace(":8501;", f":{ports[0]};").replace(":8502;", f":{ports[1]};")
    (tmp_path / "nginx.conf").write_text(
        recipe.replace("add_header", "add_header Lab $upstream_addr; add_header")
    )

    with ExitStack() as stack:
        proxy = subprocess.Popen([nginx, "-p", tmp_path, "-c", tmp_path / "nginx.conf", "-g", "daemon off;"])
        stack.callback(proxy.wait)
        stack.callback(proxy.terminate)
        for port in ports:
            stack.enter_context(serve(CLASSROOM, port=port, env=os.environ | {"BOUNDARY_LAB_CODE": "sesame"}))

        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.urlopen(f"{url}/knn")
        seats = {urllib.request.urlopen(f"{url}/_stcore/health").headers["Lab"] for _ in range(40)}
        assert len(seats) == 2

        lab, used = new_lab(url), set()
        lab.page.on("response", lambda response: used.add(response.headers.get("lab")))
        lab.open("/knn?k=3&code=sesame").press("weights", "1 / distance")
        assert lab.wait_for(weights="distance").shows()["k"] == 3
        assert len(used - {None}) == 1
