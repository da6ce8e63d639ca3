"""Whether a query acts row by row: does a row get the same value beside other rows?

Each query is first tried on two small tables of the oracle's own rows. A slip of broadcasting
shows there, before it can fill the memory.
"""

from collections.abc import Callable

import numpy as np

from lecture_support._internal import Array, Query
from lecture_support._internal.checks import BadValues
from lecture_support._internal.queries import handed_over

MANY, FEW = 48, 32  # rows; multiples of 16, since BLAS rounds a table's last few rows differently
SLACK = 1e-5  # enough for single precision
REPEATS = 8  # a difference that comes back so often is not a random query's own coin

CROSSED = (
    "The query pairs each row with other rows, so its shape depends on the number of rows. "
    "Write x == y[:, None] for all features, and x[:, 0] == y or f(x) == y for one column."
)
POOLED = (
    "A query must act row by row, but this one gives a row a value that depends on the other "
    "rows, as y.mean() or x.max() would. Ask for such a number first, and use it as a constant."
)
STORED = (
    "A stored vector belongs to the rows of one sample, so it needs an oracle that holds just "
    "those, such as Empirical(S) or Ladder(S). Elsewhere, work from the rows given: f(x) == y."
)


def width(query: Query, x: Array, y: Array, stored: bool) -> int | None:
    """How many values the query gives each row, or None if it needs the whole table at once."""

    def on(chosen: Array) -> Array:
        with np.errstate(all="ignore"):
            return query(handed_over(x, chosen), y[chosen])

    rows, fits = np.arange(MANY) * len(x) // MANY, True
    try:
        values = on(rows)
        # Mostly rows with low values, so that a mean or a median over them would move.
        order = np.lexsort((y[rows], values.reshape(MANY, -1)[:, :1].sum(axis=1)))
        places = np.concatenate([order[2:-2:6], order[2:14], order[2:14]])
        again = on(rows[places])
    except (ValueError, IndexError) as error:
        if isinstance(error, BadValues):
            raise
        fits = False
    if fits:
        if again.shape[1:] != values.shape[1:] or _is_outer(values, x, y[rows]):
            raise ValueError(CROSSED)
        if not _differ(values[places], again, lambda: (on(rows)[places], on(rows[places]))):
            return max(1, values[0].size)
        _refuse_pooling(on, rows, values, rows[:FEW], slice(FEW))
    else:
        _refuse_a_crossing(query, x, y)
        try:
            rows, values = np.arange(len(x)), query(x, y)
        except (ValueError, IndexError) as error:
            if not any(word in str(error) for word in ("broadcast", "Lengths", "boolean index")):
                raise
            raise ValueError(
                f"The query's arrays do not fit {len(x):,} rows: {str(error).strip()}. To compare "
                f"each feature with the label, write x == y[:, None]. {STORED}"
            ).with_traceback(error.__traceback__) from None
    for start, filler in ((0, y[rows].argmin()), (1, y[rows].argmax())):
        mixed = np.where(np.arange(len(rows)) % 2 == start, rows, rows[filler])
        _refuse_pooling(on, rows, values, mixed, slice(start, None, 2))
    if not stored:
        raise ValueError(f"This query's values depend on where a row stands. {STORED}")
    return None


def _differ(one: Array, other: Array, anew: Callable[[], tuple[Array, Array]]) -> bool:
    def same(a: Array, b: Array) -> bool:
        return np.array_equal(a, b) or (a.shape == b.shape and np.allclose(a, b, 0, SLACK))

    return not same(one, other) and all(
        all(map(same, anew(), (one, other))) for _ in range(REPEATS)
    )


def _refuse_pooling(
    on: Callable[[Array], Array], rows: Array, values: Array, others: Array, kept: slice
) -> None:
    """`others` has the kept rows in their old places, so those must keep their values."""
    if _differ(values[kept], on(others)[kept], lambda: (on(rows)[kept], on(others)[kept])):
        raise ValueError(POOLED)


def _is_outer(values: Array, x: Array, labels: Array) -> bool:
    """Whether each row's label is compared with all m entries of a stored vector."""
    if values.shape[1:] != (len(x),) or len(x) < FEW or x.shape[1] >= len(x):
        return False
    first, flipped = values[0] == 1, labels != labels[0]
    return bool(first.any() > first.all()) and np.array_equal(values, first ^ flipped[:, None])


def _refuse_a_crossing(query: Query, x: Array, y: Array) -> None:
    """For a query that failed on a few rows: did it lay them along the wrong axis?"""

    def shape(m: int, d: int) -> tuple[int, ...]:
        rows = np.arange(m) % len(x)
        try:
            return query(x[np.ix_(rows, np.arange(d) % x.shape[1])], y[rows]).shape
        except (ValueError, IndexError) as error:
            return getattr(error, "shape", ())

    side = 2 + (len(x) == 2)  # x == y works on square tables alone
    square_only = shape(side, side)[:1] == (side,) != shape(side, side + 1)[:1]
    if square_only or all(shape(m, x.shape[1])[1:] == (m,) for m in (MANY, FEW)):
        raise ValueError(CROSSED)
