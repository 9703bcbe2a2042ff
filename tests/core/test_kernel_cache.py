"""The kernel cache, through real processes that run a small kernel in a copy of the core."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import filelock
import pytest

from core.fast import cache

SMALL = """
from core.kernels import kernel
from core.small_parts import scaled

@kernel
def answer(x: int) -> int:
    return scaled(x) + 1
"""
SMALL_PARTS = """
from core.kernels import part, step

FACTOR = 2

@step
def times(x: int, factor: int) -> int:
    return x * factor

@part
def scaled(x: int) -> int:
    return times(x, FACTOR)
"""
OVERRUN = """
from core.arrays import Ints
from core.kernels import kernel, part

@part
def beyond(values: Ints) -> int:
    return values[len(values)]

@kernel
def outer(values: Ints) -> int:
    return beyond(values)

def tried(values):
    try:
        return outer(values)
    except IndexError:
        return -1
"""
ASK = """
import json
from core.fast.functions import DEFINED
from core.small import answer
print(json.dumps([answer(10), sorted(one.__name__ for one in DEFINED if one.stats.cache_misses)]))
"""
ALL = ["answer", "scaled", "times"]

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions and a movable home")


class Copy:
    """The compiling machinery, with the small kernel as its only one."""

    def __init__(self, root):
        self.root, self.core, self.chosen = root, root / "core", root / "chosen"
        shutil.copytree(cache.CORE, self.core, ignore=shutil.ignore_patterns("__pycache__"))
        for path in self.core.rglob("*.py"):
            if b"\nfrom core.kernels import" in path.read_bytes():
                path.write_text("")
        (self.core / "small.py").write_text(SMALL)
        (self.core / "small_parts.py").write_text(SMALL_PARTS)
        home = str(root / "home")
        self.env = os.environ | {"NUMBA_CACHE_DIR": str(self.chosen), "HOME": home, "XDG_CACHE_HOME": home}

    def run(self, script=ASK):
        command = [sys.executable, "-B", "-c", script]
        done = subprocess.run(
            command, cwd=self.root, env=self.env, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stderr
        self.said = done.stderr
        return json.loads(done.stdout)

    def folder(self):
        return Path(self.run("import json, core.fast.cache as c; print(json.dumps(str(c.folder())))"))

    def entry(self, name):
        [path] = self.chosen.rglob(f"{name}-{'?' * 16}")
        return path


@pytest.fixture
def copy(tmp_path):
    return Copy(tmp_path.resolve())


def test_a_change_in_another_file_reaches_the_kernel(copy):
    assert copy.run() == [21, ALL]
    assert copy.run() == [21, []]
    (copy.core / "small_parts.py").write_text(SMALL_PARTS.replace("FACTOR = 2", "FACTOR = 3"))
    assert copy.run() == [31, ALL]


def test_damaged_entries_are_mended(copy):
    copy.run()
    whole = copy.entry("scaled").read_bytes()
    copy.entry("scaled").write_bytes(whole[: len(whole) // 2])
    assert copy.run() == [21, ["scaled"]]

    flipped = bytearray(copy.entry("answer").read_bytes())
    flipped[len(flipped) // 3] ^= 1
    copy.entry("answer").write_bytes(flipped)
    copy.entry("times").write_bytes(b"")
    copy.entry("scaled").unlink()
    assert copy.run() == [21, ALL]
    assert copy.run() == [21, []]


@posix
def test_kernels_run_with_nowhere_to_write(copy):
    for place in (copy.chosen, copy.core / "__pycache__", copy.root / "home"):
        place.write_text("A file in a folder's place stops even root.")
    assert copy.run() == [21, ALL]
    assert "compiled at each start" in copy.said


@posix
def test_only_a_private_folder_is_used(copy):
    private = copy.folder()
    assert private.is_relative_to(copy.chosen)

    private.chmod(0o1777)
    assert copy.folder().is_relative_to(copy.core)
    assert "NUMBA_CACHE_DIR is ignored" in copy.said

    private.chmod(0o700)
    copy.chosen.chmod(0o777)  # then others could swap the folder for their own
    (copy.core / "__pycache__").chmod(0o777)
    assert copy.folder().is_relative_to(copy.root / "home")

    copy.chosen.chmod(0o1777)
    assert copy.folder() == private


def test_old_versions_go(copy):
    folders = []
    for number in range(cache.KEPT_VERSIONS + 2):
        (copy.core / "edited.py").write_text(f"NUMBER = {number}")
        folders.append(copy.folder())
    assert set(folders[0].parent.iterdir()) == set(folders[2:])


def test_bounds_checks_get_their_own_machine_code(copy):
    (copy.core / "overrun.py").write_text(OVERRUN)
    script = "import numpy, core.overrun as o; print(o.tried(numpy.arange(9)[:2]))"
    copy.env["NUMBA_BOUNDSCHECK"] = "0"
    assert copy.run(script) == 2
    copy.env["NUMBA_BOUNDSCHECK"] = "1"
    assert copy.run(script) == -1


def test_workers_fill_the_cache_once(copy):
    fill = "from core.fast import workers; print([worker.wait() for worker in workers.start()])"
    assert set(copy.run(fill)) == {0}
    assert copy.run() == [21, []]
    assert copy.run(fill) == []


def test_a_process_that_never_finishes_its_part_holds_nobody_up(copy):
    copy.run()
    entry = copy.entry("scaled")
    entry.unlink()
    with filelock.FileLock(f"{entry}.lock"):
        assert copy.run() == [21, ["scaled"]]
