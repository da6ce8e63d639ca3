"""Random inputs that several exercises share."""

from typing import Any

import numpy as np

from lecture_support._internal import Array, Rule


def table(rng: np.random.Generator, m: int = 12, d: int = 4) -> dict[str, Any]:
    """Features and labels as plain arrays, which an attempt may write to."""
    return {"x": rng.integers(0, 2, (m, d)), "y": rng.integers(0, 2, m)}


def fraction(rng: np.random.Generator, low: float, high: float) -> float:
    """A number that is short enough to check by hand."""
    return round(rng.uniform(low, high), 2)


def whole(rng: np.random.Generator, low: int, high: int) -> int:
    return int(rng.integers(low, high + 1))


def some(rng: np.random.Generator, d: int, size: int) -> Array:
    """`size` of the d features, in increasing order."""
    return np.sort(rng.permutation(d)[:size])


def negating(rule: Rule, negated: Array | int) -> Rule:
    """The rule, with each feature reversed where `negated` is 1."""
    return lambda x: rule(x ^ negated)
