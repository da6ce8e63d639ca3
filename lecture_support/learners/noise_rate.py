"""Lecture 14's Theorem 14.1 takes η as known. This goes one step further, and tries each guess."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from lecture_support._internal import Array, Rule
from lecture_support._internal.blocks import predictions
from lecture_support._internal.checks import checked, expect_answers, guesses
from lecture_support.oracles.denoised import Denoised
from lecture_support.oracles.oracle import Oracle, an_oracle


@checked(oracle=an_oracle, rates=guesses)
def search_noise_rate(
    oracle: Oracle, learn: Callable[[Oracle], Rule], rates: Iterable[float]
) -> Search:
    """Learn once for each guess at η, and keep the hypothesis with the least noisy error.

    Noisy error is η + (1 - 2η)·(true error), so both rank rules alike. See notebook 08.

    Parameters
    ----------
    oracle : Oracle
        Answers about the noisy labels.
    learn : function
        Takes an oracle for the true labels, and returns a rule.
    rates : list of float
        The guesses at η, each below 0.5.

    Returns
    -------
    Search
        The winner, and every hypothesis with its error.

    Examples
    --------
    >>> noisy = Exact(Distribution(Or([0, 2]), d=4, eta=0.2))
    >>> search_noise_rate(noisy, lambda clean: learn_or(clean, 4, 0.1), [0, 0.1, 0.2]).best
    Or([0, 2])
    """
    hypotheses = [learn(Denoised(oracle, rate)) for rate in rates]
    errors = oracle.ask(lambda x, y: np.column_stack([predictions(f, x) != y for f in hypotheses]))
    expect_answers(errors, len(hypotheses))
    return Search(hypotheses[np.argmin(errors)], hypotheses, errors)


class Search(NamedTuple):
    """What `search_noise_rate` returns. See notebook 08.

    Parameters
    ----------
    best : rule
        The hypothesis with the least error.
    hypotheses : list of rules
        One for each rate tried.
    errors : array
        Each one's error on the noisy labels.

    Examples
    --------
    >>> noisy = Exact(Distribution(Or([0]), d=1, eta=0.25))
    >>> search_noise_rate(noisy, lambda clean: learn_or(clean, 1, 0.1), [0, 0.25]).errors.tolist()
    [0.5, 0.25]
    """

    best: Rule
    hypotheses: list[Rule]
    errors: Array
