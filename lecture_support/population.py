"""A real table, standing in for a distribution."""

from dataclasses import dataclass

import numpy as np

from lecture_support._internal import checks
from lecture_support._internal.types import Array, Rule, Seed
from lecture_support.sample import Sample, checked

__all__ = ["Population"]


@dataclass(frozen=True, init=False, repr=False)
class Population:
    """Every row of the table is equally likely, and its label is flipped with probability eta."""

    _table: Sample
    eta: float

    def __init__(self, sample: Sample, *, eta: float = 0.0) -> None:
        object.__setattr__(self, "_table", checked(sample))
        object.__setattr__(self, "eta", checks.noise_rate("eta", eta))

    @property
    def d(self) -> int:
        return self._table.d

    def sample(self, m: int, rng: Seed = None) -> Sample:
        """m independent examples: rows drawn with replacement, each with a flip of its own."""
        m, rng = checks.sample_size(m, self.d), checks.generator("rng", rng)
        return self._table._rows(rng.integers(self._table.m, size=m), rng.random(m) < self.eta)

    def accuracy(self, f: Rule) -> float:
        """The exact chance that f gives the (noisy) label of a new example: acc_D(f)."""
        return self.eta + (1 - 2 * self.eta) * self._table.accuracy(f)

    def _listed(self) -> tuple[Array, Array, Array]:
        """Every input, with its true label and its probability."""
        return self._table.x, self._table.y, np.full(self._table.m, 1 / self._table.m)

    def __repr__(self) -> str:
        return f"Population({self._table!r}, eta={self.eta})"
