"""Problems of design for notebooks 06 to 10. Any function with the stated properties passes."""

import itertools
from dataclasses import replace

import numpy as np

from lecture_support._internal.types import Array, Query, Rule
from lecture_support.concepts import And, Majority, Parity
from lecture_support.distributions import Distribution
from lecture_support.exercises._cases import (
    Attempt,
    Hostile,
    fraction,
    no_rule,
    some,
    too_many,
    whole,
)
from lecture_support.exercises.builders import by_property
from lecture_support.fourier import cube
from lecture_support.oracles import Empirical, Oracle
from lecture_support.sample import Sample


def _errs(D: Distribution, f: Rule, allowed: float, case: str) -> str | None:
    error = 1 - replace(D, eta=0).accuracy(f)
    return f"With {case}, its error is {error:.3f}." if error > allowed + 1e-9 else None


def _learn_conditions(oracle: Oracle, d: int, eta: float) -> Rule:
    def fails(x: Array) -> Array:  # a column for each condition: "x_i is 1", then "x_i is 0"
        return np.hstack([x == 0, x == 1])

    seen = oracle.ask(lambda x, y: fails(x) & (y[:, None] == 1))
    true = (seen - eta * oracle.ask(lambda x, y: fails(x))) / (1 - 2 * eta)
    kept = true < 0.05 / (4 * d)
    return lambda x: ~fails(x)[:, kept].any(axis=1)


def _conditions_trial(attempt: Attempt, rng: np.random.Generator) -> str | None:
    d, eta = whole(rng, 3, 10), fraction(rng, 0, 0.4)
    features, negated = some(rng, d, whole(rng, 1, 3)), rng.integers(0, 2, d)
    p = rng.uniform(0.3, 0.7)
    if rng.random() < 0.4:  # many conditions that seldom fail, and whose errors add up
        d, p, negated = 10, rng.uniform(0.007, 0.025), np.ones(10, dtype=int)
    D = Distribution(lambda x: And(features)(x ^ negated), d, p=p, eta=eta)
    f = attempt(Hostile(D, 1e-5, rng), d, eta)
    return no_rule(f) or _errs(D, f, 0.05, f"d = {d} and η = {eta}")


learn_conditions = by_property(
    _learn_conditions,
    _conditions_trial,
    hint=[
        "There are $2d$ possible conditions. With no noise, which example would strike one out?",
        "A condition of the target never fails on an example whose true label is 1. Estimate "
        "the chance of that for each condition, and undo the noise.",
        "Each wrongly kept condition adds at most its chance to the error. Share 0.05 out.",
    ],
    why="Keep every condition whose chance of failing on a true 1 is 0, and none whose chance is "
    "$0.05/(2d)$ or more. The rule then never says 1 wrongly, and by the union bound it says 0 "
    "wrongly with probability at most 0.05. The threshold lies halfway.",
)


def _learn_vote(oracle: Oracle, d: int) -> Rule:
    advantage = oracle.ask(lambda x, y: x == y[:, None]) - 1 / 2
    voters = np.flatnonzero(abs(advantage) > 0.06)
    return lambda x: Majority(voters)(x ^ (advantage < 0))


