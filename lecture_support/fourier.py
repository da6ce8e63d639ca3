"""The Fourier view of a query: how much it says about each parity."""

import numpy as np
from numpy.typing import ArrayLike

from lecture_support._internal import bits, checks, rowwise
from lecture_support._internal.types import Array, Query

__all__ = ["cube", "spectrum", "walsh_hadamard"]


def cube(d: int) -> Array:
    """All 2^d rows of d bits. Row n holds the bits of n, lowest first, and so names a set too."""
    return bits.cube(checks.enumerable(d))


def walsh_hadamard(values: ArrayLike) -> Array:
    """For each set T, the sum over the cube of values[x] · (-1)^(parity of x on T).

    Each of the d passes settles one bit, so the cost is d·2^d and not 4^d.
    """
    v = checks.numeric("values", values).astype(float)
    if v.ndim != 1 or len(v).bit_count() != 1:
        raise ValueError(f"Give one value for each of the 2^d rows; got shape {v.shape}.")
    for _ in range(len(v).bit_length() - 1):
        v = np.concatenate([v[0::2] + v[1::2], v[0::2] - v[1::2]])
    return v


def spectrum(query: Query, d: int) -> Array:
    """For each parity, the query's mean under its labels less the mean under coin-flip labels."""
    rowwise.check_on_the_cube(query, cube(d), stored=True)
    at_zero, at_one = on_both_labels(query, cube(d))
    if at_zero.ndim != 1:
        raise ValueError("spectrum takes one query, not a batch. Return one value for each row.")
    return walsh_hadamard(np.subtract(at_zero, at_one, dtype=float) / 2) / len(at_zero)


def on_both_labels(query: Query, x: Array) -> tuple[Array, Array]:
    """The query's values with every label 0, and with every label 1."""
    zeros, ones = (checks.frozen(np.full(len(x), label, dtype=np.int64)) for label in (0, 1))
    return checks.query_values(query, x, zeros), checks.query_values(query, x, ones)
