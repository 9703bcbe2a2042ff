"""Compiled functions: each is one entry of the cache, which any process may make."""

import gc
import hashlib
import pickle
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from typing import Any, NoReturn

from numba import types
from numba.core.caching import NullCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

from core.fast import cache, compiler
from core.fast.signatures import Signature, declared_signature

PATIENCE = 2.0  # seconds to wait for another process's work; it may be suspended, or starved of time

DEFINED: list["Compiled"] = []  # in the order of their import


class Compiled(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        shared = {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True}
        super().__init__(function, targetoptions=shared | options, pipeline_class=compiler.Compiler)
        self._cache = _Entries(self)
        DEFINED.append(self)

    @cached_property
    def declared(self) -> Signature:
        """Arguments of other types, such as read-only arrays, are compiled for when they come."""
        return declared_signature(self.py_func)

    @cached_property
    def entry(self) -> str:
        return self.entry_for(self.declared)

    def entry_for(self, signature: Signature) -> str:
        variant = repr((signature, self.targetctx.codegen().magic_tuple()))  # a disk may serve several CPUs
        return f"{self.__name__}-{hashlib.sha256((self.__module__ + variant).encode()).hexdigest()[:16]}"

    @cached_property
    def callees(self) -> list["Compiled"]:
        """The compiled functions that it calls, directly or not, each after its own callees."""
        named = map(self.py_func.__globals__.get, self.py_func.__code__.co_names)
        direct = [callee for callee in named if isinstance(callee, Compiled)]
        return list(dict.fromkeys(one for callee in direct for one in (*callee.callees, callee)))

    @property
    def is_ready(self) -> bool:
        return self.declared in self.overloads or cache.has(self.entry)

    @property
    def is_awaited(self) -> bool:
        return cache.has(f"{self.entry}.awaited")

    def compile(self, signature: Signature) -> Any:
        if tuple(signature) == self.declared and not self.is_ready:
            for function in (*self.callees, self):
                cache.write(f"{function.entry}.awaited")
            for _ in compile_together([self]):
                pass
        return self.compile_here(signature)

    def compile_here(self, signature: Signature) -> Any:
        with global_compiler_lock, _collector_paused():
            return super().compile(signature)

    def get_call_template(self, arguments: Signature, keywords: Any) -> Any:
        """Numba would compile a callee again for a constant, or for a narrower integer."""
        widened = [
            wanted if wanted == types.int64 and isinstance(given, types.Integer) else given
            for given, wanted in zip(arguments, self.declared, strict=True)
        ]
        return super().get_call_template(tuple(widened), keywords)


class Inner(Compiled):
    """A function that only compiled code can call."""

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        super().__init__(function, no_cpython_wrapper=True, **options)

    def __call__(self, *arguments: Any) -> NoReturn:
        """Numba would jump to a null address."""
        raise TypeError(f"Only kernels can call {self.__name__}. To call it from Python, make it a kernel.")


def compile_together(functions: Iterable[Compiled]) -> Iterator[None]:
    """Get these and their callees ready, sharing the work with other processes. Yields after each turn."""
    waiting = list(dict.fromkeys(one for function in functions for one in (*function.callees, function)))
    last_work = time.monotonic()
    while waiting := [function for function in waiting if not function.is_ready]:
        possible = [function for function in waiting if not any(one in waiting for one in function.callees)]
        possible.sort(key=lambda function: not function.is_awaited)
        if any(map(_compile_if_free, possible)):
            last_work = time.monotonic()
        elif time.monotonic() - last_work > PATIENCE:
            possible[0].compile_here(possible[0].declared)
        else:
            time.sleep(0.02)
        yield


def _compile_if_free(function: Compiled) -> bool:
    with global_compiler_lock, cache.claim(function.entry) as free:
        if free:
            function.compile_here(function.declared)
        return free


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The compiler makes millions of objects, and collecting them as it goes is slow."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class _Entries(NullCache):  # type: ignore[misc]
    """One function's entries. Each names the callees whose machine code it refers to."""

    def __init__(self, function: Compiled) -> None:
        self.function = function

    def save_overload(self, signature: Signature, result: compiler.Result) -> None:
        links = [
            (callee.__module__, callee.__name__, arguments)
            for callee in DEFINED
            for arguments, built in callee.overloads.items()
            if built.library in result.library.callees
        ]
        cache.write(self.function.entry_for(signature), pickle.dumps((links, compiler.packed(result))))

    def load_overload(self, signature: Signature, context: Any) -> compiler.Result | None:
        content = cache.read(self.function.entry_for(signature))
        if content is None:
            return None
        context.refresh()
        links, state = pickle.loads(content)
        libraries = []
        for module, name, arguments in links:
            callee = getattr(import_module(module), name)
            callee.compile(arguments)
            libraries.append(callee.overloads[arguments].library)
        return compiler.unpacked(context, state, libraries)
