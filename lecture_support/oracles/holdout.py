"""Oracles that let a holdout be reused, by saying as little about it as they can."""

from collections.abc import Iterator

import numpy as np

from lecture_support._internal import checks
from lecture_support._internal.blocks import blocks
from lecture_support._internal.boundary import in_turn
from lecture_support._internal.types import Array, Query, Seed
from lecture_support.oracles.base import Exhausted, Oracle
from lecture_support.oracles.means import mean
from lecture_support.sample import Sample, checked


class Thresholdout(Oracle):
    """Answers with the training mean, unless the holdout disagrees (Dwork et al., 2015).

    "laplace" is the form with a proof, and "gaussian" the form of the paper's experiment.
    `spent` counts the answers that came from the holdout; at `budget` the oracle stops.
    """

    def __init__(
        self,
        train: Sample,
        holdout: Sample,
        threshold: float,
        sigma: float,
        *,
        noise: str = "laplace",
        budget: int | None = None,
        rng: Seed = None,
    ) -> None:
        self._train, self._holdout = checked(train), checked(holdout)
        if train.d != holdout.d:
            raise ValueError(f"train has {train.d} features and holdout {holdout.d}: match them.")
        if str(noise).lower() not in ("laplace", "gaussian"):
            raise ValueError(f'noise must be "laplace" or "gaussian", got {noise!r}.')
        self._threshold = checks.real("threshold", threshold, 0)
        self._budget = np.inf if budget is None else checks.whole("budget", budget, 0)
        self.spent = 0
        sigma, self._rng = checks.noise_scale("sigma", sigma), checks.generator("rng", rng)
        self._laplace = noise.lower() == "laplace"
        bar, test = (2, 4) if self._laplace else (0, 1)
        self._scales = {"bar": bar * sigma, "comparison": test * sigma, "answer": sigma}
        self._bar = self._threshold + self._noise("bar")

    def _noise(self, on: str) -> float:
        return (self._rng.laplace if self._laplace else self._rng.normal)(0, self._scales[on])

    def _both_means(self, query: Query) -> tuple[tuple[int, ...], Iterator[tuple[float, float]]]:
        train, holdout = mean(query, self._train), mean(query, self._holdout)
        return np.shape(train), zip(np.ravel(train), np.ravel(holdout), strict=True)

    @in_turn(_both_means)
    def answer(self, train: float, holdout: float) -> float:
        """From a query's mean on the training set, and its mean on the holdout."""
        if self.spent >= self._budget:
            raise Exhausted(f"The budget of {self._budget} is spent. Collect a new holdout.")
        if abs(holdout - train) <= self._bar + self._noise("comparison"):
            return train
        self.spent += 1
        self._bar = self._threshold + self._noise("bar")
        return holdout + self._noise("answer")


class Ladder(Oracle):
    """Answers with the best score so far, raised only by a clear win (Blum and Hardt, 2015).

    With a `step`, a win is by more than the step, and scores are rounded to multiples of it.
    Without, a win is by more than one standard error of the difference from the leader.
    """

    def __init__(self, sample: Sample, *, step: float | None = None) -> None:
        self._sample = checked(sample)
        why = "it is the margin by which a score must win"
        self._step = None if step is None else checks.positive("step", step, why)
        self._best, self._leader = -np.inf, np.zeros(sample.m)

    def _scores(self, query: Query) -> tuple[tuple[int, ...], Iterator[tuple[float, Array]]]:
        x, y = self._sample.x, self._sample.y
        values = np.concatenate([block for _, block in blocks(query, x, y, stored=True)])
        entries = values.reshape(len(y), -1).T
        return values.shape[1:], zip(entries.mean(axis=1, dtype=float), entries, strict=True)

    @in_turn(_scores)
    def answer(self, score: float, rows: Array) -> float:
        """From a query's mean on the sample, and its value on each row."""
        if score > self._best:
            step = self._step or standard_error(rows, self._leader)
            if exceeds(score, self._best + step):
                self._best = min(1, round(score / step) * step) if self._step else score
                self._leader = rows
        return self._best


def standard_error(rows: Array, others: Array) -> float:
    """Of the mean difference between the two."""
    return np.std(np.subtract(rows, others, dtype=float)) / np.sqrt(max(1, len(rows) - 1))


def exceeds(value: float, limit: float) -> bool:
    return value > limit + checks.ROUNDING