def _vote_trial(attempt: Attempt, rng: np.random.Generator) -> str | None:
    d = whole(rng, 5, 12)
    size = 2 * whole(rng, 0, (d - 1) // 2) + 1
    d, size = (12, 11) if rng.random() < 0.4 else (d, size)  # the weakest voters, often
    voters, negated = some(rng, d, size), rng.integers(0, 2, d)
    D = Distribution(lambda x: Majority(voters)(x ^ negated), d)
    f = attempt(oracle := Hostile(D, 0.05, rng), d)
    return no_rule(f) or too_many(oracle, d) or _errs(D, f, 0, f"{len(voters)} voters among {d}")


learn_vote = by_property(
    _learn_vote,
    _vote_trial,
    hint=[
        "How often does a feature equal the label if it does not vote? And if it does?",
        "A voter decides the label when the others tie, and is right half of the time otherwise. "
        "How likely is a tie among ten others?",
        "Leave room for an error of 0.05 on both sides of your threshold.",
    ],
    why="A feature that does not vote has advantage 0. A voter's is half the chance that the "
    "others tie, which is least with 11 voters: $\\binom{10}{5}/2^{11} = 0.123$. So legal answers "
    "are within 0.05 of one half for the first kind, and at least 0.073 away for the second.",
)


def _two_rates(oracle: Oracle, h: Query, up: float, down: float) -> float:
    def top(x: Array, y: Array) -> Array:  # in [-1, 1]
        to_other, from_other = np.where(y == 1, down, up), np.where(y == 1, up, down)
        return (1 - from_other) * h(x, y) - to_other * h(x, 1 - y)

    return (2 * oracle.ask(lambda x, y: (top(x, y) + 1) / 2) - 1) / (1 - up - down)


def _rates_trial(attempt: Attempt, rng: np.random.Generator) -> str | None:
    flips, values, labels = rng.integers(0, 10, 2), rng.random((8, 2)), rng.permutation(8) % 2
    up, down = (flips / 20).tolist()
    noisy = labels[:, None] ^ (np.arange(20) < flips[labels, None])  # exactly the stated shares
    oracle = Empirical(Sample(cube(3).repeat(20, axis=0), noisy.ravel()))
    truth = values[np.arange(8), labels].mean()
    found = attempt(oracle, lambda x, y: values[x @ [1, 2, 4], np.asarray(y, dtype=int)], up, down)
    if not abs(found - truth) < 1e-6:
        return f"With up = {up} and down = {down} it gives {found:.4f}, for a true {truth:.4f}."
    return too_many(oracle, 1)


two_rates = by_property(
    _two_rates,
    _rates_trial,
    hint=[
        "Fix $x$. Record $u_0$ on seeing the label 0, and $u_1$ on seeing 1. Write down the two "
        "equations that make this right on average.",
        "Solve them. Both solutions have $1 - \\text{up} - \\text{down}$ below the line.",
        "The top lies in $[-1, 1]$. Move it into $[0, 1]$ to ask, and move the answer back.",
    ],
    why="We need $(1 - \\text{up})u_0 + \\text{up} \\cdot u_1 = h(x, 0)$ and "
    "$\\text{down} \\cdot u_0 + (1 - \\text{down})u_1 = h(x, 1)$. The code is their solution. "
    "With equal rates it is the lemma of this notebook.",
)


def _biased_parity(oracle: Oracle, d: int, p: float) -> Rule:
    covariance = oracle.ask(lambda x, y: (x - p) * y[:, None] + p) - p
    return Parity(np.flatnonzero(covariance > 0.005))


def _parity_trial(attempt: Attempt, rng: np.random.Generator) -> str | None:
    d, p = whole(rng, 3, 8), fraction(rng, 0.05, 0.15)
    D = Distribution(Parity(some(rng, d, whole(rng, 0, d))), d, p=p)
    f = attempt(oracle := Hostile(D, 0.002, rng), d, p)
    case = f"the secret {list(getattr(D.concept, 'features', ()))} and p = {p}"
    return no_rule(f) or too_many(oracle, 2 * d) or _errs(D, f, 0, case)


biased_parity = by_property(
    _biased_parity,
    _parity_trial,
    hint=[
        "Most bits are 0. If feature $i$ is in the secret and is 1, what is the likely label?",
        "In signs, each feature has mean $1 - 2p$. What is the mean of the parity of the *other* "
        "secret features?",
        "Estimate the covariance of each feature with the label. How small can it be for a "
        "feature of the secret?",
    ],
    why="Outside the secret $T$, a feature's covariance with the label is 0. Inside, it is "
    "$p(1 - p)(1 - 2p)^{\\lvert T\\rvert - 1}$, which is at least 0.0105 here. With biased bits "
    "the parities are not perpendicular, so Theorem 14.2 does not apply. Yet for a fixed $p$, "
    "that covariance still falls exponentially with the size of the secret.",
)


def _many_votes(d: int) -> list[tuple[int, int, int]]:
    chosen, used = [], np.zeros((d, d), dtype=bool)
    for i, j, n in itertools.combinations(range(d), 3):
        if not (used[i, j] or used[i, n] or used[j, n]):
            chosen.append((i, j, n))
            used[i, j] = used[i, n] = used[j, n] = True
    return chosen


def _votes_trial(attempt: Attempt, rng: np.random.Generator) -> str | None:
    d = whole(rng, 30, 60)
    sets = [{int(i) for i in getattr(three, "features", three)} for three in attempt(d)]
    if not all(len(three) == 3 and three <= set(range(d)) for three in sets):
        return f"With d = {d}, each set must have three different features from 0 to {d - 1}."
    for one, other in itertools.combinations(sets, 2):
        if (shared := len(one & other)) > 1:
            size = "1/2" if shared == 2 else "1"
            return f"The votes of {sorted(one)} and {sorted(other)} have correlation {size}."
    if 20 * len(sets) < d**2:
        return f"With d = {d} it gives {len(sets)} sets, and d²/20 is {d**2 / 20:g}."
    return None


many_votes = by_property(
    _many_votes,
    _votes_trial,
    trials=8,
    hint=[
        "In signs, a vote of three is $\\tfrac12(\\chi_{\\{0\\}} + \\chi_{\\{1\\}} + "
        "\\chi_{\\{2\\}} - \\chi_{\\{0,1,2\\}})$. What is the correlation of two different votes?",
        "It is a quarter for each shared feature. So no *pair* of features may be used twice.",
        "Go through all the sets, and keep each one that you can.",
    ],
    why="Each set that we keep bars itself and $3(d - 3)$ others. We end only when all "
    "$\\binom{d}{3}$ are barred, so we keep at least $\\binom{d}{3}/(3d - 8)$, which is above "
    "$d^2/20$. So this class has SQ dimension at least $d^2/20$ at level $\\tfrac14$.",
)
