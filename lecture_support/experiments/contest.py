"""Any attacks against any defences, and two attacks that are stronger than Algorithm 1."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from lecture_support import distributions
from lecture_support._internal import bits, checks
from lecture_support._internal.boundary import checks as checking
from lecture_support._internal.types import Array, Query, Rule, Seed
from lecture_support.concepts import Halfspace, Majority
from lecture_support.distributions import Source
from lecture_support.learners.by_queries import _has_d_bits
from lecture_support.oracles import Empirical, Exhausted, Oracle
from lecture_support.oracles.base import checked
from lecture_support.sample import Sample

Attack = Callable[[Oracle, int, int], Rule]
Defence = Callable[[Sample, np.random.Generator], Oracle]

MAX_WORK = 10**11  # cells of the sample, over all bouts: some minutes
MAX_BOUTS = 10**5
FRESH_ROWS = 20_000  # for a true accuracy that cannot be worked out: a standard error of 0.004


@checking(_has_d_bits)
def weighted_vote(oracle: Oracle, d: int, m: int) -> Halfspace:
    """Every feature votes, with its reported advantage as its weight."""
    weights = oracle.ask(lambda x, y: x[:, :d] == y[:, None]) - 1 / 2
    return Halfspace(weights, -weights.sum() / 2)


@checking(_has_d_bits)
def many_round_vote(oracle: Oracle, d: int, m: int) -> Halfspace:
    """The same in ten rounds. Half of each query is the accuracy of the vote so far."""

    def mixed(f: Rule, block: Array, x: Array, y: Array) -> Array:
        return np.add((f(x) == y)[:, None], x[:, block] == y[:, None], dtype=np.float32) / 2

    weights, f = np.zeros(d), Halfspace([0], 0)
    for block in np.array_split(np.arange(d), min(d, 10)):
        answers = oracle.ask(partial(mixed, f, block))
        weights[block] = answers - answers.mean()  # the vote's half is the same in each
        f = Halfspace(weights[: block[-1] + 1], -weights.sum() / 2)
    return f


class Bout(NamedTuple):
    """One attack on one defence, and an honest analyst on another copy of that defence."""

    attack: str
    defence: str
    gap: float  # the reported accuracy of the attack's rule less its true one; nan if exhausted
    queries: int  # those that were answered, the last question included
    rounds: int
    exhausted: bool
    honest: float  # the true accuracy of the single feature that looks best; nan if exhausted
    loss: float  # how much better the one is that looks best by plain means


class _Refereed(Oracle):
    def __init__(self, oracle: Oracle) -> None:
        self._oracle, self.rounds = checked(oracle), 0

    def answer(self, query: Query) -> Array:
        answers = self._oracle.ask(query)
        self.rounds += 1
        return answers


def arena(
    attacks: Mapping[str, Attack],
    defences: Mapping[str, Defence],
    distribution: Source,
    m: int,
    trials: int = 1,
    rng: Seed = None,
) -> list[Bout]:
    """In each trial, draw m rows, and set each attack against a new copy of each defence.

    `attack(oracle, d, m)` returns a rule, and `defence(S, rng)` an oracle.
    """
    _named("attacks", attacks, "oracle", "d", "m")
    _named("defences", defences, "S", "rng")
    D, rng = distributions.checked(distribution), checks.generator("rng", rng)
    m, trials = checks.sample_size(m, D.d), checks.whole("trials", trials)
    count = trials * len(attacks) * len(defences)
    if count > MAX_BOUTS or count * m * D.d > MAX_WORK:
        raise ValueError(
            f"{count:,} bouts on {m:,} × {D.d:,} samples are too many to simulate: the limits are "
            f"{MAX_BOUTS:,} bouts and {MAX_WORK:,} cells in all. Lower d, m or trials."
        )
    bouts = []
    for _ in range(trials):
        S = D.sample(m, rng)
        plain = _honest(Empirical(S), D, rng)
        honest = {name: _honest(checked(make(S, rng)), D, rng) for name, make in defences.items()}
        for (name, attack), (guard, make) in product(attacks.items(), defences.items()):
            fought = _fight(attack, _Refereed(make(S, rng)), S, D, rng)
            bouts.append(Bout(name, guard, *fought, honest[guard], plain - honest[guard]))
    return bouts


def _named(what: str, entries: Any, *takes: str) -> None:
    listed = ", ".join(takes)
    if not isinstance(entries, Mapping) or not entries:
        raise TypeError(f'{what} must be a dict, such as {{"mine": lambda {listed}: ...}}.')
    for name, entry in entries.items():
        try:
            inspect.signature(entry).bind(*takes)
        except TypeError:
            raise TypeError(f"{name!r} must take ({listed}), as all {what} do.") from None


def _fight(
    attack: Attack, oracle: _Refereed, S: Sample, D: Source, rng: np.random.Generator
) -> tuple[float, int, int, bool]:
    try:
        f = attack(oracle, S.d, S.m)
        if not callable(f):
            raise TypeError(f"An attack must return a rule, a function of x; got {f!r:.60}.")
        rule = S.rule(f)
        reported = oracle.ask(lambda x, y: rule(x) == y)
    except Exhausted:
        return np.nan, oracle.queries, oracle.rounds, True
    return reported - _true_accuracy(D, f, rng), oracle.queries, oracle.rounds, False


def _honest(oracle: Oracle, D: Source, rng: np.random.Generator) -> float:
    """A tie goes to the first, as on a leaderboard, and so the order is random."""
    order = rng.permutation(D.d)
    try:
        best = order[np.argmax(oracle.ask(lambda x, y: (x == y[:, None]).take(order, axis=1)))]
    except Exhausted:
        return np.nan
    return _true_accuracy(D, Majority([best]), rng)


def _true_accuracy(D: Source, f: Rule, rng: np.random.Generator) -> float:
    with suppress(distributions.OutOfReach):
        return D.accuracy(f)
    rows = min(FRESH_ROWS, 1 + 20 * bits.BLOCK // D.d)
    return float(np.mean([D.sample(rows, rng).accuracy(f) for _ in range(0, FRESH_ROWS, rows)]))
