"""Rules that label a row. The same classes serve as targets and as hypotheses."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from lecture_support._internal import bits, checks
from lecture_support._internal.types import Array

__all__ = ["And", "Halfspace", "Majority", "Or", "Parity"]


@dataclass(frozen=True, init=False, repr=False)
class _Counting(ABC):
    """A rule that depends only on how many of its features are 1."""

    features: tuple[int, ...]

    def __init__(self, features: Iterable[int]) -> None:
        object.__setattr__(self, "features", checks.feature_set(features))

    @classmethod
    def _numbered(cls, number: int) -> Self:
        """The rule on the features whose bits are 1 in the number. Quick, as it checks nothing."""
        rule = cls.__new__(cls)
        object.__setattr__(rule, "features", bits.ones_of(number))
        return rule

    @abstractmethod
    def _label(self, ones: Array) -> Array:
        """The label of a row on which that many of the features are 1."""

    def __call__(self, x: ArrayLike) -> Array:
        rows = checks.table(x)
        checks.within(self.features, rows.shape[1])
        chosen = checks.bits(type(self).__name__, rows[:, self.features])
        return self._label(chosen.sum(axis=1, dtype=np.int32)).astype(np.int64)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self.features)})"


class Majority(_Counting):
    """The features vote. A tie gives 1, and so does a vote of none."""

    def _label(self, ones: Array) -> Array:
        return 2 * ones >= len(self.features)


class Or(_Counting):
    """1 if any of the features is 1."""

    def _label(self, ones: Array) -> Array:
        return ones > 0


class And(_Counting):
    """1 if all of the features are 1: a monotone conjunction."""

    def _label(self, ones: Array) -> Array:
        return ones == len(self.features)


class Parity(_Counting):
    """1 if an odd number of the features are 1."""

    def _label(self, ones: Array) -> Array:
        return ones & 1


@dataclass(frozen=True, init=False, repr=False)
class Halfspace:
    """1 if weights · x + bias ≥ 0."""

    _weights: tuple[float, ...]
    bias: float

    def __init__(self, weights: ArrayLike, bias: float) -> None:
        values = checks.numeric("weights", weights)
        if values.ndim != 1:
            raise ValueError(f"weights must be one number a feature, got shape {values.shape}.")
        object.__setattr__(self, "_weights", tuple(values.astype(float).tolist()))
        object.__setattr__(self, "bias", checks.real("bias", bias))

    @property
    def weights(self) -> Array:
        return checks.frozen(np.array(self._weights))

    def __call__(self, x: ArrayLike) -> Array:
        rows = checks.first_columns(checks.table(x), len(self._weights))
        scores = np.einsum("ij,j->i", rows, self.weights)  # rows @ weights, without a wide copy
        return (scores + self.bias >= 0).astype(np.int64)

    def __repr__(self) -> str:
        return f"Halfspace({list(self._weights)}, {self.bias})"
