"""Theorem 14.1: answers about the true labels, from labels flipped with probability eta."""

from functools import partial

from lecture_support._internal import checks
from lecture_support._internal.boundary import checks as checking
from lecture_support._internal.types import Array, Query
from lecture_support.fourier import on_both_labels
from lecture_support.oracles.base import Oracle, checked
from lecture_support.oracles.means import Empirical
from lecture_support.sample import Sample


class Denoised(Oracle):
    """Undoes label noise for any query, with one query to the noisy oracle."""

    @checking(oracle=checked, eta=partial(checks.correctable, "Denoised"))
    def __init__(self, oracle: Oracle, eta: float) -> None:
        self._oracle, self._eta = oracle, eta

    @checking(query=checks.real_query)
    def answer(self, query: Query) -> Array:
        eta = self._eta

        def blend(x: Array, y: Array) -> Array:  # in [0, 1], with mean η + (1 - 2η)·(true mean)
            return (1 - eta) * query(x, y) + eta * (1 - query(x, 1 - y))

        return (self._oracle.ask(blend) - eta) / (1 - 2 * eta)


class CleanNoisy(Oracle):
    """The lecture's estimate of a 0/1 query from a noisy sample, by its CLEAN and NOISY rows."""

    @checking(eta=partial(checks.correctable, "CleanNoisy"))
    def __init__(self, sample: Sample, eta: float) -> None:
        self._rows, self._eta = Empirical(sample), eta

    @checking(query=checks.boolean_query)
    def answer(self, query: Query) -> Array:
        def noisy(x: Array, y: Array) -> Array:
            at_zero, at_one = on_both_labels(query, x)
            return at_zero != at_one

        ask, eta = self._rows.ask, self._eta
        clean_ones = ask(lambda x, y: ~noisy(x, y) & query(x, y))  # Pr[CLEAN and h = 1]
        noisy_ones = ask(lambda x, y: noisy(x, y) & query(x, y))  # Pr[NOISY and h = 1], as seen
        return clean_ones + (noisy_ones - eta * ask(noisy)) / (1 - 2 * eta)
