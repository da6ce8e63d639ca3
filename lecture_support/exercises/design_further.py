"""Problems of design for notebooks 11 and 12. Any function with the stated properties passes."""

import numpy as np

from lecture_support._internal.types import Array, Query, Rule
from lecture_support.concepts import Majority, Parity
from lecture_support.distributions import Distribution
from lecture_support.exercises._cases import Attempt, no_rule, some, too_many, whole
from lecture_support.exercises.builders import by_property
from lecture_support.learners import InconsistentExamples, TooFewExamples, solve_parity
from lecture_support.oracles import Empirical, Oracle
from lecture_support.sample import Sample


class _Rounded(Empirical):
    def __init__(self, sample: Sample, width: float) -> None:
        super().__init__(sample)
        self._width = width

    def answer(self, query: Query) -> Array:
        return self._width * np.round(super().answer(query) / self._width)


def _beat_rounding(oracle: Oracle, d: int, width: float) -> Rule:
    against = oracle.ask(lambda x, y: width * (x == y[:, None])) == 0
    return lambda x: Majority(range(d))(x ^ against)


def _rounding_trial(attempt: Attempt, rng: np.random.Generator) -> str | None:
    d, width = whole(rng, 1000, 1500), float(rng.choice([0.1, 0.125, 0.25, 0.5]))
    S = Distribution.uniform(d).sample(999, rng)
    f = attempt(oracle := _Rounded(S, width), d, width)
    if fault := no_rule(f) or too_many(oracle, d):
        return fault
    score = S.accuracy(f)
    return f"With width = {width}, it scores {score:.1%} on the sample." if score < 0.65 else None


beat_rounding = by_property(
    _beat_rounding,
    _rounding_trial,
    trials=10,
    hint=[
        "Where on a fixed grid does a tiny change in a mean change the answer?",
        "You may scale a query, or add a constant to it. Put its true mean on an edge.",
        "One bit for each feature is enough: is its agreement above one half, or below?",
    ],
    why="The query `width * (x_i == y)` has true mean `width / 2`, which is an edge. So the answer "
    "says whether the sample's agreement is above one half. Reverse the features that are "
    "below, and the vote scores about 79% at $d = m$. Coarse answers still form many transcripts.",
)


def _light_noise(S: Sample) -> Rule:
    rng = np.random.default_rng(0)
    for _ in range(1000):
        rows = rng.permutation(S.m)[: S.d + 5]
        try:
            f = solve_parity(Sample(S.x[rows], S.y[rows]))
        except (InconsistentExamples, TooFewExamples):
            continue
        if S.accuracy(f) > 0.75:  # the secret fits about 97%, and any other parity half
            return f
    raise ValueError("No parity fits.")


def _noise_trial(attempt: Attempt, rng: np.random.Generator) -> str | None:
    d = whole(rng, 64, 80)
    D = Distribution(Parity(some(rng, d, whole(rng, 20, 50))), d, eta=0.03)
    f = attempt(D.sample(2000, rng))
    if fault := no_rule(f):
        return fault
    score = Distribution(D.concept, d).sample(500, rng).accuracy(f)
    return f"With d = {d}, it is right on {score:.0%} of new inputs." if score < 1 else None


light_noise = by_property(
    _light_noise,
    _noise_trial,
    trials=8,
    hint=[
        "Among 2,000 examples, some are surely flipped. How likely is no flip among $d + 5$?",
        "Try many small subsets. `solve_parity` raises `InconsistentExamples` or `TooFewExamples` "
        "on most of the bad ones, but not on all.",
        "Test each candidate on the whole sample. What share does a wrong parity fit?",
    ],
    why="A subset of at most 85 examples has no flip with probability at least "
    "$0.97^{85} = 0.075$, and nearly always has full rank. So about 14 tries find the secret. In "
    "general it takes about $e^{\\eta d}$, a polynomial for $\\eta$ up to about $(\\ln d)/d$.",
)
