"""What every oracle has in common."""

import inspect
import reprlib
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from lecture_support._internal.types import Query
from lecture_support.distributions import Source
from lecture_support.sample import Sample


class Oracle(ABC):
    """Answers queries and counts them. To write your own, subclass this and define `answer`."""

    queries: int = 0
    _built_with: tuple[tuple[Any, ...], dict[str, Any]] | str = ((), {})

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        oracle = super().__new__(cls)
        oracle._built_with = arguments, keywords
        return oracle

    def __getstate__(self) -> dict[str, Any]:
        """A copy keeps the words, since the arguments themselves may not be fit to copy."""
        return {**vars(self), "_built_with": Oracle.__repr__(self)}

    def __repr__(self) -> str:
        """As it was built: what it wraps, and then its settings by name."""
        if isinstance(self._built_with, str):
            return self._built_with
        arguments, keywords = self._built_with
        names = inspect.getfullargspec(inspect.unwrap(type(self).__init__)).args[1:]
        parts = [*zip([*names, *[""] * len(arguments)], arguments, strict=False), *keywords.items()]
        return f"{type(self).__name__}({', '.join(_brief(*part) for part in parts)})"

    def ask(self, query: Query) -> Any:
        """A float for one query, or an array of k for a query that returns k columns."""
        answers = np.asarray(self.answer(query), dtype=float)
        self.queries += answers.size
        return answers if answers.ndim else float(answers)

    @abstractmethod
    def answer(self, query: Query) -> ArrayLike:
        """Work out the answer. Learners call `ask`, which also keeps the count."""


class Exhausted(RuntimeError):
    """The oracle has used up its data or its budget, and will answer nothing more."""


def checked(oracle: Oracle) -> Oracle:
    if not hasattr(oracle, "ask"):
        raise TypeError(
            f"Expected an oracle, got {type(oracle).__name__}. "
            "Wrap a sample as Empirical(S), or a distribution as Exact(D)."
        )
    return oracle


def _brief(name: str, value: Any) -> str:
    if isinstance(value, Oracle | Sample | Source):
        return repr(value)
    text = "…" if isinstance(value, np.random.Generator) else reprlib.repr(value)
    return f"{name}={value if isinstance(value, np.number) else text}".lstrip("=")
