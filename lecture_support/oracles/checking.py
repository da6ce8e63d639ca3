"""An oracle that vouches for each of its answers, and stops when it no longer can."""

import math
from collections.abc import Iterator

import numpy as np

from lecture_support._internal import checks, sharing
from lecture_support._internal.boundary import in_turn
from lecture_support._internal.types import Query
from lecture_support.oracles import base
from lecture_support.oracles.base import Exhausted, Oracle
from lecture_support.oracles.means import mean
from lecture_support.sample import Sample, checked


class GuessAndCheck(Oracle):
    """Passes on a guess if the holdout confirms it (Rogers et al., 2020).

    With probability 1 - delta, every answer is within tau. The guesser is any oracle that never
    sees the holdout. `spent` counts its failed guesses.
    """

    def __init__(self, guesser: Oracle, holdout: Sample, tau: float, delta: float) -> None:
        self._guesser, self._holdout = base.checked(guesser), checked(holdout)
        self._tau, self._delta = checks.tolerance("tau", tau), checks.chance("delta", delta)
        if sharing.holds_rows_of(guesser, holdout, Oracle):
            raise ValueError(
                "The guesser holds rows of the holdout, and then nothing can be promised. Give it "
                "rows of its own: train, holdout = S.split(2), and then Empirical(train)."
            )
        self.spent, self._answered, self._grid_nats = 0, 0, 0.0

    @property
    def room(self) -> float:
        """What is left of tau, once the holdout's own error on the next query is allowed for."""
        n, r = self._answered, self.spent
        places = math.lgamma(n + 1) - math.lgamma(r + 1) - math.lgamma(n - r + 1)  # ln C(n, r)
        nats = places + self._grid_nats + 2 * math.log((n + 1) * (r + 1) * math.pi**2 / 6)
        return self._tau - math.sqrt((nats + math.log(2 / self._delta)) / (2 * self._holdout.m))

    def _both(self, query: Query) -> tuple[tuple[int, ...], Iterator[tuple[float, float]]]:
        holdout, guess = mean(query, self._holdout), self._guesser.ask(query)
        if np.shape(guess) != np.shape(holdout):
            raise ValueError(
                f"The guesser gave {np.size(guess)} guesses for {np.size(holdout)} queries. It "
                "must give one for each, and its rows must have the holdout's features."
            )
        return np.shape(holdout), zip(np.ravel(guess), np.ravel(holdout), strict=True)

    @in_turn(_both)
    def answer(self, guess: float, holdout: float) -> float:
        """From the guesser's answer to a query, and the query's mean on the holdout."""
        room = self.room
        if room <= 0:
            raise Exhausted("No room is left. Raise tau, or collect a larger holdout.")
        self._answered += 1
        if abs(guess - holdout) <= room:
            return guess
        self.spent += 1
        self._grid_nats += math.log(round(1 / room) + 1)
        return round(holdout / room) * room
