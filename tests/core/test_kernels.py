"""What lets the kernels be compiled ahead of their first call, and each only once."""

import subprocess
import sys
from importlib import import_module

import numpy as np
import pytest

import core
from core.arrays import Floats
from core.fast import cache, workers
from core.fast.functions import DEFINED
from core.kernels import kernel, part, step
from core.shading import shade


def call_every_kernel():
    random = np.random.default_rng(0)
    X = random.normal(size=(5000, 20))
    y = (X[:, 0] * X[:, 1] > 0).astype(int)
    for name in dir(core):
        if name.endswith(("Classifier", "Regressor")):
            model = getattr(core, name)().fit(X[:60, :2], y[:60])
            model.predict(X[:9, :2])
            core.surface(model, [0, 1], [0, 1])
    for width in (2, 20):  # the k-d tree, and the screen
        core.KNNClassifier().fit(X[:, :width], y).predict(X[:300, :width])
    categories = np.where(X > 0, "a", "b")
    knn = core.KNNClassifier().fit(categories, y)
    knn.staged_answers(knn.encode(categories[:99]), [1, 2])
    knn.neighbours(np.zeros(20))
    core.ForestClassifier(3).fit(X[:60], y[:60]).out_of_bag()
    tree = core.TreeClassifier(ccp_alpha=0.01).fit(X[:60], y[:60])
    tree.working(1)
    shade(np.eye(2), np.arange(2), 4)


def test_annotations_give_the_types_that_kernels_are_called_with():
    """Otherwise the workers compile a version that nobody calls, and the first visitor waits for another."""
    for module in workers.kernel_modules():
        import_module(module)
    call_every_kernel()
    ours = [function for function in DEFINED if function.__module__.startswith("core.")]
    called = {one for function in ours if function.signatures for one in (function, *function.callees)}
    assert [function.__name__ for function in ours if function not in called] == []
    for function in ours:
        writable = [one for one in function.signatures if "readonly" not in " ".join(map(str, one))]
        assert writable in ([], [function.declared]), function.__name__


def test_workers_begin_without_the_slow_imports():
    script = f"import sys, core.fast.workers, {', '.join(workers.FIRST_MODULES)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=cache.CORE.parent, text=True).split()
    assert not {"sklearn", "pandas"} & set(loaded)


@step
def square(x: float) -> float:
    return x * x


@part
def sum_of_squares(values: Floats, first: int) -> float:
    total = 0.0
    for value in values[first:]:
        total += square(value)
    return total


@kernel
def twice(values: Floats) -> float:
    return sum_of_squares(values, 0) + sum_of_squares(values, np.int32(1))


def test_a_part_is_compiled_once_and_not_copied_into_its_caller(monkeypatch):
    monkeypatch.setattr(cache, "folder", lambda: None)
    assert twice(np.array([1.0, 2.0, 3.0])) == 27
    [inner], [outer] = sum_of_squares.overloads.values(), twice.overloads.values()
    assert outer.library.get_function(inner.fndesc.mangled_name).is_declaration


def test_python_cannot_call_a_part():
    with pytest.raises(TypeError, match="Only kernels"):
        sum_of_squares(np.ones(2), 0)
