"""A real table, standing in for a distribution."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from lecture_support._internal import Array, Rule, Seed, checked, checks
from lecture_support.sample import Sample, a_sample

__all__ = ["Population"]


@dataclass(frozen=True, init=False, repr=False)
class Population:
    """A table used as a distribution, in which every row is equally likely. See notebook 13.

    Every oracle that takes a Distribution takes a Population too.

    Parameters
    ----------
    sample : Sample
        The table, with its true labels.
    eta : float
        The chance that a drawn label is flipped, from 0 to 0.5.

    Examples
    --------
    >>> Population(Sample([[0], [1]], [0, 1]), eta=0.25).accuracy(lambda x: x[:, 0])
    0.75
    """

    _table: Sample
    eta: float

    @checked(sample=a_sample, eta=checks.noise_rate)
    def __init__(self, sample: Sample, *, eta: float = 0.0) -> None:
        vars(self).update(_table=sample, eta=eta)

    @property
    def d(self) -> int:
        """The number of features."""
        return self._table.d

    @checked(rng=checks.generator)
    def sample(self, m: int, rng: Seed = None) -> Sample:
        """Draw rows with replacement, and flip each label with chance eta. See notebook 13.

        Parameters
        ----------
        m : int
            The number of rows.
        rng : seed or Generator, optional
            The source of the draws.

        Returns
        -------
        Sample
            m independent examples, with the table's names.

        Examples
        --------
        >>> Population(Sample([[0], [1]], [0, 1])).sample(5, rng=0)
        <Sample of m = 5 rows and d = 1 features>
        """
        table, m, rng = self._table, checks.sample_size(m, self.d), np.random.default_rng(rng)
        rows, flipped = rng.integers(table.m, size=m), rng.random(m) < self.eta
        return Sample._trusted(table.x[rows], table.y[rows] ^ flipped, table._naming)

    def accuracy(self, f: Rule) -> float:
        """The exact chance that f gives the noisy label of a new draw: acc_D(f). See notebook 13.

        Parameters
        ----------
        f : rule
            A function from x to labels, or the `predict` of a fitted scikit-learn model.

        Returns
        -------
        float
            Taken over the whole table, so it counts the rows that a learner has seen.

        Examples
        --------
        >>> Population(Sample([[0], [1]], [1, 1])).accuracy(lambda x: x[:, 0])
        0.5
        """
        return self.eta + (1 - 2 * self.eta) * self._table.accuracy(f)

    def _listed(self) -> tuple[Array, Array, Array]:
        """Every input, with its true label and its probability."""
        return self._table.x, self._table.y, np.full(self._table.m, 1 / self._table.m)

    def __repr__(self) -> str:
        return f"Population({self._table!r}, eta={self.eta})"
