"""Lecture 9, third observation: use new examples for each round, in place of reusing a sample."""

from __future__ import annotations

import numpy as np

from lecture_support._internal import Array, Query, Seed, checked, checks
from lecture_support.distributions import Source, a_distribution
from lecture_support.oracles.empirical import Empirical, mean
from lecture_support.oracles.oracle import Exhausted, Oracle
from lecture_support.sample import Sample, a_sample


class Fresh(Oracle):
    """Draws m new examples for each `ask`, and answers with the mean on those. See notebook 04.

    Parameters
    ----------
    distribution : Distribution or Population
        Where the examples come from.
    m : int
        The number of examples for each `ask`. The queries of one batch share them.
    rng : seed or Generator, optional
        The source of the draws.

    Examples
    --------
    >>> round(Fresh(Distribution.uniform(3), m=10_000, rng=0).ask(lambda x, y: y), 1)
    0.5
    """

    @checked(distribution=a_distribution, rng=checks.generator)
    def __init__(self, distribution: Source, m: int, rng: Seed = None) -> None:
        self._distribution, self._m = distribution, checks.sample_size(m, distribution.d)
        self._rng = np.random.default_rng(rng)

    def answer(self, query: Query) -> Array:
        return mean(query, self._distribution.sample(self._m, self._rng))


class Split(Oracle):
    """Cuts one sample into parts, and spends one part on each `ask`. See notebook 04.

    Parameters
    ----------
    sample : Sample
        The rows to share out.
    parts : int
        The number of rounds. After them, `ask` raises `Exhausted`.

    Examples
    --------
    >>> oracle = Split(Sample([[0], [0], [0], [0]], [1, 1, 0, 1]), parts=2)
    >>> oracle.ask(lambda x, y: y), oracle.ask(lambda x, y: y)
    (1.0, 0.5)
    """

    @checked(sample=a_sample)
    def __init__(self, sample: Sample, parts: int) -> None:
        self._parts, self._used = sample.split(parts), 0

    def answer(self, query: Query) -> Array:
        if self._used == len(self._parts):
            raise Exhausted(
                f"All {self._used} parts of the sample are used, and each round needs its own. "
                "Split into more parts, or ask several queries as one batch."
            )
        part = self._parts[self._used]
        answer = Empirical(part).ask(query) if len(self._parts) == 1 else mean(query, part)
        self._used += 1
        return answer
