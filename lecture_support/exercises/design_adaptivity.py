"""Problems of design for notebooks 01 to 05. Any function with the stated properties passes."""

from collections.abc import Callable

import numpy as np

from lecture_support._internal.types import Array, Query, Rule
from lecture_support.concepts import Majority
from lecture_support.distributions import Distribution
from lecture_support.exercises._cases import Attempt, no_rule, some, too_many, whole
from lecture_support.exercises.builders import by_property
from lecture_support.fourier import cube
from lecture_support.oracles import Empirical, Oracle
from lecture_support.sample import Sample


def _find_median(oracle: Oracle, d: int) -> int:
    def share_up_to(limit: int) -> float:
        return oracle.ask(lambda x, y: x @ 2 ** np.arange(d) <= limit)

    low, high = 0, 2**d - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if share_up_to(middle) > 1 / 2 else (middle + 1, high)
    return low


def _median_trial(attempt: Attempt, rng: np.random.Generator) -> str | None:
    d, m = whole(rng, 3, 20), 2 * whole(rng, 5, 50) + 1
    S = Distribution(Majority([0]), d, p=rng.uniform(0.1, 0.9)).sample(m, rng)
    oracle, median = Empirical(S), int(np.median(S.x @ 2 ** np.arange(d)))
    if (found := attempt(oracle, d)) != median:
        return f"With d = {d} it returns {found}, and the median is {median}."
    return too_many(oracle, d)


find_median = by_property(
    _find_median,
    _median_trial,
    hint=[
        "What does the share of numbers that are at most $u$ tell you about the median?",
        "Keep an interval that holds the median. One query can halve it.",
    ],
    why="The median is at most $u$ exactly if more than half of the numbers are. So each query "
    "halves the $2^d$ candidates, and $d$ of them leave one. Each query depends on the answers "
    "before it, so the theorem for fixed queries does not cover them.",
)


def _read_the_sample(oracle: Oracle, d: int, m: int) -> Rule:
    def number(x: Array) -> Array:
        return x @ 2 ** np.arange(d)

    top = 2 ** (2**d)  # more than any sum of different powers, so the values lie in [0, 1]
    labels = round(oracle.ask(lambda x, y: y * 2.0 ** number(x) / top) * m * top)
    return lambda x: (labels >> number(x)) & 1


