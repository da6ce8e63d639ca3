"""Evaluating a query a block of rows at a time, so that memory stays small."""

from collections.abc import Iterator

import numpy as np

from lecture_support._internal import bits, checks, rowwise
from lecture_support._internal.types import Array, Query

MAX_BLOCK = 2**16 - 1  # rows whose count of ones fits in 16 bits
MIN_BLOCK = 16  # rows; with fewer, adding up the blocks costs more than the query


def blocks(query: Query, x: Array, y: Array, *, stored: bool) -> Iterator[tuple[slice, Array]]:
    """Each block's rows, and the query's values. `stored`: these rows are all that is asked of."""
    width, size = rowwise.width(query, x, y, stored=stored), len(x)
    if width is not None:
        size = max(MIN_BLOCK, min(MAX_BLOCK, bits.BLOCK // max(x.shape[1], width)))
    for start in range(0, len(x), size):
        rows = slice(start, start + size)
        values = checks.query_values(query, x[rows], y[rows])
        if width not in (None, max(1, values[0].size)):
            raise ValueError(
                "The shape of the query's output depends on which rows it is given. A query must "
                "act row by row, and give each row equally many values."
            )
        yield rows, values


def total(
    query: Query, x: Array, y: Array, weights: Array | None = None, *, stored: bool = True
) -> Array:
    """The sum of the query over the rows, each times its weight."""
    result = np.array(0.0)
    for rows, values in blocks(query, x, y, stored=stored):
        if weights is not None:
            result = result + weights[rows] @ values
        elif values.dtype == bool and values[0].size > 32:  # wide and narrow-typed: far quicker
            counter = np.min_scalar_type(len(values))
            result = result + values.view(np.uint8).sum(axis=0, dtype=counter)
        else:
            result = result + np.ones(len(values)) @ values
    return result
