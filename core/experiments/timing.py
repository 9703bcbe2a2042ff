"""How long a fit takes."""

from numba.core.event import install_recorder
from sklearn.base import clone

from core.data.split import Split
from core.model import Model
from core.work import working_time

TRIES = 2
LONG_ENOUGH = 0.02  # seconds; a shorter fit is too easily disturbed to be timed once


def timed_fit(model: Model, split: Split) -> tuple[Model, float]:
    """The fitted model, and the seconds of the quickest fresh fit.

    A fit during which a kernel was compiled or loaded is repeated.
    """
    times = []
    for _ in range(TRIES):
        fitted = clone(model)
        with install_recorder("numba:compiler_lock") as compiling:
            started = working_time()
            split.fit(fitted)
            times.append(working_time() - started)
        if not compiling.buffer and min(times) >= LONG_ENOUGH:
            break
    return fitted, min(times)
