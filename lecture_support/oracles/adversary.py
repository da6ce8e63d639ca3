"""Lecture 14, the proof of Theorem 14.2, and the same idea for any class (Theorem 14.3).

The oracle puts off choosing a target. `coin_flip` is the lecture's g_0, and `shifts` are its
coefficients α_S, times 1 - 2η.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable

import numpy as np

from lecture_support import dimension
from lecture_support._internal import Array, Query, Rule, checked, checks
from lecture_support._internal.blocks import on_both_labels
from lecture_support.concepts import Parity
from lecture_support.fourier import cube, walsh_hadamard
from lecture_support.oracles.oracle import Oracle

MAX_PARITY_BITS = 20


class Adversary(Oracle):
    """Answers as if the labels were coin flips, and drops the concepts that this contradicts.

    When that would leave none, it picks one as the target, and answers truly from then on.
    """

    _target: int | None = None

    def answer(self, query: Query) -> Array:
        at_zero, at_one = on_both_labels(query, self._x, stored=False)
        answers = np.zeros(at_zero.shape[1:])
        for i in np.ndindex(answers.shape):  # the queries of a batch, in turn; for one, i is ()
            h0, h1 = at_zero[:, *i].astype(float), at_one[:, *i].astype(float)
            coin_flip = np.mean(h0 + h1) / 2
            # h = (h0 + h1)/2 + (-1)^y·(h0 - h1)/2, so a concept's labels shift the mean by this:
            shifts = (1 - 2 * self._eta) * self._correlations((h0 - h1) / 2)
            if self._target is None and np.all(abs(shifts[self._consistent]) > self._tau):
                self._target = int(np.argmax(self._consistent))  # none would be left, so pick one
            shift = 0.0 if self._target is None else shifts[self._target]
            self._consistent &= abs(shifts - shift) <= self._tau
            answers[i] = coin_flip + shift
        return answers

    @checked(tau=checks.tolerance, eta=checks.noise_rate)
    def __init__(self, size: int, d: int, tau: float, eta: float) -> None:
        self._x, self._tau, self._eta = cube(d), tau + checks.ROUNDING, eta
        self._consistent = np.ones(size, dtype=bool)

    @property
    def remaining(self) -> int:
        """How many concepts agree, to within τ, with every answer so far."""
        return int(np.count_nonzero(self._consistent))

    @abstractmethod
    def _correlations(self, values: Array) -> Array:
        """For each concept c, the mean over the cube of values[x] · (-1)^c(x)."""


class ParityAdversary(Adversary):
    """Theorem 14.2's STAT(τ) for the 2^d parities of fair bits. See notebook 09.

    It answers as if the labels were coin flips, for as long as some parity agrees with that.

    Parameters
    ----------
    d : int
        The number of bits, up to 20.
    tau : float
        The tolerance.
    eta : float
        The chance that a label is flipped.

    Examples
    --------
    >>> adversary = ParityAdversary(d=2, tau=0.1)
    >>> adversary.ask(lambda x, y: x[:, 0] == y), adversary.remaining
    (0.5, 3)
    """

    @checked(d=checks.count())
    def __init__(self, d: int, tau: float, *, eta: float = 0.0) -> None:
        Adversary.__init__(self, 2 ** checks.enumerable(d, MAX_PARITY_BITS), d, tau, eta)

    def _correlations(self, values: Array) -> Array:
        return walsh_hadamard(values) / len(values)

    def survivors(self) -> list[Parity]:
        """List the parities that are not yet ruled out. See notebook 09.

        Returns
        -------
        list of Parity
            Those that agree, to within τ, with every answer so far.

        Examples
        --------
        >>> ParityAdversary(d=1, tau=0.1).survivors()
        [Parity([]), Parity([0])]
        """
        return [Parity._numbered(n) for n in np.flatnonzero(self._consistent).tolist()]


class ClassAdversary(Adversary):
    """Theorem 14.3's STAT(τ) for any finite class of concepts on fair bits. See notebook 10.

    Parameters
    ----------
    concepts : list of rules
        Up to 4,096 of them.
    d : int
        The number of bits, up to 12.
    tau : float
        The tolerance.
    eta : float
        The chance that a label is flipped.

    Examples
    --------
    >>> adversary = ClassAdversary([Or([0]), Or([1])], d=2, tau=0.1)
    >>> adversary.ask(lambda x, y: x[:, 0] == y), adversary.survivors()
    (0.5, [Or([1])])
    """

    @checked(concepts=dimension.a_class)
    def __init__(self, concepts: Iterable[Rule], d: int, tau: float, *, eta: float = 0.0) -> None:
        self._concepts = list(concepts)
        self._signs = dimension.signs(self._concepts, d)
        Adversary.__init__(self, len(self._concepts), d, tau, eta)

    def _correlations(self, values: Array) -> Array:
        return self._signs @ values / len(values)

    def survivors(self) -> list[Rule]:
        """List the concepts that are not yet ruled out. See notebook 10.

        Returns
        -------
        list of rules
            Those that agree, to within τ, with every answer so far.

        Examples
        --------
        >>> ClassAdversary([Or([0]), Or([1])], d=2, tau=0.1).survivors()
        [Or([0]), Or([1])]
        """
        return [self._concepts[i] for i in np.flatnonzero(self._consistent)]
