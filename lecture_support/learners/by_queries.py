"""Learners that never see a row. All that they know comes from `oracle.ask`."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lecture_support._internal import checks
from lecture_support._internal.boundary import checks as checking
from lecture_support._internal.checks import first_columns, query_values, whole
from lecture_support._internal.checks import predictions as labels
from lecture_support._internal.types import Array, Query, Rule
from lecture_support.concepts import Halfspace, Majority, Or
from lecture_support.oracles import Denoised, Oracle
from lecture_support.oracles.base import checked


class _Wide(Oracle):
    """Passes queries on, and refuses data with fewer than d features."""

    def __init__(self, oracle: Oracle, d: int) -> None:
        self._oracle, self._d = checked(oracle), d

    def answer(self, query: Query) -> Array:
        return self._oracle.ask(lambda x, y: query(first_columns(x, self._d), y))


class _OfBits(_Wide):
    """Refuses features that are not bits, too. The package keeps bits, and only bits, as int8."""

    def answer(self, query: Query) -> Array:
        return super().answer(
            lambda x, y: query(x if x.dtype == np.int8 else checks.bits("This learner", x), y)
        )


def _has_d_bits(arguments: dict[str, Any]) -> None:
    _has_d_features(arguments, _OfBits)


def _has_d_features(arguments: dict[str, Any], guard: type[_Wide] = _Wide) -> None:
    arguments["d"] = whole("d", arguments["d"])
    arguments["oracle"] = guard(arguments["oracle"], arguments["d"])


def _step_length(rate: Any) -> float | None:
    return None if rate is None else checks.positive("rate", rate, "it is a step's length")


@checking(_has_d_bits, m=partial(whole, "m"))
def query_learner(oracle: Oracle, d: int, m: int) -> Majority:
    """Algorithm 1: keep the features that often match the label, and let them vote."""
    agreement = oracle.ask(lambda x, y: x[:, :d] == y[:, None])
    kept = np.flatnonzero(agreement >= (m / 2 + np.sqrt(m)) / m)  # that is, 1/2 + 1/√m
    return Majority(kept)


@checking(_has_d_bits, epsilon=partial(checks.chance, "epsilon"))
def learn_or(oracle: Oracle, d: int, epsilon: float) -> Or:
    """Keep the features that are almost never 1 on an example labelled 0."""
    p = oracle.ask(lambda x, y: (x[:, :d] == 1) & (y[:, None] == 0))
    return Or(np.flatnonzero(p < epsilon / (2 * d)))


def conditional_mean(oracle: Oracle, value: Query, condition: Query) -> float:
    """E[value, given the condition], as a ratio of two queries."""

    def both(x: Array, y: Array) -> Array:
        holds, values = query_values(condition, x, y), query_values(value, x, y)
        if holds.size != len(x) or values.size != len(x):
            raise ValueError("conditional_mean takes one value and one condition, not a batch.")
        return np.column_stack([values.ravel() * holds.ravel(), holds])

    joint, chance = checked(oracle).ask(both)
    if chance <= checks.ROUNDING:
        raise ValueError(
            f"The oracle gives the condition probability {chance:.3g}, so there is nothing to "
            "divide by. The condition is impossible, or too rare for this oracle to see."
        )
    return float(joint / chance)


@checking(_has_d_features, steps=partial(whole, "steps", low=0), rate=_step_length)
def gradient_descent(
    oracle: Oracle,
    d: int,
    steps: int,
    *,
    rate: float | None = None,
    callback: Callable[[Halfspace], object] | None = None,
) -> Halfspace:
    """Logistic regression from zero, for features in [0, 1]. `callback` sees each step's rule."""

    def gradient_at(w: Array, x: Array, y: Array) -> Array:  # the query: one gradient for each row
        inputs = np.column_stack([x[:, :d], np.ones(len(x))])  # the last weight is the intercept
        return ((sigmoid(inputs @ w) - y)[:, None] * inputs + 1) / 2  # from [-1, 1] to [0, 1]

    w, rate = np.zeros(d + 1), rate or 4 / (d + 1)  # a step too short to overshoot
    for _ in range(steps):
        w = w - rate * (2 * oracle.ask(partial(gradient_at, w)) - 1)
        if callback is not None:
            callback(Halfspace(w[:d], w[d]))
    return Halfspace(w[:d], w[d])


def sigmoid(z: Array) -> Array:
    """1/(1 + exp(-z)), in a form that cannot overflow."""
    return (1 + np.tanh(z / 2)) / 2


class Search(NamedTuple):
    """The winner, and for each rate tried its hypothesis and that one's error on noisy labels."""

    best: Rule
    hypotheses: list[Rule]
    errors: Array


@checking(rates=checks.guesses)
def search_noise_rate(
    oracle: Oracle, learn: Callable[[Oracle], Rule], rates: Iterable[float]
) -> Search:
    """Learn once for each guess at η, and keep the hypothesis with the least noisy error."""
    hypotheses = [learn(Denoised(oracle, rate)) for rate in rates]
    errors = oracle.ask(lambda x, y: np.column_stack([labels(f, x) != y for f in hypotheses]))
    return Search(hypotheses[np.argmin(errors)], hypotheses, errors)
