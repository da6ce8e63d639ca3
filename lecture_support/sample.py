"""A finite table of labelled examples."""

from collections.abc import Iterable
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from lecture_support._internal import checks, naming
from lecture_support._internal.types import Array, Rule, Seed

__all__ = ["Sample"]


class Sample:
    """m examples: `x` is m × d, bits or reals, and `y` holds m labels, each 0 or 1.

    Both are read-only copies in signed types, so that `2 * y - 1` and `x.T @ y` come out right.
    For other labels, `positive` names the one, or the several, that count as 1.
    """

    _naming = naming.Naming()

    def __init__(self, x: ArrayLike, y: ArrayLike, *, positive: Any = None) -> None:
        rows = naming.features(x)
        if rows.size == 0:
            raise ValueError(f"A sample needs a row and a feature, but x has shape {rows.shape}.")
        checks.sample_size(*rows.shape)
        labels, self._naming = naming.named_labels(x, y, len(rows), positive)
        self._y = checks.frozen(labels)
        self._x = checks.frozen(rows.astype(np.int8 if checks.is_bits(rows) else float, "C"))

    @classmethod
    def _trusted(cls, x: Array, y: Array) -> Self:
        """Wrap arrays that the package made itself, with no check and no copy."""
        sample = cls.__new__(cls)
        sample._x, sample._y = checks.frozen(x), checks.frozen(y)
        return sample

    @property
    def x(self) -> Array:
        return self._x

    @property
    def y(self) -> Array:
        return self._y

    @property
    def m(self) -> int:
        return self._x.shape[0]

    @property
    def d(self) -> int:
        return self._x.shape[1]

    @property
    def columns(self) -> tuple[Any, ...] | None:
        """The features' names, if x was a data frame."""
        return None if self._naming.header is None else tuple(self._naming.header.columns)

    def rule(self, f: Rule) -> Rule:
        """A fitted model's `predict`, as a rule on rows like these, to use inside a query."""
        return partial(checks.predictions, self._naming.rule(f))

    def accuracy(self, f: Rule) -> float:
        """The share of rows on which f gives the label: acc_S(f)."""
        return int(np.count_nonzero(self.rule(f)(self.x) == self.y)) / self.m

    def split(self, parts: int | Iterable[float], *, rng: Seed = None) -> list["Sample"]:
        """Runs of rows: so many equal ones, or one for each share. `rng` shuffles them first."""
        ends = checks.part_ends(parts, self.m).tolist()
        runs = [slice(*run) for run in pairwise([0, *ends])]
        if rng is None:
            return [self._part(run) for run in runs]
        order = checks.generator("rng", rng).permutation(self.m)
        return [self._part(order[run]) for run in runs]

    @cached_property
    def _origin(self) -> tuple[object, range | Array]:
        """A token for the table that these rows were split from, and their places in it."""
        return object(), range(self.m)

    def _part(self, rows: slice | Array) -> "Sample":
        part, (table, places) = self._rows(rows), self._origin
        part._origin = table, places[rows] if isinstance(rows, slice) else np.take(places, rows)
        return part

    def _rows(self, rows: slice | Array, flipped: Array | bool = False) -> "Sample":
        part = Sample._trusted(self.x[rows], self.y[rows] ^ flipped)
        part._naming = self._naming
        return part

    def __repr__(self) -> str:
        return f"<Sample of m = {self.m} rows and d = {self.d} features>"


def checked(sample: Sample) -> Sample:
    return checks.instance("The data", sample, Sample, "a Sample: Sample(x, y) or D.sample(m, 0)")
