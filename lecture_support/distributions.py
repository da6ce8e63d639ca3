"""Where examples come from: independent bits, labelled by a concept, with label noise."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np

from lecture_support._internal import bits, checks
from lecture_support._internal.types import Array, Rule, Seed
from lecture_support.concepts import Halfspace, Or, _Counting
from lecture_support.population import Population
from lecture_support.sample import Sample

__all__ = ["Distribution"]


class OutOfReach(ValueError):
    """An accuracy that can only be estimated."""


@dataclass(frozen=True)
class Distribution:
    """d bits, each 1 with probability p; the concept's label, flipped with probability eta."""

    concept: Rule
    d: int
    _: KW_ONLY
    p: float = 0.5
    eta: float = 0.0

    def __post_init__(self) -> None:
        if not callable(self.concept):
            raise TypeError(f"concept must be a rule such as Or([0, 1]), got {self.concept!r}.")
        object.__setattr__(self, "d", checks.whole("d", self.d))
        object.__setattr__(self, "p", checks.real("p", self.p, 0, 1))
        object.__setattr__(self, "eta", checks.noise_rate("eta", self.eta))
        self._inputs(self.concept)

    @classmethod
    def uniform(cls, d: int) -> Self:
        """Fair bits, and labels that are coin flips."""
        return cls(Or([]), d, eta=0.5)

    def sample(self, m: int, rng: Seed = None) -> Sample:
        """m independent examples. `rng` is a seed or a NumPy Generator."""
        m, rng = checks.sample_size(m, self.d), checks.generator("rng", rng)
        x = bits.random_bits(m, self.d, self.p, rng)
        flipped = rng.random(m) < self.eta
        return Sample._trusted(x, checks.predictions(self.concept, x) ^ flipped)

    def accuracy(self, f: Rule) -> float:
        """The exact chance that f gives the (noisy) label of a new example: acc_D(f)."""
        self._inputs(f)
        if self.eta == 0.5:
            if not isinstance(f, _Counting):  # any rule scores ½, if it is a rule
                checks.predictions(f, self.sample(2, 0).x)
            return 0.5
        return self.eta + (1 - 2 * self.eta) * min(1.0, self._agreement(f))

    def _listed(self) -> tuple[Array, Array, Array]:
        """Every input, with its true label and its probability."""
        x = bits.cube(self.d)
        return x, checks.predictions(self.concept, x), bits.cube_weights(self.d, self.p)

    def _inputs(self, f: Rule) -> tuple[int, ...] | range:
        """The features that f may depend on."""
        if isinstance(f, _Counting):
            checks.within(f.features, self.d)
            return f.features
        if isinstance(f, Halfspace):
            checks.within((len(f.weights) - 1,), self.d)
            return tuple(np.flatnonzero(f.weights).tolist())
        return range(self.d)

    def _agreement(self, f: Rule) -> float:
        """Pr[f(x) = concept(x)]."""
        if isinstance(f, _Counting) and isinstance(self.concept, _Counting):
            # Once the count of shared features is known, the two labels are independent.
            shared = len(set(f.features) & set(self.concept.features))
            a, b = (_chance_of_one(rule, shared, self.p) for rule in (f, self.concept))
            return float(_binomial(shared, self.p) @ (a * b + (1 - a) * (1 - b)))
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
        same = [checks.predictions(one, b) == checks.predictions(other, b) for b in blocks]
        return float(bits.cube_weights(len(used), self.p) @ np.concatenate(same))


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
    k = np.arange(n + 1)
    if p in (0, 1):
        return (k == n * p).astype(float)
    logs = np.append(0, np.cumsum(np.log((n - k[:-1]) / k[1:] * p / (1 - p))))
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()


Source = Distribution | Population


def checked(distribution: Source) -> Source:
    if isinstance(distribution, Population):
        return distribution
    cure = "a Distribution, such as Distribution.uniform(d), or Population(S) for a table"
    return checks.instance("The source", distribution, Distribution, cure)
