"""The exercises of notebook 14, with their solutions."""

import numpy as np

from lecture_support._internal import Array, Query, Rule
from lecture_support.concepts import Halfspace
from lecture_support.distributions import Distribution
from lecture_support.exercises._cases import fraction, some, whole
from lecture_support.exercises._trials import Attempt
from lecture_support.exercises.builders import by_property, code, number
from lecture_support.oracles import Exhausted, GuessAndCheck, Oracle, Thresholdout
from lecture_support.sample import Sample


def _evidence(answers: Array, u: float, v: float, sigma: float) -> float:
    return np.sum((answers - v) ** 2 - (answers - u) ** 2) / (2 * sigma**2)


evidence = code(
    _evidence,
    lambda rng: {
        "answers": rng.integers(30, 70, whole(rng, 2, 5)) / 100,
        "u": fraction(rng, 0.51, 0.6),
        "v": fraction(rng, 0.3, 0.45),
        "sigma": fraction(rng, 0.05, 0.3),
    },
    hint="The densities of independent answers multiply. The constant in front of each cancels.",
    why="Each answer adds its own term, which is why information adds up over queries.",
    mistakes={
        lambda answers, u, v, sigma: -_evidence(answers, u, v, sigma): "The ratio is upside down.",
        lambda answers, u, v, sigma: (
            _evidence(answers, u, v, sigma) / len(answers)
        ): "Add the terms. Do not average them.",
    },
)


hundredfold = number(
    2e6 * np.sqrt(np.log(4e7 / 0.05) / np.log(4e5 / 0.05)) * 10,
    within=2e4,
    also=[23e6],  # the value, to two digits
    hint="Which of the theorem's two terms is the larger here? Only k changes in it.",
    why="The root of 100 is 10, and the logarithm adds 14%: about 23 million.",
    mistakes={
        2e8: "That is the growth of fresh rows, without its logarithm.",
        2e7: "Nearly. The logarithm grows too.",
    },
)


def _own_guesser(train: Sample) -> Oracle:
    first, second = train.split(2)
    return Thresholdout(first, second, threshold=0.06, sigma=0)


def _is_right(f: Rule) -> Query:
    return lambda x, y: f(x) == y


def _guesser_trial(attempt: Attempt, rng: np.random.Generator) -> str | None:
    D = Distribution.uniform(1000)
    guesser = attempt(D.sample(2000, rng))
    if not hasattr(guesser, "ask"):
        return "Return an oracle, such as Empirical(train)."
    oracle = GuessAndCheck(guesser, D.sample(3000, rng), 0.15, 0.05)
    scales = rng.uniform(0.3, 1, D.d)  # so that no constant is a good guess
    try:
        weights = oracle.ask(lambda x, y: scales * (x == y[:, None])) / scales - 1 / 2
        for _ in range(40):
            used = weights * np.isin(range(D.d), some(rng, D.d, 800))
            oracle.ask(_is_right(Halfspace(used, -used.sum() / 2)))
    except Exhausted:
        votes = max(0, oracle.queries - D.d)
        return f"It is exhausted after {votes} votes, with {oracle.spent} failed guesses."
    return None


own_guesser = by_property(
    _own_guesser,
    _guesser_trial,
    trials=3,
    hint=[
        "Try `Empirical(train)` first. Which of its guesses fail, and why?",
        "The analyst overfits whatever rows the guesses came from. The guesser may keep some back.",
        "A guesser needs no proof of its own. Notebook 11 has one that suits.",
    ],
    why="The votes overfit the first half of `train`, so Thresholdout guesses their accuracy from "
    "the second. Those guesses are good, and the real holdout pays almost nothing for them.",
)
