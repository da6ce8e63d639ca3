"""Lecture 14, Section 14.1, the second example: a gradient is a mean, so it can be a query."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from lecture_support._internal import Array, checks
from lecture_support._internal.checks import checked, count, expect_answers, first_columns
from lecture_support.concepts import Halfspace
from lecture_support.oracles.oracle import Oracle, an_oracle


@checked(oracle=an_oracle, d=count(), steps=count(0), rate=checks.above_zero("it scales a step"))
def gradient_descent(
    oracle: Oracle,
    d: int,
    steps: int,
    *,
    rate: float | None = None,
    callback: Callable[[Halfspace], object] | None = None,
) -> Halfspace:
    """Fit a logistic regression, asking the oracle for each gradient.

    See notebook 07.

    Parameters
    ----------
    oracle : Oracle
        Is asked one batch of d + 1 queries for each step.
    d : int
        The number of features. Each must lie in [0, 1].
    steps : int
        The number of steps, starting from weights of zero.
    rate : float, optional
        What the gradient is multiplied by. The default is 4 / (d + 1).
    callback : function, optional
        Is called with the Halfspace after each step.

    Returns
    -------
    Halfspace
        The rule after the last step.

    Examples
    --------
    >>> D = Distribution(Or([0, 1]), d=3)
    >>> D.accuracy(gradient_descent(Exact(D), d=3, steps=100))
    1.0
    """

    def gradient_at(w: Array, x: Array, y: Array) -> Array:  # the query: one gradient for each row
        inputs = np.column_stack([first_columns(x, d), np.ones(len(x))])  # 1 is for the intercept
        return ((sigmoid(inputs @ w) - y)[:, None] * inputs + 1) / 2  # from [-1, 1] to [0, 1]

    w, rate = np.zeros(d + 1), rate or 4 / (d + 1)  # safe: the curvature is at most (d + 1)/4
    for _ in range(steps):
        answers = oracle.ask(partial(gradient_at, w))
        expect_answers(answers, d + 1)
        w = w - rate * (2 * answers - 1)  # back from [0, 1] to [-1, 1]
        if callback is not None:
            callback(Halfspace(w[:d], w[d]))
    return Halfspace(w[:d], w[d])


def sigmoid(z: Array) -> Array:
    """1/(1 + exp(-z)), in a form that cannot overflow."""
    return (1 + np.tanh(z / 2)) / 2
