"""Returns freed memory to the operating system, which allocators are slow to do by themselves."""

import ctypes
import gc
import platform

import pyarrow as pa

M_ARENA_MAX = -8  # from glibc's malloc.h

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
# Each further arena keeps up to 64 MB that `malloc_trim` cannot reach. This is set on import, because every
# thread that starts before it gets an arena, for good.
if _glibc:
    _glibc.mallopt(M_ARENA_MAX, 1)


def prepare() -> None:
    """Call it once, before the first visitor comes."""
    # Arrow's own allocator keeps a reserve for each thread, which no other thread can release.
    pa.set_memory_pool(pa.system_memory_pool())
    # The libraries' objects never die, and a full collection would stop every thread to look at them all.
    gc.freeze()


def give_back() -> None:
    gc.collect()  # scenes and their models lie in reference cycles
    if _glibc:
        _glibc.malloc_trim(0)
