"""Lecture 14, Section 14.1, the first example: a conditional mean such as E[x_i | ℓ(x) = 0]."""

from __future__ import annotations

import numpy as np

from lecture_support._internal import Array, Query
from lecture_support._internal.checks import ROUNDING, checked, expect_answers
from lecture_support._internal.queries import a_query
from lecture_support.oracles.oracle import Oracle, an_oracle


@checked(oracle=an_oracle, value=a_query, condition=a_query)
def conditional_mean(oracle: Oracle, value: Query, condition: Query) -> float:
    """Estimate E[value, given the condition], as a ratio of two queries.

    See notebook 07.

    Parameters
    ----------
    oracle : Oracle
        Is asked two queries, in one batch.
    value : function of (x, y)
        Gives each row a number in [0, 1].
    condition : function of (x, y)
        Gives each row True or False.

    Returns
    -------
    float
        The ratio. The rarer the condition, the more the oracle's error is magnified.

    Examples
    --------
    >>> S = Sample([[1], [0], [1], [1]], [0, 0, 1, 1])
    >>> conditional_mean(Empirical(S), lambda x, y: x[:, 0], lambda x, y: y == 0)
    0.5
    """

    def both(x: Array, y: Array) -> Array:
        holds, values = condition(x, y), value(x, y)
        if holds.size != len(x) or values.size != len(x):
            raise ValueError("conditional_mean takes one value and one condition, not a batch.")
        return np.column_stack([values.ravel() * holds.ravel(), holds])

    answers = oracle.ask(both)
    expect_answers(answers, 2)
    joint, chance = answers  # E[value · condition], and Pr[condition]
    if chance <= ROUNDING:
        raise ValueError(
            f"The oracle gives the condition probability {chance:.3g}, so there is nothing to "
            "divide by. The condition is impossible, or too rare for this oracle to see."
        )
    return float(joint / chance)
