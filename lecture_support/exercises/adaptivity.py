"""Quick checks for notebooks 00 to 05, with their solutions."""

import math

import numpy as np

from lecture_support._internal.types import Array
from lecture_support.distributions import Distribution
from lecture_support.exercises._cases import fraction, table, whole
from lecture_support.exercises.builders import choice, code, number
from lecture_support.learners import query_learner
from lecture_support.oracles import Empirical
from lecture_support.sample import Sample
from lecture_support.theory import binomial


def _share_of_heads(flips: Array) -> float:
    return flips.mean()


share_of_heads = code(
    _share_of_heads,
    lambda rng: {"flips": rng.integers(0, 2, rng.integers(4, 12))},
    hint="The mean of 0s and 1s is the share of 1s.",
    why="Every answer in this course is a mean of this kind.",
    mistakes={np.sum: "That is the number of heads. Divide it by the number of flips."},
)

halve_the_spread = number(
    400,
    hint="Compare the bounds at m = 10 and m = 1,000. What power of m do they follow?",
    why="The error of a mean goes as 1/√m, so half the error costs four times the data.",
    mistakes={200: "Twice the flips shrink the error only by √2."},
)


def _write_a_query(x: Array, y: Array) -> Array:
    return (x[:, 0] | x[:, 1]) != y


write_a_query = code(
    _write_a_query,
    lambda rng: table(rng, 5, 3),
    hint="`x[:, 0] | x[:, 1]` is the rule's prediction on every row. Compare it with y.",
    why="The error of any rule is the mean of such a query.",
    mistakes={
        lambda x, y: (x[:, 0] | x[:, 1]) == y: "That marks the rows where the rule is right.",
        lambda x, y: _write_a_query(x, y).mean(): "Return a value for each row, not the mean.",
    },
)


def _rows_needed(d: int, tau: float, delta: float) -> int:
    return math.ceil(math.log(2 * d / delta) / (2 * tau**2))


rows_needed = code(
    _rows_needed,
    lambda rng: {
        "d": whole(rng, 2, 999),
        "tau": fraction(rng, 0.02, 0.2),
        "delta": fraction(rng, 0.01, 0.3),
    },
    hint="Solve 2d·exp(-2τ²m) ≤ δ for m. After `import math`, `math.ceil` rounds up.",
    why="Only the logarithm of d appears, so fixed queries are nearly free.",
    mistakes={
        lambda d, tau, delta: _rows_needed(d, tau, 2 * delta): "An error can be on either side.",
        lambda d, tau, delta: math.log(2 * d / delta) / (2 * tau**2): "Round up to a whole row.",
    },
)


def _select_features(x: Array, y: Array) -> Array:
    agreement = (x == y[:, None]).mean(axis=0)
    return np.flatnonzero(agreement >= 1 / 2 + 1 / np.sqrt(len(y)))


select_features = code(
    _select_features,
    lambda rng: table(rng, int(rng.choice([16, 20, 30])), 200),
    hint="`x == y[:, None]` compares every column with the labels. Average down the rows.",
    why="Nothing in this step looks suspicious, which is why it is so often done.",
    mistakes={
        lambda x, y: np.flatnonzero((x == y[:, None]).mean(0) > 0.5 + len(y) ** -0.5): (
            "A feature exactly at the threshold is kept: use ≥."
        ),
        lambda x, y: (x == y[:, None]).mean(0) >= 0.5 + len(y) ** -0.5: (
            "That is a mask. np.flatnonzero turns it into feature numbers."
        ),
    },
)

which_query_lies = choice(
    "b",
    hint="Which query could not have been written down before S was drawn?",
    why="The last query is built from the answers, so its rows are no longer independent of it.",
    mistakes={
        "a": "Those d are fixed in advance, so the bound of notebook 01 covers them all.",
        "c": "The union bound does not need independence between queries.",
    },
)


def _keep_chance(m: int) -> float:
    passing = [n for n in range(m + 1) if n >= m / 2 + math.sqrt(m)]
    return sum(math.comb(m, n) for n in passing) / 2**m


