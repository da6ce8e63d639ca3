"""The oracles of the lower bounds: they put off choosing a target for as long as they can."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from lecture_support import dimension
from lecture_support._internal import checks, rowwise
from lecture_support._internal.boundary import in_turn
from lecture_support._internal.types import Array, Query, Rule
from lecture_support.concepts import Parity
from lecture_support.fourier import cube, on_both_labels, walsh_hadamard
from lecture_support.oracles.base import Oracle

MAX_PARITY_BITS = 20


class _Adversary(Oracle):
    """Answers as if the labels were coin flips, and drops the concepts that this contradicts."""

    def __init__(self, size: int, d: int, tau: float, eta: float) -> None:
        self._tau, self._eta = (
            checks.tolerance("tau", tau) + checks.ROUNDING,
            checks.noise_rate("eta", eta),
        )
        self._x = cube(d)
        self._consistent = np.ones(size, dtype=bool)
        self._target: int | None = None

    @property
    def remaining(self) -> int:
        """How many concepts agree, to within τ, with every answer so far."""
        return int(np.count_nonzero(self._consistent))

    @abstractmethod
    def _correlate(self, values: Array) -> Array:
        """For each concept h, the sum over the cube of values[x] · (-1)^h(x)."""

    def _means(self, query: Query) -> tuple[tuple[int, ...], Iterator[tuple[float, Array]]]:
        rowwise.check_on_the_cube(query, self._x, stored=False)
        at_zero, at_one = on_both_labels(query, self._x)
        n = len(self._x)

        def split(h0: Array, h1: Array) -> tuple[Any, Array]:
            b = np.subtract(h0, h1, dtype=float) / 2
            return np.mean(h1 + b), (1 - 2 * self._eta) * self._correlate(b) / n

        return at_zero.shape[1:], map(split, at_zero.reshape(n, -1).T, at_one.reshape(n, -1).T)

    @in_turn(_means)
    def answer(self, coin_flip: float, coefficients: Array) -> float:
        """From a query's coin-flip answer, and how far each concept's labels would move it."""
        if self._target is None and np.all(abs(coefficients[self._consistent]) > self._tau):
            self._target = self._first_consistent()  # none would be left, so commit to one
        moved = 0.0 if self._target is None else coefficients[self._target]
        self._consistent &= abs(coefficients - moved) <= self._tau
        return coin_flip + moved

    def _first_consistent(self) -> int:
        return int(np.argmax(self._consistent))


class ParityAdversary(_Adversary):
    """Theorem 14.2's STAT(τ) for the 2^d parities of fair bits, with label noise eta."""

    def __init__(self, d: int, tau: float, *, eta: float = 0.0) -> None:
        d = checks.enumerable(checks.whole("d", d), MAX_PARITY_BITS)
        super().__init__(2**d, d, tau, eta)

    def _correlate(self, values: Array) -> Array:
        return walsh_hadamard(values)

    def survivors(self) -> list[Parity]:
        """The parities that agree with every answer so far."""
        return [Parity._numbered(n) for n in np.flatnonzero(self._consistent).tolist()]


class ClassAdversary(_Adversary):
    """Theorem 14.3's STAT(τ) for any finite class of concepts on d fair bits."""

    def __init__(self, concepts: Iterable[Rule], d: int, tau: float, *, eta: float = 0.0) -> None:
        self._concepts = dimension.listed(concepts)
        self._signs = dimension.signs(self._concepts, d)
        super().__init__(len(self._concepts), d, tau, eta)

    def _correlate(self, values: Array) -> Array:
        return self._signs @ values

    def survivors(self) -> list[Rule]:
        """The concepts that agree with every answer so far."""
        return [self._concepts[i] for i in np.flatnonzero(self._consistent)]
