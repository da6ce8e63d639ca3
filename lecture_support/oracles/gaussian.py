"""Lecture 9, first observation: add noise to each empirical estimate."""

from __future__ import annotations

import numpy as np

from lecture_support._internal import Array, Query, Seed, checked, checks
from lecture_support.oracles.oracle import Oracle, an_oracle


class Gaussian(Oracle):
    """Adds its own draw of normal noise to each answer of another oracle. See notebook 04.

    Parameters
    ----------
    oracle : Oracle
        Gives the answers before noise, usually `Empirical(S)`.
    sigma : float
        The standard deviation of the noise.
    rng : seed or Generator, optional
        The source of the noise.

    Examples
    --------
    >>> noisy = Gaussian(Empirical(Sample([[0], [1]], [0, 1])), sigma=0.001, rng=0)
    >>> round(noisy.ask(lambda x, y: y), 1)
    0.5
    """

    @checked(oracle=an_oracle, sigma=checks.noise_scale, rng=checks.generator)
    def __init__(self, oracle: Oracle, sigma: float, rng: Seed = None) -> None:
        self._oracle, self._sigma, self._rng = oracle, sigma, np.random.default_rng(rng)

    def answer(self, query: Query) -> Array:
        means = self._oracle.ask(query)
        return means + self._rng.normal(0, self._sigma, np.shape(means))
