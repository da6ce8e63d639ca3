"""Random inputs, oracles and tests that several exercises share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lecture_support._internal.types import Array, Query
from lecture_support.distributions import Distribution
from lecture_support.oracles import Exact, Oracle

Attempt = Callable[..., Any]


def table(rng: np.random.Generator, m: int = 12, d: int = 4) -> dict[str, Any]:
    """Ordinary whole numbers, which the student may change."""
    return {"x": rng.integers(0, 2, (m, d)), "y": rng.integers(0, 2, m)}


def fraction(rng: np.random.Generator, low: float, high: float) -> float:
    """A number that is short enough to check by hand."""
    return round(rng.uniform(low, high), 2)


def whole(rng: np.random.Generator, low: int, high: int) -> int:
    return int(rng.integers(low, high + 1))


def some(rng: np.random.Generator, d: int, size: int) -> Array:
    """So many of the d features, in order."""
    return np.sort(rng.permutation(d)[:size])


class Hostile(Oracle):
    """STAT(τ) that always errs by the whole of τ: up, down, or each way at random."""

    def __init__(self, distribution: Distribution, tau: float, rng: np.random.Generator) -> None:
        self._exact, self._rng = Exact(distribution), rng
        self._errors = ([tau], [-tau], [-tau, tau])[rng.integers(3)]

    def answer(self, query: Query) -> Array:
        truth = self._exact.ask(query)
        return truth + self._rng.choice(self._errors, np.shape(truth))


def too_many(oracle: Oracle, allowed: int) -> str | None:
    if oracle.queries > allowed:
        return f"It asks {oracle.queries:,} queries, where {allowed:,} are allowed."
    return None


def no_rule(f: Any) -> str | None:
    return None if callable(f) else "Return a rule: a function from a table x to its 0/1 labels."
