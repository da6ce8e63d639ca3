"""SQ dimension: the largest set of nearly uncorrelated concepts in a class, over fair bits."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from lecture_support._internal import Array, Rule, checked, checks
from lecture_support._internal.blocks import predictions
from lecture_support.concepts import And, Halfspace, Or, Parity
from lecture_support.fourier import cube

__all__ = ["Dimension", "concept_class", "correlations", "sq_dimension"]

MAX_BITS = 12
MAX_CONCEPTS = 2**MAX_BITS
MAX_EXACT = 32  # the search is exponential, so larger classes get a greedy lower bound


class Dimension(NamedTuple):
    """What `sq_dimension` returns. See notebook 10.

    Parameters
    ----------
    members : tuple of int
        The places in the class of the nearly uncorrelated concepts.
    exact : bool
        Whether no larger set exists. If not, `size` is only a lower bound.

    Examples
    --------
    >>> from lecture_support.dimension import concept_class, sq_dimension
    >>> sq_dimension(concept_class("parities", 2), d=2, gamma=0)
    Dimension(members=(0, 1, 2, 3), exact=True)
    """

    members: tuple[int, ...]
    exact: bool

    @property
    def size(self) -> int:
        """The number of members."""
        return len(self.members)


def concept_class(name: str, d: int) -> list[Rule]:
    """List one of four classes of concepts. See notebook 10.

    Parameters
    ----------
    name : str
        "parities", "conjunctions", "ORs" or "singletons".
    d : int
        The number of bits, up to 12.

    Returns
    -------
    list of rules
        All 2^d of them.

    Examples
    --------
    >>> from lecture_support.dimension import concept_class
    >>> concept_class("ORs", 2)
    [Or([]), Or([0]), Or([1]), Or([0, 1])]
    """
    rows = cube(checks.enumerable(d, MAX_BITS))
    kind = str(name).lower()
    if kind == "singletons":  # each is 1 on one row alone
        return [Halfspace(2 * row - 1, -int(row.sum())) for row in rows]
    rules: dict[str, type[Parity | And | Or]] = {"parities": Parity, "conjunctions": And, "ors": Or}
    if kind not in rules:
        raise ValueError(f"No class {name!r}. Choose parities, conjunctions, ORs or singletons.")
    return [rules[kind]._numbered(n) for n in range(len(rows))]


def a_class(name: str, concepts: Iterable[Rule]) -> list[Rule]:
    members = list(islice(concepts, MAX_CONCEPTS + 1))
    if not 1 <= len(members) <= MAX_CONCEPTS:
        raise ValueError(f"The class is empty or too large: give 1 to {MAX_CONCEPTS:,} concepts.")
    return members


@checked(concepts=a_class)
def signs(concepts: Iterable[Rule], d: int) -> Array:
    """One row for each concept: +1 where it says 0, and -1 where it says 1."""
    x = cube(checks.enumerable(d, MAX_BITS))
    return 1.0 - 2 * np.array([predictions(h, x) for h in concepts], dtype=np.int8)


def correlations(concepts: Iterable[Rule], d: int) -> Array:
    """Correlate every pair of concepts, over fair bits. See notebook 10.

    Parameters
    ----------
    concepts : list of rules
        Up to 4,096 of them.
    d : int
        The number of bits, up to 12.

    Returns
    -------
    array
        Entry (i, j) is ⟨h_i, h_j⟩ = Pr[they agree] - Pr[they differ].

    Examples
    --------
    >>> from lecture_support.dimension import concept_class, correlations
    >>> correlations(concept_class("ORs", 2)[2:], d=2).tolist()
    [[1.0, 0.5], [0.5, 1.0]]
    """
    table = signs(concepts, d)
    return table @ table.T / table.shape[1]


@checked(gamma=checks.between(0, 1))
def sq_dimension(concepts: Iterable[Rule], d: int, gamma: float) -> Dimension:
    """Find the most concepts that are nearly uncorrelated, pair by pair. See notebook 10.

    Parameters
    ----------
    concepts : list of rules
        The search is exact for up to 32 of them, and greedy for more.
    d : int
        The number of fair bits, up to 12.
    gamma : float
        The largest correlation allowed, of either sign.

    Returns
    -------
    Dimension
        The concepts found, and whether that is surely the most.

    Examples
    --------
    >>> from lecture_support.dimension import concept_class, sq_dimension
    >>> sq_dimension(concept_class("parities", 4), d=4, gamma=0.1).size
    16
    """
    clash = np.abs(correlations(concepts, d)) > gamma + checks.ROUNDING
    np.fill_diagonal(clash, False)
    if clash.any() and len(clash) <= MAX_EXACT:
        return Dimension(_largest_set(clash), exact=True)
    members: list[int] = []
    barred = np.zeros(len(clash), dtype=bool)
    for i in np.argsort(clash.sum(axis=1), kind="stable").tolist():
        if not barred[i]:
            members.append(i)
            barred |= clash[i]
    everything_clashes = clash.sum() == len(clash) * (len(clash) - 1)
    return Dimension(tuple(sorted(members)), bool(everything_clashes or not clash.any()))


def _largest_set(clash: Array) -> tuple[int, ...]:
    """Take as many as possible, but none beside a concept that it clashes with."""
    from scipy.optimize import milp  # slow to import, and needed nowhere else

    n = len(clash)
    # Row i reads n·z_i + (sum of z_j over the j that clash with i) ≤ n.
    rows = clash + n * np.eye(n)
    best = milp(-np.ones(n), integrality=np.ones(n), bounds=(0, 1), constraints=(rows, 0, n))
    return tuple(np.flatnonzero(best.x > 0.5).tolist())
