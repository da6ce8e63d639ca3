"""Beyond the lectures: Thresholdout (Dwork et al., 2015), which lets a holdout be reused."""

from __future__ import annotations

import numpy as np

from lecture_support._internal import Array, Query, Seed, checked, checks
from lecture_support.oracles.empirical import mean
from lecture_support.oracles.oracle import Exhausted, Oracle
from lecture_support.sample import Sample, a_sample


class Thresholdout(Oracle):
    """Answers with the training mean, unless the holdout disagrees. See notebook 11.

    `.spent` counts the answers that came from the holdout.

    Parameters
    ----------
    train, holdout : Sample
        With the same columns, in the same order.
    threshold : float
        How far the two means may differ before the holdout is used.
    sigma : float
        The scale of the noise.
    noise : "laplace" or "gaussian"
        Laplace is the form with a proof, and Gaussian the form of the paper's experiment.
    budget : int, optional
        After so many answers from the holdout, `ask` raises `Exhausted`.
    rng : seed or Generator, optional
        The source of the noise.

    Examples
    --------
    >>> train, holdout = Sample([[0.5, 0.9]], [0]), Sample([[0.52, 0.6]], [0])
    >>> oracle = Thresholdout(train, holdout, threshold=0.1, sigma=0)
    >>> oracle.ask(lambda x, y: x).tolist(), oracle.spent
    ([0.5, 0.6], 1)
    """

    _bar: float  # the threshold, with noise of its own

    def answer(self, query: Query) -> Array:
        train, holdout = mean(query, self._train), mean(query, self._holdout)
        answers = np.array(train)
        for i in np.ndindex(answers.shape):  # the queries of a batch, in turn
            if self._budget is not None and self.spent >= self._budget:
                raise Exhausted(f"The budget of {self._budget} is spent. Collect a new holdout.")
            if abs(holdout[i] - train[i]) > self._bar + self._noise("comparison"):
                self.spent += 1
                self._bar = self._threshold + self._noise("bar")
                answers[i] = holdout[i] + self._noise("answer")
        return answers

    @checked(train=a_sample, holdout=a_sample, threshold=checks.between(0), budget=checks.count(0))
    @checked(sigma=checks.noise_scale, noise=checks.noise_kind, rng=checks.generator)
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
        if train.d != holdout.d:
            raise ValueError(f"train has {train.d} features and holdout {holdout.d}: match them.")
        train._naming.refuse_another(holdout._naming)
        self._train, self._holdout, self._threshold = train, holdout, threshold
        self._budget, self.spent = budget, 0
        self._laplace, self._rng = noise == "laplace", np.random.default_rng(rng)
        times = (2, 4) if self._laplace else (0, 1)  # the paper's multiples of sigma
        self._scales = {"bar": times[0] * sigma, "comparison": times[1] * sigma, "answer": sigma}
        self._bar = threshold + self._noise("bar")

    def _noise(self, on: str) -> float:
        draw = self._rng.laplace if self._laplace else self._rng.normal
        return draw(0, self._scales[on])
