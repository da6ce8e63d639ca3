"""Where examples come from: independent bits, labelled by a concept, with label noise."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from lecture_support._internal import Array, Rule, Seed, bits, checked, checks
from lecture_support._internal.blocks import predictions
from lecture_support.concepts import Halfspace, Or, _Counting
from lecture_support.population import Population
from lecture_support.sample import Sample

__all__ = ["Distribution"]


class OutOfReach(ValueError):
    """An accuracy that can only be estimated."""


@dataclass(frozen=True, init=False)
class Distribution:
    """Independent bits, labelled by a concept, with label noise. See notebooks 01 and 06.

    Parameters
    ----------
    concept : rule
        Gives the true label of each row, such as `Or([0, 1])` or `lambda x: x[:, 0]`.
    d : int
        The number of features.
    p : float
        The chance that each feature is 1.
    eta : float
        The chance that a label is flipped, from 0 to 0.5.

    Examples
    --------
    >>> Distribution(Or([0, 1]), d=5, eta=0.25).accuracy(Or([0, 1]))
    0.75
    """

    concept: Rule
    d: int
    p: float = field(default=0.5, kw_only=True)
    eta: float = field(default=0.0, kw_only=True)

    @checked(d=checks.count(), p=checks.between(0, 1), eta=checks.noise_rate)
    def __init__(self, concept: Rule, d: int, *, p: float = 0.5, eta: float = 0.0) -> None:
        if not callable(concept):
            raise TypeError(f"concept must be a rule such as Or([0, 1]), got {concept!r}.")
        vars(self).update(concept=concept, d=d, p=p, eta=eta)
        self._inputs(concept)

    @classmethod
    def uniform(cls, d: int) -> Self:
        """Fair bits, and labels that are coin flips: there is nothing to learn. See notebook 02.

        Parameters
        ----------
        d : int
            The number of features.

        Returns
        -------
        Distribution
            On which every rule has accuracy one half.

        Examples
        --------
        >>> Distribution.uniform(100).accuracy(lambda x: x[:, 7])
        0.5
        """
        return cls(Or([]), d, eta=0.5)

    @checked(rng=checks.generator)
    def sample(self, m: int, rng: Seed = None) -> Sample:
        """Draw independent examples. See notebook 01.

        Parameters
        ----------
        m : int
            The number of examples.
        rng : seed or Generator, optional
            The source of the draws.

        Returns
        -------
        Sample
            With the noisy labels.

        Examples
        --------
        >>> Distribution.uniform(3).sample(100, rng=0)
        <Sample of m = 100 rows and d = 3 features>
        """
        m, rng = checks.sample_size(m, self.d), np.random.default_rng(rng)
        x = bits.random_bits(m, self.d, self.p, rng)
        flipped = rng.random(m) < self.eta
        return Sample._trusted(x, predictions(self.concept, x) ^ flipped)

    def accuracy(self, f: Rule) -> float:
        """The exact chance that f gives a new example's noisy label: acc_D(f). See notebook 02.

        Parameters
        ----------
        f : rule
            Any size will do if f and the concept are each a Majority, Or, And or Parity, or if
            eta is 0.5. Otherwise the two may read at most 22 features together.

        Returns
        -------
        float
            Between eta and 1 - eta.

        Examples
        --------
        >>> Distribution(lambda x: x[:, 0] | x[:, 1], d=2).accuracy(lambda x: x[:, 0])
        0.75
        """
        self._inputs(f)
        if self.eta == 0.5:
            if not isinstance(f, _Counting):  # any rule scores ½, if it is a rule
                predictions(f, self.sample(2, 0).x)
            return 0.5
        return self.eta + (1 - 2 * self.eta) * max(0.0, 1 - self._error(f))

    def _listed(self) -> tuple[Array, Array, Array]:
        """Every input, with its true label and its probability."""
        x = bits.cube(self.d)
        return x, predictions(self.concept, x), bits.cube_weights(self.d, self.p)

    def _inputs(self, f: Rule) -> tuple[int, ...] | range:
        """The features that f may depend on."""
        if isinstance(f, _Counting):
            checks.within(f.features, self.d)
            return f.features
        if isinstance(f, Halfspace):
            checks.within((len(f.weights) - 1,), self.d)
            return tuple(np.flatnonzero(f.weights).tolist())
        return range(self.d)

    def _error(self, f: Rule) -> float:
        """Pr[f(x) ≠ concept(x)]."""
        if isinstance(f, _Counting) and isinstance(self.concept, _Counting):
            # Once the count of shared features is known, the two labels are independent.
            shared = len(set(f.features) & set(self.concept.features))
            a, b = (_chance_of_one(rule, shared, self.p) for rule in (f, self.concept))
            return float(np.sum(_binomial(shared, self.p) * (a * (1 - b) + (1 - a) * b)))
        inputs = self._inputs(f), self._inputs(self.concept)
        used = range(self.d) if range(self.d) in inputs else sorted({*inputs[0], *inputs[1]})
        if len(used) > checks.MAX_CUBE:
            raise OutOfReach(
                f"No exact accuracy is within reach for rules that read {len(used)} of {self.d} "
                "features. Estimate it on a fresh sample: D.sample(m, rng).accuracy(f)."
            )
        x, rules = bits.cube(len(used)), (f, self.concept)
        one, other = rules if len(used) == self.d else (_narrowed(rule, used) for rule in rules)
        blocks = np.array_split(x, 1 + x.size // bits.BLOCK)
        wrong = [predictions(one, b) != predictions(other, b) for b in blocks]
        return float(bits.cube_weights(len(used), self.p)[np.concatenate(wrong)].sum())


def _narrowed(rule: Any, used: Sequence[int]) -> Rule:
    """The same rule, on a table that holds only the used features."""
    if isinstance(rule, Halfspace):
        weights = rule.weights
        return Halfspace([weights[i] if i < len(weights) else 0 for i in used], rule.bias)
    return type(rule)(np.searchsorted(used, rule.features))


def _chance_of_one(rule: _Counting, shared: int, p: float) -> Array:
    """Pr[rule(x) = 1], given that 0, 1, ... of `shared` of its features are 1."""
    size = len(rule.features)
    return np.correlate(rule._label(np.arange(size + 1)).astype(float), _binomial(size - shared, p))


def _binomial(n: int, p: float) -> Array:
    """The chances of 0 to n ones among n bits."""
    from scipy.stats import binom  # slow to import, so not before it is needed

    return binom.pmf(np.arange(n + 1), n, p)


Source = Distribution | Population


def a_distribution(name: str, distribution: Source) -> Source:
    if isinstance(distribution, Population):
        return distribution
    cure = "a Distribution, such as Distribution.uniform(d), or Population(S) for a table"
    return checks.instance("The source", distribution, Distribution, cure)
