"""Where compiled functions are kept: a private folder, named after all that their machine code depends on.

The cache only saves time, so nothing here raises: what cannot be read or written is compiled again.
"""

import hashlib
import logging
import os
import re
import shutil
import stat
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import filelock
import platformdirs

CORE = Path(__file__).resolve().parents[1]
KEPT_VERSIONS = 4  # a few installations or settings may share one root

_KEY_LENGTH = 16
_CHECKSUM_BYTES = hashlib.sha256().digest_size

log = logging.getLogger("boundary_lab")


def sources() -> list[Path]:
    """All of the core, since a kernel may take in a function or a constant from any file."""
    return sorted(CORE.rglob("[!.]*.py"))


@cache
def folder() -> Path | None:
    """None if there is no place that this user, and no other, can write."""
    key = _key()
    for root in _roots():
        try:
            _open(root / key)
        except OSError as error:
            log.info("Compiled kernels cannot be kept in %s: %s", root, error)
        else:
            _remove_old_versions(root)
            return (root / key).resolve()
    log.warning("Kernels will be compiled at each start. Set NUMBA_CACHE_DIR to a folder of your own.")
    return None


def has(name: str) -> bool:
    place = folder()
    return place is not None and os.access(place / name, os.F_OK)


def read(name: str) -> bytes | None:
    """None if it is missing or damaged. Damaged machine code would crash the process, hence the checksum."""
    if place := folder():
        with suppress(OSError):
            stored = (place / name).read_bytes()
            checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if hashlib.sha256(content).digest() == checksum:
                return content
    return None


def write(name: str, content: bytes = b"") -> None:
    if place := folder():
        draft = place / f"{uuid.uuid4().hex}.tmp"
        with suppress(OSError):
            try:
                draft.write_bytes(hashlib.sha256(content).digest() + content)
                draft.replace(place / name)
            finally:
                draft.unlink(missing_ok=True)


@contextmanager
def claim(name: str) -> Iterator[bool]:
    """Whether this process may make the entry: False while another is at it. A claim dies with its holder."""
    with ExitStack() as held:
        try:
            if place := folder():
                held.enter_context(filelock.FileLock(place / f"{name}.lock", timeout=0))
            free = True
        except filelock.Timeout:
            free = False
        except (OSError, NotImplementedError):  # a disk without locks: at worst the work is done twice
            free = True
        yield free


def _key() -> str:
    settings = sorted(item for item in os.environ.items() if re.match("NUMBA_(?!CACHE_DIR)", item[0]))
    libraries = [version(name) for name in ("numba", "llvmlite", "numpy")]
    digest = hashlib.sha256(repr((sys.version, libraries, settings)).encode())
    for path in sources():
        digest.update(path.relative_to(CORE).as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:_KEY_LENGTH]


def _roots() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen) / "boundary-lab"
        log.warning("NUMBA_CACHE_DIR is ignored: it must be writable by you, and by no other user.")
    yield CORE / "__pycache__" / "kernels"
    users = platformdirs.user_cache_path("boundary-lab", appauthor=False)
    if users.is_absolute():  # it begins with "~" for a user who has no home
        yield users / "kernels"


def _open(place: Path) -> None:
    """Make the folder, and see that it is private and writable. Entries are pickles, which can run code."""
    place = place.resolve()
    for step in (*reversed(place.parents), place):
        if not step.is_dir():
            step.mkdir(0o700, exist_ok=True)
        if _others_can_write(step, inside=step == place):
            raise PermissionError(f"other users can write to {step}")
    tempfile.TemporaryFile(dir=place).close()
    os.utime(place)  # marks it as in use


def _others_can_write(path: Path, *, inside: bool) -> bool:
    """In a sticky folder such as /tmp they can add files, but cannot replace a folder of ours."""
    if sys.platform == "win32":  # a folder made with mode 0o700, or in the user's profile, is private
        return False
    import grp
    import pwd

    status = path.stat()
    if status.st_uid not in (0, os.geteuid()):
        return True
    if status.st_mode & stat.S_ISVTX and not inside:
        return False
    if status.st_mode & stat.S_IWOTH:
        return True
    if not status.st_mode & stat.S_IWGRP:
        return False
    try:  # many systems give each user a group of their own
        return grp.getgrgid(status.st_gid).gr_name != pwd.getpwuid(os.geteuid()).pw_name
    except KeyError:
        return True


def _remove_old_versions(root: Path) -> None:
    with suppress(OSError):
        versions = sorted(root.glob("[0-9a-f]" * _KEY_LENGTH), key=lambda path: path.stat().st_mtime_ns)
        for old in versions[:-KEPT_VERSIONS]:
            shutil.rmtree(old, ignore_errors=True)
