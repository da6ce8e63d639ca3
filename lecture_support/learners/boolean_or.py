"""Lecture 14, the opening example: learning an OR without noise, and then from estimates p_i."""

from __future__ import annotations

import numpy as np

from lecture_support._internal.checks import chance, checked, count, expect_answers, first_bits
from lecture_support.concepts import Or
from lecture_support.oracles.oracle import Oracle, an_oracle
from lecture_support.sample import Sample, a_sample_of_bits


@checked(sample=a_sample_of_bits)
def eliminate_or(sample: Sample) -> Or:
    """Start with every feature, and drop each that is ever 1 on an example labelled 0.

    See notebook 06.

    Parameters
    ----------
    sample : Sample
        Of bits, with no label noise: one wrong label can drop a feature of the target.

    Returns
    -------
    Or
        Of the features that are left.

    Examples
    --------
    >>> eliminate_or(Sample([[0, 0, 1], [1, 0, 0], [0, 1, 1]], [0, 1, 1]))
    Or([0, 1])
    """
    negatives = sample.x[sample.y == 0]
    return Or(np.flatnonzero(~negatives.any(axis=0)))


@checked(oracle=an_oracle, d=count(), epsilon=chance)
def learn_or(oracle: Oracle, d: int, epsilon: float) -> Or:
    """Keep the features that are almost never 1 on an example labelled 0.

    See notebook 06.

    Parameters
    ----------
    oracle : Oracle
        Is asked d queries, in one batch. Each answer must be off by less than epsilon / (2d). For
        noisy labels, pass `Denoised(oracle, eta)`.
    d : int
        The number of features. Each must be 0 or 1.
    epsilon : float
        The error allowed.

    Returns
    -------
    Or
        With error at most epsilon, if the oracle answers about the labels of an OR.

    Examples
    --------
    >>> learn_or(Exact(Distribution(Or([0, 2]), 4)), d=4, epsilon=0.1)
    Or([0, 2])
    """
    p = oracle.ask(lambda x, y: (first_bits(x, d) == 1) & (y[:, None] == 0))  # Pr[x_i = 1, y = 0]
    expect_answers(p, d)
    return Or(np.flatnonzero(p < epsilon / (2 * d)))  # halfway between p_i = 0 and p_i = ε/d
