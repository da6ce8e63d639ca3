"""Beyond the lectures: the Ladder (Blum and Hardt, 2015), a leaderboard that says little."""

from __future__ import annotations

import numpy as np

from lecture_support._internal import Array, Query, checked, checks
from lecture_support._internal.blocks import on_every_row
from lecture_support._internal.checks import ROUNDING
from lecture_support.oracles.oracle import Oracle
from lecture_support.sample import Sample, a_sample


class Ladder(Oracle):
    """Answers with the best score so far, which only a clear win can raise. See notebook 11.

    Parameters
    ----------
    sample : Sample
        The rows on which each query is scored.
    step : float, optional
        A score must beat the best by more than this, and is rounded to a multiple of it. Without
        a step, it must win by more than one standard error of the difference from the leader.

    Examples
    --------
    >>> Ladder(Sample([[0.5, 0.55, 0.25, 0.8]], [0]), step=0.25).ask(lambda x, y: x).tolist()
    [0.5, 0.5, 0.5, 0.75]
    """

    _best: float
    _leader: Array  # the best entry's value on each row

    def answer(self, query: Query) -> Array:
        values = on_every_row(query, self._sample.x, self._sample.y)
        scores, answers = values.mean(axis=0), np.zeros(values.shape[1:])
        for i in np.ndindex(answers.shape):  # the queries of a batch, in turn
            score = float(scores[i])
            if score > self._best:
                step = self._step or standard_error(values[:, *i], self._leader)
                if score > self._best + step + ROUNDING:
                    self._best = min(1, round(score / step) * step) if self._step else score
                    self._leader = values[:, *i]
            answers[i] = self._best
        return answers

    @checked(sample=a_sample, step=checks.above_zero("it is the margin by which a score must win"))
    def __init__(self, sample: Sample, *, step: float | None = None) -> None:
        self._sample, self._step = sample, step
        self._best, self._leader = -np.inf, np.zeros(sample.m)


def standard_error(rows: Array, others: Array) -> float:
    """The standard error of the mean difference between two entries' values on the rows."""
    return np.std(np.subtract(rows, others, dtype=float)) / np.sqrt(max(1, len(rows) - 1))
