"""Whether a query acts row by row: does a row get the same value in other company?

Each query is first tried on two small tables of the oracle's own rows. A slip of broadcasting
shows there, before it can fill the memory.
"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from lecture_support._internal import checks
from lecture_support._internal.types import Array, Query

MANY, FEW = 48, 32  # rows; multiples of 16, since BLAS rounds a table's last few rows differently
SLACK = 1e-5  # enough for single precision
REPEATS = 8  # a difference that comes back so often is not a random query's own coin

CROSSED = (
    "The query pairs each row with other rows, so its output depends on the number of rows. "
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


def width(query: Query, x: Array, y: Array, *, stored: bool) -> int | None:
    """How many values the query gives each row, or None if it needs the whole table at once.

    That is so when it holds a vector with an entry for each row, which `stored` allows.
    """
    rows = np.arange(MANY) * len(x) // MANY

    def on(chosen: Array) -> Array:
        with np.errstate(all="ignore"):
            return checks.query_values(query, checks.frozen(x[chosen]), checks.frozen(y[chosen]))

    try:
        values = on(rows)
        places = _lopsided(values, y[rows])
        again = on(rows[places])
    except checks.BadValues:
        raise
    except (ValueError, IndexError):
        _refuse_a_crossing(query, x, y)
        rows = np.arange(len(x))
        values = _on_the_whole(query, x, y)
    else:
        if again.shape[1:] != values.shape[1:] or _is_outer(values, x, y[rows]):
            raise ValueError(CROSSED)
        if not _differ(values[places], again, lambda: (on(rows)[places], on(rows[places]))):
            return max(1, values[0].size)
        if _differ(values[:FEW], on(rows[:FEW]), lambda: (on(rows)[:FEW], on(rows[:FEW]))):
            raise ValueError(POOLED)
    _refuse_pooling(on, rows, values, y[rows])
    if not stored:
        raise ValueError(f"This query's values depend on where a row stands. {STORED}")
    return None


def check_on_the_cube(query: Query, x: Array, *, stored: bool) -> None:
    """The cube has no labels of its own, so any will do that has both."""
    width(query, x, np.bitwise_count(np.arange(len(x))).astype(np.int64) % 2, stored=stored)


def _lopsided(values: Array, labels: Array) -> Array:
    """Rows unlike the rest, so that a mean or a median over them moves; and a few of all kinds."""
    order = np.lexsort((labels, values.reshape(MANY, -1)[:, :1].sum(axis=1)))
    return np.concatenate([order[2:-2:6], order[2:14], order[2:14]])


def _differ(one: Array, other: Array, anew: Callable[[], tuple[Array, Array]]) -> bool:
    def same(a: Array, b: Array) -> bool:
        return np.array_equal(a, b) or (a.shape == b.shape and np.allclose(a, b, 0, SLACK))

    return not same(one, other) and all(
        all(map(same, anew(), (one, other))) for _ in range(REPEATS)
    )


def _is_outer(values: Array, x: Array, labels: Array) -> bool:
    """Whether each row's label is compared with all m entries of a stored vector."""
    if values.shape[1:] != (len(x),) or len(x) < FEW or x.shape[1] >= len(x):
        return False
    first = values[0] == 1
    return bool(first.any() > first.all()) and np.array_equal(
        values, first ^ (labels != labels[0])[:, None]
    )


def _refuse_a_crossing(query: Query, x: Array, y: Array) -> None:
    """For a query that failed on a few rows: did it lay them along the wrong axis?"""
    shapes = []
    for count in (MANY, FEW):
        rows = np.arange(count) % len(x)
        try:
            shapes.append(np.shape(query(x[rows], y[rows])))
        except (ValueError, IndexError) as error:
            shapes.append(getattr(error, "shape", ()))
    if [shape[1:] for shape in shapes] == [(MANY,), (FEW,)]:
        raise ValueError(f"The query returned shape {shapes[0]} for {MANY} rows. {CROSSED}")
    side = np.arange(2 + (len(x) == 2))

    def fits(columns: int) -> bool:
        with suppress(ValueError, IndexError):
            table = x[np.ix_(side % len(x), np.arange(columns) % x.shape[1])]
            return np.shape(query(table, y[side % len(x)]))[:1] == side.shape
        return False

    if fits(len(side)) and not fits(len(side) + 1):  # x == y works on square tables alone
        raise ValueError(CROSSED)


def _on_the_whole(query: Query, x: Array, y: Array) -> Array:
    try:
        return checks.query_values(query, x, y)
    except (ValueError, IndexError) as error:
        if not any(word in str(error) for word in ("broadcast", "Lengths", "boolean index")):
            raise
        raise ValueError(
            f"The query's arrays do not fit {len(x):,} rows: {str(error).strip()}. To compare "
            f"each feature with the label, write x == y[:, None]. {STORED}"
        ) from error


def _refuse_pooling(
    on: Callable[[Array], Array], rows: Array, values: Array, labels: Array
) -> None:
    """Keep every other row in its place, and make the rest all alike."""
    for start, filler in ((0, labels.argmin()), (1, labels.argmax())):
        kept = slice(start, None, 2)
        mixed = np.full_like(rows, rows[filler])
        mixed[kept] = rows[kept]

        def both(kept: slice = kept, mixed: Array = mixed) -> tuple[Array, Array]:
            return on(rows)[kept], on(mixed)[kept]

        if _differ(values[kept], on(mixed)[kept], both):
            raise ValueError(POOLED)
