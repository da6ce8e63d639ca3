"""Oracles that take a mean and move it: by noise, by rounding, or on purpose."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from lecture_support._internal import checks
from lecture_support._internal.boundary import checks as checking
from lecture_support._internal.types import Array, Query, Seed
from lecture_support.distributions import Source
from lecture_support.oracles.base import Oracle, checked
from lecture_support.oracles.means import Exact


class Gaussian(Oracle):
    """Adds its own draw of normal noise, with standard deviation sigma, to each answer."""

    @checking(
        oracle=checked,
        sigma=partial(checks.noise_scale, "sigma"),
        rng=partial(checks.generator, "rng"),
    )
    def __init__(self, oracle: Oracle, sigma: float, rng: Seed = None) -> None:
        self._oracle, self._sigma, self._rng = oracle, sigma, np.random.default_rng(rng)

    def answer(self, query: Query) -> Array:
        means = self._oracle.ask(query)
        return means + self._rng.normal(0, self._sigma, np.shape(means))


class Replicable(Oracle):
    """Rounds each answer on its own grid, with a random offset that the seed fixes."""

    @checking(oracle=checked, width=partial(checks.grid_width, "width"), seed=checks.shared_seed)
    def __init__(self, oracle: Oracle, width: float, seed: int) -> None:
        self._oracle, self._width, self._shared = oracle, width, np.random.default_rng(seed)

    def answer(self, query: Query) -> Array:
        means, width = np.clip(self._oracle.ask(query), 0, 1), self._width
        offset = self._shared.uniform(0, width, np.shape(means))
        left = offset + width * np.floor((means - offset) / width)
        return (np.maximum(left, 0) + np.minimum(left + width, 1)) / 2  # the middle of the cell


class Stat(Oracle):
    """STAT(τ) with a random error: the true mean, plus a uniform draw from [-τ, τ]."""

    def __init__(self, distribution: Source, tau: float, rng: Seed = None) -> None:
        self._tau = checks.tolerance("tau", tau)
        self._exact = Exact(distribution)
        self._rng = checks.generator("rng", rng)

    def answer(self, query: Query) -> Array:
        truth = self._exact.ask(query)
        return truth + self._rng.uniform(-self._tau, self._tau, np.shape(truth))


class WorstStat(Oracle):
    """STAT(τ) with a hostile error: the legal answer nearest to `towards`."""

    def __init__(self, distribution: Source, tau: float, *, towards: ArrayLike = 0.5) -> None:
        self._tau = checks.tolerance("tau", tau)
        self._exact = Exact(distribution)
        self._towards = checks.numeric("towards", towards).astype(float)

    def answer(self, query: Query) -> Array:
        truth = self._true_mean(query)
        return np.clip(self._towards, truth - self._tau, truth + self._tau)

    def _true_mean(self, query: Query) -> Array:
        truth = self._exact.ask(query)
        if self._towards.shape not in ((), np.shape(truth)):
            raise ValueError("towards must be one number, or one for each query of the batch.")
        return truth
