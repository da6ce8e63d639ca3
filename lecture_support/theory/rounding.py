"""How often two runs of randomised rounding differ, when every true mean is one half."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_support._internal import checks
from lecture_support._internal.types import Array
from lecture_support.theory import attack, binomial
from lecture_support.theory.fixed import hoeffding_rows


class Recipe(NamedTuple):
    width: float
    m: int


def replicable_recipe(tau: float, rho: float, delta: float) -> Recipe:
    """A width and a sample size for one query: replicable but for rho, within tau but for delta."""
    tau, rho = checks.tolerance("tau", tau), checks.chance("rho", rho)
    delta = checks.chance("delta", delta)
    if rho <= 2 * delta:
        raise ValueError(
            f"rho must exceed 2·delta, got rho = {rho} and delta = {delta}: each of the two runs "
            "may draw a bad sample with probability delta, which already uses up all of rho."
        )
    scale = tau / (rho + 1 - 2 * delta)
    return Recipe(2 * scale, hoeffding_rows(1, scale * (rho - 2 * delta), delta))


def disagreement(m: int, width: float, *, d: int = 1) -> float:
    """The chance that two runs differ on any of d independent queries."""
    one = _one_query(checks.whole("m", m, 1, 10**10), checks.grid_width("width", width))
    return 1 - (1 - one) ** checks.whole("d", d)


@lru_cache(maxsize=1024)
def _one_query(m: int, width: float) -> float:
    """E min(1, |A - A′| / width). The difference of the two counts is Bin(2m, ½) - m."""
    counts, chances = binomial.distribution(2 * m, 0.5)
    return float(chances @ np.minimum(1, np.abs(counts - m) / (m * width)))


def fixed_grid_disagreement(m: int) -> float:
    """The same for a grid with an edge at ½, counting that edge alone."""
    above = float(binomial.at_least((m + 1) // 2, m, 0.5))
    return 2 * above * (1 - above)


def same_features(d: int, m: int, width: float) -> float:
    """Pr[f = f′] for Algorithm 1 on two rounded runs, with coin-flip labels."""
    return (1 - _one_feature(m, width)) ** d


@lru_cache(maxsize=1024)
def _one_feature(m: int, width: float) -> float:
    """Rounding moves the threshold to a uniform place; the runs differ if it parts them."""
    counts, chances = binomial.distribution(m, 0.5)
    below = np.cumsum(chances)[:-1]
    between = np.diff(attack.keep_given_count(counts, m, width=width))
    return float(2 * (below * (1 - below)) @ between)


def rows_to_agree(d: int, width: float, rho: float) -> float:
    """The m at which d queries replicate but for rho, taking E|A - A′| as 1/√(πm)."""
    return 1 / (math.pi * (width * (1 - (1 - rho) ** (1 / d))) ** 2)


def disagreement_bound(ms: Array, width: float, d: int) -> Array:
    """For any d queries: two means lie at most 1/√(2m) apart on average."""
    return d / (width * np.sqrt(2 * ms))


def overfit_bound(ms: Array, tau: float, rho: Array) -> Array:
    """On the chance that a rho-replicable learner scores ½ + tau on coin-flip labels."""
    return np.minimum(1, np.exp(-2 * tau**2 * ms) + rho)


def notes_rows(d: Array | int, tau: float, rho: float) -> Array | float:
    """Lecture 9's d²/(τ²ρ²)."""
    return (d / (tau * rho)) ** 2
