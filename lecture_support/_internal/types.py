"""Names for the kinds of thing that the package passes around."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Rule = Callable[[Array], Any]  # x -> one label for each row
Query = Callable[[Array, Array], Any]  # (x, y) -> m values in [0, 1], or m × k
Seed = int | np.integer[Any] | np.random.Generator | None
