"""Matrix products on the shared thread pool."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import LibController, ThreadpoolController

_lock = Lock()
_limit = ExitStack()
_users = 0


@cache
def _libraries() -> list[LibController]:
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS's own threads fight the pool's. The limit is process-wide, so the last user to leave lifts it."""
    global _users
    with _lock:
        if not _users:
            for library in _libraries():
                _limit.callback(library.set_num_threads, library.get_num_threads())
                library.set_num_threads(1)
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()