def _tail(least: int, m: int) -> float:
    return float(binomial.at_least(least, m, 0.5))


keep_chance = code(
    _keep_chance,
    lambda rng: {"m": int(rng.choice([16, 64, *rng.integers(5, 200, 2)]))},
    hint="After `import math`, add up `math.comb(m, n) / 2**m` over every n ≥ m/2 + √m.",
    why="From m = 4 on it never drops to zero, and it tends to 0.02275.",
    mistakes={
        lambda m: _tail(math.floor(m / 2 + m**0.5) + 1, m): "A count at the threshold passes too.",
        lambda m: _tail(int(m / 2 + m**0.5), m): "int() rounds down. The least count rounds up.",
        lambda m: 0.02275: "That is the limit. At a given m the sum is a little different.",
    },
)

voters_needed = number(
    math.ceil(50 * math.log(100)),
    hint="Solve exp(-2|P|/m) = 0.01 for |P|.",
    why="|P| ≥ m·ln(100)/2, which is 231 voters at m = 100.",
    mistakes={
        50 * math.log(100): "Nearly. Round m·ln(100)/2 up.",
        100 * math.log(100): "The exponent has a factor of 2.",
        100: "Use ln, not log₁₀.",
    },
)


def _honest_report(S: Sample) -> float:
    train, holdout = S.split(2)
    f = query_learner(Empirical(train), train.d, train.m)
    return holdout.accuracy(f)


def _score_on(learn: Sample, score: Sample) -> float:
    return score.accuracy(query_learner(Empirical(learn), learn.d, learn.m))


honest_report = code(
    _honest_report,
    lambda rng: {
        "S": Distribution.uniform(whole(rng, 300, 600)).sample(2 * whole(rng, 20, 50), rng)
    },
    hint="Start with `train, holdout = S.split(2)`. Give `query_learner` the size `train.m`.",
    why="The holdout played no part in choosing f, so for it f is a fixed query.",
    mistakes={
        lambda S: S.split(2)[1].accuracy(query_learner(Empirical(S.split(2)[0]), S.d, S.m)): (
            "The threshold depends on m. Give query_learner the first half's m."
        ),
        lambda S: _score_on(S, S.split(2)[1]): "f has seen the holdout. Learn on the first half.",
        lambda S: _score_on(S.split(2)[0], S.split(2)[0]): "Score on the half that f has not seen.",
    },
)

noise_as_defence = choice(
    "c",
    hint="Choose the preset 'large noise', and then raise d.",
    why="A kept feature still has an advantage, and enough small advantages win a vote.",
    mistakes={
        "a": "Noise weakens each feature's advantage, but does not remove it.",
        "b": "The true accuracy is ½ whatever the oracle does: the labels are coin flips.",
    },
)


def _round_to_grid(mean: float, width: float, offset: float) -> float:
    cell = math.floor((mean - offset) / width)
    return offset + (cell + 0.5) * width


round_to_grid = code(
    _round_to_grid,
    lambda rng: {
        "mean": fraction(rng, 0.1, 0.9),
        "width": fraction(rng, 0.03, 0.25),
        "offset": round(fraction(rng, 0.1, 0.9) + 0.005, 3),  # so that no mean is on an edge
    },
    hint="After `import math`, `math.floor((mean - offset) / width)` numbers the cell.",
    why="Every mean in one cell gives the same answer, off by at most half a width.",
    mistakes={
        lambda mean, width, offset: _round_to_grid(mean, width, offset) - width / 2: (
            "That is the cell's left edge. Add half a width."
        ),
        lambda mean, width, offset: offset + (int((mean - offset) / width) + 0.5) * width: (
            "int() rounds towards zero. Below the offset you need math.floor."
        ),
    },
)

triple_the_queries = number(
    9,
    within=1,  # a ratio read off the picture is a little rough
    hint="Each query may now differ only a third as often, and that chance goes as 1/√m.",
    why="The cost of rounding grows as d², and that of fresh data only about as d.",
    mistakes={3: "That would be the cost of a fresh sample for each query."},
)
