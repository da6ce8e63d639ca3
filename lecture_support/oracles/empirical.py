"""Lecture 9, Algorithm 1, line 4: answer each query with its mean on the one sample S."""

from __future__ import annotations

from lecture_support._internal import Array, Query
from lecture_support._internal.blocks import total
from lecture_support._internal.checks import checked
from lecture_support.oracles.oracle import Oracle
from lecture_support.sample import Sample, a_sample


class Empirical(Oracle):
    """Answers every query with its mean on one sample, reused each time. See notebook 01.

    Parameters
    ----------
    sample : Sample
        The rows to average over.

    Examples
    --------
    >>> S = Sample([[0, 1], [1, 1], [1, 0], [1, 0]], [0, 1, 1, 0])
    >>> Empirical(S).ask(lambda x, y: x == y[:, None]).tolist()
    [0.75, 0.5]
    """

    @checked(sample=a_sample)
    def __init__(self, sample: Sample) -> None:
        self._sample = sample

    def answer(self, query: Query) -> Array:
        S = self._sample
        return total(query, S.x, S.y) / S.m  # the sum of query(x, y) over the rows, divided by m


def mean(query: Query, S: Sample) -> Array:
    """The same mean, for an oracle with several samples.

    `stored=False` refuses a query that holds an array worked out beforehand for one sample's rows.
    """
    return total(query, S.x, S.y, stored=False) / S.m
