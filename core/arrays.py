"""Names for the array types that the core passes around."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Int32s = NDArray[np.int32]
Bytes = NDArray[np.uint8]
Bools = NDArray[np.bool_]

# A kernel is compiled from its annotations. There, the names above mean one dimension.
Floats2D = Annotated[Floats, 2]
Floats3D = Annotated[Floats, 3]
Float32s2D = Annotated[NDArray[np.float32], 2]
Ints2D = Annotated[Ints, 2]
Ints3D = Annotated[Ints, 3]
Int32s2D = Annotated[Int32s, 2]
Bools2D = Annotated[Bools, 2]
