"""Lecture 9, Algorithm 1: the query learner, which overfits with natural adaptive queries."""

from __future__ import annotations

import numpy as np

from lecture_support._internal.checks import checked, count, expect_answers, first_bits
from lecture_support.concepts import Majority
from lecture_support.oracles.oracle import Oracle, an_oracle


@checked(oracle=an_oracle, d=count(), m=count())
def query_learner(oracle: Oracle, d: int, m: int) -> Majority:
    """Algorithm 1: keep the features that often match the label, and let them vote.

    See notebook 02.

    Parameters
    ----------
    oracle : Oracle
        Is asked d queries, in one batch.
    d : int
        The number of features to try, from the first. Each must be 0 or 1.
    m : int
        The size of the oracle's sample, which sets the threshold.

    Returns
    -------
    Majority
        The vote of the kept features. Its `.features` are the lecture's set P. A tied vote
        gives 1, and so does a vote of none.

    Examples
    --------
    >>> S = Sample([[0, 1], [1, 1], [1, 0], [0, 0]], [0, 1, 1, 0])
    >>> query_learner(Empirical(S), d=2, m=4)
    Majority([0])
    """
    agreement = oracle.ask(lambda x, y: first_bits(x, d) == y[:, None])  # how often x_i = y
    expect_answers(agreement, d)
    kept = np.flatnonzero(agreement >= (m / 2 + np.sqrt(m)) / m)  # 1/2 + 1/√m, exact at a tie
    return Majority(kept)
