"""Names for the arrays that pixels travel in."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

#: An 8-bit picture of one channel.
Pixels = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]
