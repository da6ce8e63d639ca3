"""Lecture 9, last observation: replicable SQs. The seed is the lecture's shared randomness r."""

from __future__ import annotations

import numpy as np

from lecture_support._internal import Array, Query, checked, checks
from lecture_support.oracles.oracle import Oracle, an_oracle


class Replicable(Oracle):
    """Rounds each answer to the middle of a cell of a grid. See notebook 05.

    Each query gets a grid with a new random offset, which the seed fixes.

    Parameters
    ----------
    oracle : Oracle
        Gives the answers before rounding, usually `Empirical(S)`.
    width : float
        The width of a cell of the grid. An answer in [0, 1] moves by at most half of it.
    seed : int
        Two oracles with the same seed draw the same grids.

    Examples
    --------
    >>> labs = Sample([[0.500]], [0]), Sample([[0.501]], [0])
    >>> a, b = (Replicable(Empirical(S), 0.2, seed=7).ask(lambda x, y: x[:, 0]) for S in labs)
    >>> a == b
    True
    """

    @checked(oracle=an_oracle, width=checks.grid_width, seed=checks.shared_seed)
    def __init__(self, oracle: Oracle, width: float, seed: int) -> None:
        self._oracle, self._width, self._shared = oracle, width, np.random.default_rng(seed)

    def answer(self, query: Query) -> Array:
        means, width = np.clip(self._oracle.ask(query), 0, 1), self._width
        offset = self._shared.uniform(0, width, np.shape(means))
        left = offset + width * np.floor((means - offset) / width)
        return (np.maximum(left, 0) + np.minimum(left + width, 1)) / 2  # the middle of the cell
