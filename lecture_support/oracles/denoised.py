"""Lecture 14, Theorem 14.1, for any query: subtract η and divide by 1 - 2η, as in Eq. 14.1."""

from __future__ import annotations

from lecture_support._internal import Array, Query, checked, checks
from lecture_support._internal.queries import a_query
from lecture_support.oracles.oracle import Oracle, an_oracle


class Denoised(Oracle):
    """Answers about the true labels, with one query about the noisy ones. See notebook 08.

    Parameters
    ----------
    oracle : Oracle
        Answers about labels that were flipped at random. Its error is divided by 1 - 2·eta.
    eta : float
        The chance of a flip, below 0.5.

    Examples
    --------
    >>> noisy = Exact(Distribution(Or([0, 1]), d=2, eta=0.25))
    >>> noisy.ask(lambda x, y: y), Denoised(noisy, eta=0.25).ask(lambda x, y: y)
    (0.625, 0.75)
    """

    @checked(oracle=an_oracle, eta=checks.correctable("Denoised"))
    def __init__(self, oracle: Oracle, eta: float) -> None:
        self._oracle, self._eta = oracle, eta

    @checked(query=a_query)
    def answer(self, query: Query) -> Array:
        eta = self._eta

        # Averaged over the noise, the terms with the wrong label cancel. So the blend, which lies
        # in [0, 1], has mean η + (1 - 2η)·(the query's mean on true labels).
        def blend(x: Array, y: Array) -> Array:
            return (1 - eta) * query(x, y) + eta * (1 - query(x, 1 - y))

        return (self._oracle.ask(blend) - eta) / (1 - 2 * eta)
