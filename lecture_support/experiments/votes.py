"""Two attacks that are stronger than Algorithm 1."""

from __future__ import annotations

from functools import partial

import numpy as np

from lecture_support._internal import Array, Rule
from lecture_support._internal.checks import checked, count, expect_answers, first_bits
from lecture_support.concepts import Halfspace
from lecture_support.oracles.oracle import Oracle, an_oracle


@checked(oracle=an_oracle, d=count())
def weighted_vote(oracle: Oracle, d: int, m: int) -> Halfspace:
    """Let every feature vote, with its reported advantage as its weight.

    See notebook 14.

    Parameters
    ----------
    oracle : Oracle
        Is asked d queries, in one batch.
    d : int
        The number of features. Each must be 0 or 1.
    m : int
        Not used. Every attack in the arena takes it.

    Returns
    -------
    Halfspace
        The weighted vote.

    Examples
    --------
    >>> weighted_vote(Empirical(Sample([[0, 1], [1, 1]], [0, 1])), d=2, m=2)
    Halfspace([0.5, 0.0], -0.25)
    """
    agreement = oracle.ask(lambda x, y: first_bits(x, d) == y[:, None])
    expect_answers(agreement, d)
    weights = agreement - 1 / 2
    return Halfspace(weights, -weights.sum() / 2)


@checked(oracle=an_oracle, d=count())
def many_round_vote(oracle: Oracle, d: int, m: int) -> Halfspace:
    """Build a weighted vote in ten rounds. Half of each query is the accuracy of the vote so far.

    That makes the training set and the holdout disagree, which breaks Thresholdout. See
    notebook 14.

    Parameters
    ----------
    oracle : Oracle
        Is asked d queries, in ten batches.
    d : int
        The number of features. Each must be 0 or 1.
    m : int
        Not used. Every attack in the arena takes it.

    Returns
    -------
    Halfspace
        The weighted vote.

    Examples
    --------
    >>> S = Distribution.uniform(2000).sample(50, rng=0)
    >>> S.accuracy(many_round_vote(Empirical(S), S.d, S.m)) > 0.9
    True
    """

    def mixed(f: Rule, block: Array, x: Array, y: Array) -> Array:
        matches = first_bits(x, d)[:, block] == y[:, None]
        return (f(x) == y)[:, None] / 2 + matches / 2

    weights, f = np.zeros(d), Halfspace([0], 0)
    for block in np.array_split(np.arange(d), min(d, 10)):
        answers = oracle.ask(partial(mixed, f, block))
        expect_answers(answers, len(block))
        weights[block] = answers - answers.mean()  # the vote's half is the same in each
        f = Halfspace(weights[: block[-1] + 1], -weights.sum() / 2)
    return f
