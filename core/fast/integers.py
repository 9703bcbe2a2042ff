"""Integer casts for kernels."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

# An index that is known not to be negative, which saves a test in the innermost loops.
unsigned = cast(Callable[[Any], int], np.uint64)
# A 64-bit integer, from a narrower or an unsigned one, or from a bool.
signed = cast(Callable[[Any], int], np.int64)