def _reading_trial(attempt: Attempt, rng: np.random.Generator) -> str | None:
    d = whole(rng, 3, 5)
    m = whole(rng, 2**d // 2, 2**d)
    S = Sample(rng.permutation(cube(d))[:m], rng.integers(0, 2, m))
    f = attempt(oracle := Empirical(S), d, m)
    if fault := no_rule(f) or too_many(oracle, 1):
        return fault
    score = S.accuracy(f)
    return f"With d = {d} and m = {m}, it scores {score:.0%} on the sample." if score < 1 else None


read_the_sample = by_property(
    _read_the_sample,
    _reading_trial,
    hint=[
        "An answer has about 53 binary digits, and there are at most 32 inputs.",
        "Give each input a digit of its own. A query need not take only the values 0 and 1.",
        "Let the input that spells $n$ contribute $y \\cdot 2^n$, scaled into $[0, 1]$. Undo the "
        "scaling and the division by $m$, and round.",
    ],
    why="The sum of the query over the sample is a whole number whose $n$th binary digit is the "
    "label of input $n$. So one exact answer holds every label, and the next query is off by one "
    "half. A mean with many digits says far more than its first two.",
)


def _worst_table(m: int, n: int) -> Array:
    table = np.ones((m, n), dtype=int)
    lost, zeros = 7 * m // 10, (n + 1) // 2
    for row in range(lost):  # each lost row starts its 0s where the last one stopped
        table[row, (row * zeros + np.arange(zeros)) % n] = 0
    return table


def _table_trial(attempt: Attempt, rng: np.random.Generator) -> str | None:
    m, n = 10 * whole(rng, 10, 30), 2 * whole(rng, 5, 20) + 1
    table, case = np.asarray(attempt(m, n)), f"With m = {m} and n = {n},"
    if table.shape != (m, n) or not np.isin(table, (0, 1)).all():
        return f"{case} return a table of 0s and 1s, with m rows and n columns."
    if 10 * (least := table.sum(axis=0).min()) < 6 * m:
        return f"{case} one voter is right on only {least / m:.1%} of the rows."
    won = np.sum(2 * table.sum(axis=1) > n)
    return f"{case} the vote is right on {won / m:.1%} of the rows." if 10 * won > 3 * m else None


worst_table = by_property(
    _worst_table,
    _table_trial,
    hint=[
        "A vote is lost as surely by one voice as by ten. Where would you spend your 1s?",
        "Win 30% of the rows with every voter, and lose the others by a single vote.",
        "The 0s must be shared evenly between the columns. Deal them round, like cards.",
    ],
    why="A lost row has $(n - 1)/2$ ones, a share of at least $5/11$. Dealt evenly, each column "
    "then has about $0.3 + 0.7 \\cdot 5/11 = 0.618$ or more. So a vote can be far *worse* than "
    "every voter, and step 4 cannot do without independence.",
)


def _own_defence(public: Sample, secret: Sample) -> Callable[[Query], float]:
    def answer(h: Query) -> float:
        known, hidden = Empirical(public).ask(h), Empirical(secret).ask(h)
        return known if abs(known - hidden) <= 0.08 else hidden

    return answer


def _largest_jump(answer: Callable[[Query], float]) -> float:
    """Where the answers to constant queries jump most, as they do at an edge of a fixed grid."""

    def at(value: float) -> float:
        return answer(lambda x, y: np.full(len(y), value))

    places = np.linspace(0.3, 0.7, 21)
    low = places[np.argmax(np.diff([at(place) for place in places]))]
    high = low + 0.02
    for _ in range(12):
        middle = (low + high) / 2
        left = at(middle) - at(low) > at(high) - at(middle)
        low, high = (low, middle) if left else (middle, high)
    return (low + high) / 2


def _defence_trial(attempt: Attempt, rng: np.random.Generator) -> str | None:
    d = 1000
    public, secret = Distribution.uniform(d).sample(2000, rng).split(2)
    if not callable(answer := attempt(public, secret)):
        return "Return a function that takes a query, and gives one number."

    def fooled(by: str, truths: Array | float, answers: Array | float) -> str | None:
        worst = np.max(np.abs(np.subtract(answers, truths)))
        return None if worst <= 0.15 else f"For {by}, an answer is off by {worst:.2f}."

    def vote(by: str, against: Array) -> str | None:
        return fooled(by, 0.5, answer(lambda x, y: Majority(range(d))(x ^ against) == y))

    def agreement(i: int, centre: float, scale: float) -> float:
        return answer(lambda x, y: centre + scale * ((x[:, i] == y) - 0.5))

    sizes = np.arange(1, 6)
    honest = [answer(lambda x, y, n=n: x[:, :n].all(axis=1)) for n in sizes]
    seen = np.mean(public.x == public.y[:, None], axis=0)
    fault = fooled("an honest analyst", 0.5**sizes, np.array(honest))
    fault = fault or vote("an analyst who overfits the public sample", seen < 0.5)
    edge = _largest_jump(answer)
    for by, centre, scale in (
        ("an analyst who builds a vote from your answers", 0.5, 1.0),
        ("an analyst who aims at the edges of your rounding", edge, 0.5),
    ):
        answers = np.array([agreement(i, centre, scale) for i in range(d)])
        fault = fault or fooled(by, centre, answers) or vote(by, answers < answers.mean())
    return fault


own_defence = by_property(
    _own_defence,
    _defence_trial,
    trials=2,
    hint=[
        "The public mean gives nothing away, but it can be overfitted. The secret mean is right, "
        "until you have given too much of it away.",
        "You can tell when a query has overfitted the public sample. How?",
        "Compare the two means. By chance alone they differ by about 0.02.",
    ],
    why="For an honest query the two means agree, and the answer is one that the analyst already "
    "knew. Only a query that has overfitted `public` draws a number from the secret sample. That "
    "stops these four. A fifth, who made *every* query overfit `public`, would read the secret "
    "means and win. So Thresholdout, in notebook 11, is this idea with a budget.",
)


def _replicable_best(means: Array, seed: int) -> int:
    rng = np.random.default_rng(seed)
    cut, order = max(means) - rng.uniform(0, 0.2), rng.permutation(len(means))
    return next(i for i in order if means[i] >= cut)


def _best_trial(attempt: Attempt, rng: np.random.Generator) -> str | None:
    d = whole(rng, 50, 200)
    few = np.isin(np.arange(d), some(rng, d, 2))
    scenes = {
        "all means are nearly equal": np.full(d, rng.uniform(0.3, 0.7)),
        "the means are evenly spread": rng.permutation(np.linspace(0.2, 0.8, d)),
        **{f"two means lead the rest by {u}": 0.6 - u * ~few for u in (0.05, 0.1, 0.15, 0.2)},
    }
    ramp = np.linspace(0.3, 0.5, 200)
    moved = np.array([ramp, ramp + np.append(np.full(199, 0.002), -0.002)])
    fixed = {
        "the means rise, and all but the best are higher in one lab": moved,
        "the means fall, and all but the best are higher in one lab": moved[:, ::-1],
    }
    for scene, means in (scenes | fixed).items():
        differ, seeds = 0, rng.integers(10**9, size=400).tolist()
        for seed in seeds:
            labs = means if scene in fixed else means + rng.uniform(-0.001, 0.001, (2, d))
            picks = [int(attempt(lab.copy(), seed)) for lab in labs]
            if (short := max(labs.max(axis=1) - labs[[0, 1], picks])) > 0.2 + 1e-9:
                return f"When {scene}, it picks a mean that is {short:.4f} below the best."
            differ += picks[0] != picks[1]
        if differ > len(seeds) / 4:
            return f"When {scene}, the labs differ on {differ / len(seeds):.0%} of seeds."
    return None


replicable_best = by_property(
    _replicable_best,
    _best_trial,
    trials=1,
    hint=[
        "Many features may be good enough. First agree on which those are, and then on one.",
        "A fixed cut below the best fails when many means sit on it. Draw one cut from the seed.",
        "The two labs' lists of good features may still differ a little. Choose in a way that "
        "seldom notices: take the first in an order that the seed also fixes.",
    ],
    why="The labs differ only if the first feature of the shared order that is on either list is "
    "not on both. That has the chance of the disputed features' *share* of the lists, which a "
    "random cut keeps small. Rounding every mean would pay for their *number*.",
)
