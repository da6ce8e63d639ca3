"""Lecture 14, the proof of Theorem 14.1: split the inputs into CLEAN and NOISY."""

from __future__ import annotations

from lecture_support._internal import Array, Query, checked, checks
from lecture_support._internal.blocks import on_every_row
from lecture_support._internal.queries import a_boolean_query
from lecture_support.oracles.oracle import Oracle
from lecture_support.sample import Sample, a_sample


class CleanNoisy(Oracle):
    """Estimates a 0/1 query's mean on the true labels, from a noisy sample. See notebook 08.

    Parameters
    ----------
    sample : Sample
        Examples whose labels were flipped at random.
    eta : float
        The chance of a flip, below 0.5.

    Examples
    --------
    >>> CleanNoisy(Sample([[0], [0], [0], [0]], [1, 1, 1, 0]), eta=0.25).ask(lambda x, y: y)
    1.0
    """

    @checked(sample=a_sample, eta=checks.correctable("CleanNoisy"))
    def __init__(self, sample: Sample, eta: float) -> None:
        self._sample, self._eta = sample, eta

    @checked(query=a_boolean_query)
    def answer(self, query: Query) -> Array:
        S, eta = self._sample, self._eta
        h = on_every_row(query, S.x, S.y)
        noisy = h != on_every_row(query, S.x, 1 - S.y)  # NOISY: h(x, 0) ≠ h(x, 1)
        clean_ones = (h & ~noisy).mean(axis=0)  # Pr[h = 1 and CLEAN], which noise cannot change
        noisy_ones = (h & noisy).mean(axis=0)  # Pr[h = 1 and NOISY], as seen through the noise
        # On NOISY the lecture sees q = η + p(1 - 2η). The last term solves for p·Pr[NOISY].
        return clean_ones + (noisy_ones - eta * noisy.mean(axis=0)) / (1 - 2 * eta)
