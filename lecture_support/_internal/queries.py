"""What goes into a query or a rule, and what may come out."""

from typing import Any

import numpy as np

from lecture_support._internal import Array, Query, checks, naming

MAX_WIDEST = 2**25  # cells; a larger table that is needed whole gets 32 bits a cell, and not 64


def handed_over(table: Any, rows: slice | Array = slice(None)) -> Any:
    """Those rows, read-only, with bits in integers wide enough that their sums cannot overflow."""
    if not isinstance(table, np.ndarray):
        return table
    block = table[rows]
    if block.dtype == np.int8:
        block = block.astype(np.int64 if block.size <= MAX_WIDEST else np.int32)
    naming.attach(block, naming.of(table))
    return checks.frozen(block)


class WrongShape(ValueError):
    """A query did not give one value, or one row of values, to each row."""

    shape: tuple[int, ...] = ()


class CheckedQuery:
    """A query whose every output is checked. `batch` is () for one query, and (k,) for k."""

    def __init__(self, query: Query) -> None:
        if not callable(query):
            raise TypeError(f"A query is a function, such as lambda x, y: y; got {query!r:.60}.")
        self.__wrapped__ = query
        self.batch: tuple[int, ...] | None = None  # known once it has been called

    def __call__(self, x: Array, y: Array) -> Array:
        values = _values(self.__wrapped__(handed_over(x), handed_over(y)), len(x))
        self.batch = values.shape[1:]
        return values

    # An oracle may look a query up in a dict, or read its name.
    def __eq__(self, other: object) -> bool:
        return self.__wrapped__ == (other.__wrapped__ if isinstance(other, CheckedQuery) else other)

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "__wrapped__"), name)


def a_query(name: str, query: Query) -> CheckedQuery:
    return query if isinstance(query, CheckedQuery) else CheckedQuery(query)


def a_boolean_query(name: str, query: Query) -> Query:
    checked = a_query(name, query)

    def boolean(x: Array, y: Array) -> Array:
        if not checks.is_bits(values := checked(x, y)):
            raise checks.BadValues("CleanNoisy needs a query with values 0 or 1. Use Denoised.")
        return values == 1

    return boolean


def _values(output: Any, rows: int) -> Array:
    if output is None:
        raise TypeError("The query returned None. Does it lack a return statement?")
    values = checks.numeric("The query's output", output)
    if values.ndim not in (1, 2) or len(values) != rows:
        error = WrongShape(
            f"The query returned shape {values.shape} for {rows} rows. Return one value for "
            "each row that it is given, or one row of k values; the oracle takes the mean."
        )
        error.shape = values.shape
        raise error
    if values.dtype != bool and values.size:
        low, high = float(values.min()), float(values.max())
        if low < -checks.ROUNDING or high > 1 + checks.ROUNDING:
            raise checks.BadValues(
                f"A query's values must lie in [0, 1], but these run from {low:g} to {high:g}. "
                "Rescale them: for v in [-1, 1], return (v + 1) / 2."
            )
    return values.astype(float, copy=False) if values.dtype.kind == "f" else values


def answers_to(query: Any, oracle: object, given: Any) -> Array:
    """What `answer` returned, known to be one finite number for each query of the batch."""
    who, answers = f"{type(oracle).__name__}.answer", np.asarray(given, dtype=float)
    if not np.isfinite(answers).all():
        raise ValueError(
            f"{who} returned {given!r:.60}. It must return a finite number for each query, or "
            "raise Exhausted to give no answer."
        )
    batch = answers.shape if query.batch is None else query.batch
    if answers.squeeze().shape != tuple(size for size in batch if size != 1):
        raise ValueError(
            f"{who} returned shape {answers.shape}, but the query needs shape {batch}: one answer "
            "for each of its columns. Use .mean(axis=0), or Empirical(S).ask(query)."
        )
    return answers.reshape(batch)
