"""The oracles that an attempt is given, and the faults that several trials look for."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from lecture_support._internal import Array, Query, Rule
from lecture_support.distributions import Distribution
from lecture_support.exercises._exercise import Settled, wrong
from lecture_support.oracles import Empirical, Exact, Oracle
from lecture_support.sample import Sample

Attempt = Callable[..., Any]


class Sealed(Oracle):
    """Answers as Empirical(S) does, but a query cannot learn S by keeping the rows it is given.

    The rows of S are shuffled among copies with the label flipped, the features flipped, or both.
    The copies do not count in the mean.
    """

    def __init__(self, S: Sample, rng: np.random.Generator) -> None:
        order = rng.permutation(4 * S.m)
        self._x = np.vstack([S.x, S.x, 1 - S.x, 1 - S.x])[order].astype(np.int64)
        self._y = np.concatenate([S.y, 1 - S.y, S.y, 1 - S.y])[order]
        self._x.flags.writeable = self._y.flags.writeable = False
        self._in_sample = order < S.m
        self._few_rows = Empirical(Sample(self._x[:64], self._y[:64]))
        self.rounds = 0

    def answer(self, query: Query) -> Array:
        self.rounds += 1
        self._few_rows.ask(query)  # refuses a faulty query in the usual words
        return np.asarray(query(self._x, self._y))[self._in_sample].mean(axis=0, dtype=float)


class _Hostile(Oracle):
    """Adds the next of `errors` to each exact answer, and starts again when they run out."""

    def __init__(self, D: Distribution, errors: Iterable[float]) -> None:
        self._exact, self._errors = Exact(D), itertools.cycle(errors)

    def answer(self, query: Query) -> Array:
        truth = self._exact.ask(query)
        return truth + np.fromiter(self._errors, float, np.size(truth)).reshape(np.shape(truth))


def require(condition: object, fault: str) -> None:
    """End the check with this fault, unless the condition holds."""
    if not condition:
        raise Settled(wrong(fault))


def a_rule(f: Any) -> Rule:
    require(callable(f), "Return a rule: a function from a table x to its 0/1 labels.")
    return f


def within_budget(oracle: Oracle, allowed: int) -> None:
    asked = oracle.queries
    require(asked <= allowed, f"It asks {asked:,} queries, where {allowed:,} are allowed.")


def hostile_oracles(D: Distribution, tau: float, rng: np.random.Generator) -> Iterator[Oracle]:
    """Forms of STAT(τ) that err by the whole of τ: up, down, and mixtures of the two."""
    first_differs = np.append(1, np.full(999, -1))  # as for a mean that is asked once, and reused
    for signs in ([1], [-1], first_differs, -first_differs, rng.choice([-1, 1], 1000)):
        yield _Hostile(D, tau * np.array(signs))


def within_error(D: Distribution, f: Any, allowed: float, case: str) -> None:
    error = 1 - replace(D, eta=0).accuracy(a_rule(f))
    require(error <= allowed + 1e-9, f"With {case}, its error is {error:.3g}.")
