"""Lecture 14, Section 14.1: STAT(τ) answers a query h with E_D[h] ± τ."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from lecture_support._internal import Array, Query, Seed, checked, checks
from lecture_support._internal.blocks import total
from lecture_support.distributions import Source, a_distribution
from lecture_support.oracles.oracle import Oracle


class Stat(Oracle):
    """STAT(τ) with a random error: the true mean plus a uniform draw. See notebook 07.

    Parameters
    ----------
    distribution : Distribution or Population
        A Distribution may have up to 22 features.
    tau : float
        The tolerance: each error is drawn from [-tau, tau].
    rng : seed or Generator, optional
        The source of the errors.

    Examples
    --------
    >>> 0.4 <= Stat(Distribution.uniform(3), tau=0.1, rng=0).ask(lambda x, y: y) <= 0.6
    True
    """

    @checked(tau=checks.tolerance, rng=checks.generator)
    def __init__(self, distribution: Source, tau: float, rng: Seed = None) -> None:
        self._exact, self._tau, self._rng = Exact(distribution), tau, np.random.default_rng(rng)

    def answer(self, query: Query) -> Array:
        truth = self._exact.ask(query)
        return truth + self._rng.uniform(-self._tau, self._tau, np.shape(truth))


class WorstStat(Oracle):
    """STAT(τ) with a hostile error: the legal answer nearest to a chosen value. See notebook 07.

    Parameters
    ----------
    distribution : Distribution or Population
        A Distribution may have up to 22 features.
    tau : float
        The tolerance: each answer is within tau of the true mean.
    towards : float or array
        The value to move towards, or one for each query of a batch.

    Examples
    --------
    >>> WorstStat(Distribution.uniform(3), tau=0.25, towards=1).ask(lambda x, y: y)
    0.75
    """

    @checked(tau=checks.tolerance, towards=checks.numeric)
    def __init__(self, distribution: Source, tau: float, *, towards: ArrayLike = 0.5) -> None:
        self._exact, self._tau, self._towards = Exact(distribution), tau, np.array(towards, float)

    def answer(self, query: Query) -> Array:
        truth = self._exact.ask(query)
        if self._towards.shape not in ((), np.shape(truth)):
            raise ValueError("towards must be one number, or one for each query of the batch.")
        return np.clip(self._towards, truth - self._tau, truth + self._tau)


class Exact(Oracle):
    """Answers with the true mean E_D[h], by listing every x with both labels. See notebook 07.

    Parameters
    ----------
    distribution : Distribution or Population
        A Distribution may have up to 22 features, and a Population any number.

    Examples
    --------
    >>> Exact(Distribution(Or([0, 1]), d=2)).ask(lambda x, y: y)
    0.75
    """

    @checked(distribution=a_distribution)
    def __init__(self, distribution: Source) -> None:
        self._x, self._labels, self._chances = distribution._listed()
        self._eta = distribution.eta

    def answer(self, query: Query) -> Array:
        x, y, chances, eta = self._x, self._labels, self._chances, self._eta
        as_labelled = total(query, x, y, chances, stored=False)
        flipped = total(query, x, 1 - y, chances, stored=False) if eta > 0 else 0
        return (1 - eta) * as_labelled + eta * flipped
