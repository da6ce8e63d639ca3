"""Quick checks for notebooks 06 to 10, with their solutions."""

import math
from typing import Any

import numpy as np

from lecture_support._internal.types import Array, Query, Rule
from lecture_support.concepts import And, Majority, Or, Parity
from lecture_support.distributions import Distribution
from lecture_support.exercises._cases import Attempt, fraction, some, table, whole
from lecture_support.exercises.builders import by_property, choice, code, number
from lecture_support.fourier import cube, spectrum
from lecture_support.oracles import Exact, Oracle, ParityAdversary


def _undo_noise(seen: float, eta: float) -> float:
    return (seen - eta) / (1 - 2 * eta)


undo_noise = code(
    _undo_noise,
    lambda rng: {"seen": fraction(rng, 0.35, 0.65), "eta": fraction(rng, 0.05, 0.35)},
    hint="Solve seen = η + (1 - 2η)·clean for clean.",
    why="The division also multiplies any error in `seen` by 1/(1 - 2η).",
    mistakes={
        lambda seen, eta: (seen - eta) / (1 - eta): "Flips go both ways, so the slope is 1 - 2η.",
        lambda seen, eta: seen - eta: "That undoes the shift, but not the shrinking.",
    },
)

survival_chance = number(
    (1 - 0.2 * 0.01) ** 1000,
    within=0.006,
    hint="One example removes the feature if xᵢ = 1 and its label is flipped.",
    why="(1 - pη)^m = 0.998^1000, about 0.135. More data only lowers it.",
    mistakes={
        0.99**1000: "A flip does harm only on a row where xᵢ = 1.",
        0.998: "That is for one row.",
    },
)


def _covariance(oracle: Oracle, i: int) -> float:
    both = oracle.ask(lambda x, y: x[:, i] * y)
    return both - oracle.ask(lambda x, y: x[:, i]) * oracle.ask(lambda x, y: y)


def _oracle_case(rng: np.random.Generator) -> dict[str, Any]:
    def concept(x: Array) -> Array:  # each feature has another covariance with it
        return x[:, 0] | (x[:, 1] & (x[:, 2] | (1 - x[:, 3])))

    D = Distribution(concept, 4, p=fraction(rng, 0.2, 0.8), eta=fraction(rng, 0, 0.3))
    return {"oracle": Exact(D), "i": int(rng.integers(4))}


covariance = code(
    _covariance,
    _oracle_case,
    hint="Cov = E[xᵢ·y] - E[xᵢ]·E[y]. Each of the three means is a query.",
    why="Each answer is within τ, so the result is within about 3τ.",
    mistakes={
        lambda oracle, i: oracle.ask(lambda x, y: x[:, i] * y): "Subtract the product of the means."
    },
)

not_a_query = choice(
    "c",
    hint="A query is the mean of a function of one example at a time.",
    why="An SQ learner never holds an example. Notebook 12 shows what that costs it.",
    mistakes={
        "a": "That is the mean of 1[f(x) ≠ y], which is one query.",
        "b": "That is a ratio of two queries, if the label 1 is not too rare.",
    },
)


def _corrected_values(h: Query, x: Array, y: Array, eta: float) -> Array:
    return ((1 - eta) * h(x, y) - eta * h(x, 1 - y)) / (1 - 2 * eta)


def _query_case(rng: np.random.Generator) -> dict[str, Any]:
    values = rng.random((2, 2, 2)).round(2)

    def h(x: Array, y: Array) -> Array:  # for a table, or for one row
        bits = np.asarray(x, dtype=int)
        return values[bits[..., 0], bits[..., 1], np.asarray(y, dtype=int)]

    return {"h": h, **table(rng, 6), "eta": fraction(rng, 0.05, 0.45)}


