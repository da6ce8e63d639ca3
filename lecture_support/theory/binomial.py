"""The binomial distribution, kept to the counts that carry any weight."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betainc, gammaln, xlog1py, xlogy

from lecture_support._internal import Array


def distribution(n: int, p: float) -> tuple[Array, Array]:
    """Counts and their chances. Those left out weigh less than 1e-14 together."""
    reach = 8 * np.sqrt(n * p * (1 - p)) + 24  # by Bernstein's inequality
    k = np.arange(max(0, int(n * p - reach)), min(n, int(n * p + reach) + 1) + 1)
    logs = xlogy(k, p) + xlog1py(n - k, -p) - gammaln(k + 1) - gammaln(n - k + 1)
    weights = np.exp(logs - logs.max())
    return k, weights / weights.sum()


def at_least(k: ArrayLike, n: ArrayLike, p: float) -> Array:
    """Pr[Bin(n, p) ≥ k], for any whole k."""
    k, n = np.asarray(k), np.asarray(n)
    inside = betainc(np.maximum(k, 1), np.maximum(n - k + 1, 1), p)
    return np.where(k <= 0, 1.0, np.where(k > n, 0.0, inside))
