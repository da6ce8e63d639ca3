"""SQ dimension: the largest set of nearly uncorrelated concepts in a class, over fair bits."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from lecture_support._internal import checks
from lecture_support._internal.types import Array, Rule
from lecture_support.concepts import And, Halfspace, Or, Parity
from lecture_support.fourier import cube

__all__ = ["Dimension", "concept_class", "correlations", "sq_dimension"]

MAX_BITS = 12
MAX_CONCEPTS = 2**MAX_BITS
MAX_EXACT = 32  # the search is exponential, so larger classes get a greedy lower bound


class Dimension(NamedTuple):
    """`members` are places in the class. Unless `exact`, their number is only a lower bound."""

    members: tuple[int, ...]
    exact: bool

    @property
    def size(self) -> int:
        return len(self.members)


def concept_class(name: str, d: int) -> list[Rule]:
    """The 2^d "parities", "conjunctions", "ORs" or "singletons" on d bits."""
    rows = cube(checks.enumerable(d, MAX_BITS))
    kind = str(name).lower()
    if kind == "singletons":  # each is 1 on one row alone
        return [Halfspace(2 * row - 1, -int(row.sum())) for row in rows]
    rules: dict[str, type[Parity | And | Or]] = {"parities": Parity, "conjunctions": And, "ors": Or}
    if kind not in rules:
        raise ValueError(f"No class {name!r}. Choose parities, conjunctions, ORs or singletons.")
    return [rules[kind]._numbered(n) for n in range(len(rows))]


def listed(concepts: Iterable[Rule]) -> list[Rule]:
    members = list(islice(concepts, MAX_CONCEPTS + 1))
    if not 1 <= len(members) <= MAX_CONCEPTS:
        raise ValueError(f"The class is empty or too large: give 1 to {MAX_CONCEPTS:,} concepts.")
    return members


def signs(concepts: Iterable[Rule], d: int) -> Array:
    """One row for each concept: +1 where it says 0, and -1 where it says 1."""
    x = cube(checks.enumerable(d, MAX_BITS))
    return 1.0 - 2 * np.array([checks.predictions(h, x) for h in listed(concepts)], dtype=np.int8)


def correlations(concepts: Iterable[Rule], d: int) -> Array:
    """⟨h_i, h_j⟩ = Pr[they agree] - Pr[they differ], for every pair."""
    table = signs(concepts, d)
    return table @ table.T / table.shape[1]


def sq_dimension(concepts: Iterable[Rule], d: int, gamma: float) -> Dimension:
    """The most concepts whose correlations, pair by pair, are at most gamma in size."""
    gamma = checks.real("gamma", gamma, 0, 1)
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