corrected_values = code(
    _corrected_values,
    _query_case,
    hint="Call `h` twice: on the labels `y`, and on `1 - y`.",
    why="Some of these values leave [0, 1], and must: that is what cancels the bias.",
    mistakes={
        lambda h, x, y, eta: np.clip(
            _corrected_values(h, x, y, eta), 0, 1
        ): "Clipping brings the bias back.",
        lambda h, x, y, eta: (h(x, y) - eta) / (1 - 2 * eta): (
            "That holds only for a 0/1 query on its NOISY rows."
        ),
    },
)

noisy_tolerance = number(
    0.05 * (1 - 2 * 0.4),
    within=0.0001,
    hint="The correction divides the error by 1 - 2η.",
    why="τ(1 - 2η) = 0.01. Five times the precision takes 25 times the examples.",
    mistakes={0.03: "The factor is 1 - 2η, not 1 - η.", 0.25: "It must be finer, not coarser."},
)


def _bent_query(x: Array, y: Array) -> Array:
    return (x[:, 0] * x[:, 1] + x[:, 2] * x[:, 3] + x[:, 4] * x[:, 5]) % 2 == y


def _bent_trial(attempt: Attempt, rng: np.random.Generator) -> str | None:
    adversary = ParityAdversary(8, 0.06)
    adversary.ask(attempt)
    if adversary.queries != 1:
        return "That is a batch. Return one value for each row."
    if not spectrum(attempt, 8).any():
        return "It ignores the label, and so rules out none. Compare your rule with y."
    if (removed := 256 - adversary.remaining) == 0:
        return "It rules out none: no coefficient is above τ. Spread the ¼ less thin."
    advice = "Aim for many coefficients, each just over τ."
    return f"It rules out {removed}. {advice}" if removed < 60 else None


bent_query = by_property(
    _bent_query,
    _bent_trial,
    trials=1,
    hint="Two products gave 16 coefficients of 1/8. What do three give?",
    why="Three products give 64 coefficients of 1/16, each just over τ = 0.06.",
)

parity_floor = number(
    math.ceil((2**20 - 1) * 4 * 0.05**2),
    within=15,
    also=[math.ceil((2**20 - 1) / 99)],
    hint="Divide the parities to be ruled out by the lemma's limit, 1/(4τ²).",
    why="2²⁰/100, about 10,500. A query rules out fewer than 100, so 2²⁰/99 is right too.",
    mistakes={2**20 * 0.05**2: "That is the count for queries in [-1, 1]. On [0, 1], use 2τ."},
)


def _correlation(f: Rule, f2: Rule, x: Array) -> float:
    return np.mean((1 - 2 * f(x)) * (1 - 2 * f2(x)))


correlation = code(
    _correlation,
    lambda rng: {
        "f": (And, Majority, Or)[rng.integers(3)](some(rng, 4, whole(rng, 1, 3))),
        "f2": (And, Or, Parity)[rng.integers(3)](some(rng, 4, whole(rng, 1, 3))),
        "x": cube(whole(rng, 4, 5)).astype(int),
    },
    hint="`1 - 2 * f(x)` turns 0/1 into ±1. Multiply the two, and average.",
    why="It equals Pr[they agree] - Pr[they differ].",
    mistakes={
        lambda f, g, x: np.mean(f(x) * g(x)): "That is the product in 0/1. Convert to ±1 first.",
        lambda f, g, x: np.corrcoef(f(x), g(x))[0, 1]: "That is Pearson's. Subtract no mean.",
        lambda f, g, x: abs(_correlation(f, g, x)): "Keep the sign.",
        lambda f, g, x: np.mean(f(x) == g(x)): "That is the agreement. Double it and subtract 1.",
    },
)

singletons_are_easy = choice(
    "b",
    hint="On how many of the 2^d rows do two singletons differ?",
    why="They differ on two rows, so their correlation is 1 - 4/2^d, and the constant 0 fits all.",
    mistakes={
        "a": "They are orthogonal only as 0/1 functions, and the theorem needs ±1.",
        "c": "There are 2^d of them, as many as there are parities. Size is not what counts.",
    },
)
