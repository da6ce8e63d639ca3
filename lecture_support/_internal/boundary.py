"""Decorators that check and prepare arguments, so that a body is only its algorithm."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

from lecture_support._internal.types import Array, Query

P = ParamSpec("P")
R = TypeVar("R")


def checks(
    *together: Callable[[dict[str, Any]], None], **each: Callable[[Any], Any]
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Pass each named argument through its check. Then `together` may mend them all."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        signature = inspect.signature(function)

        @wraps(function)
        def checked(*arguments: P.args, **keywords: P.kwargs) -> R:
            try:
                call = signature.bind(*arguments, **keywords)
            except TypeError as error:
                raise TypeError(f"{function.__qualname__}(): {error}") from None
            for name in [name for name in each if name in call.arguments]:
                call.arguments[name] = each[name](call.arguments[name])
            for check in together:
                check(call.arguments)
            return function(*call.args, **call.kwargs)

        return checked

    return decorate


def in_turn(
    evidence: Callable[[Any, Query], tuple[tuple[int, ...], Any]],
) -> Callable[[Callable[..., float]], Callable[[Any, Query], Array]]:
    """For an oracle whose answers depend on earlier ones: take a batch one query at a time.

    `evidence` gives the batch's shape, and for each query the arguments of the decorated method.
    """

    def decorate(answer_one: Callable[..., float]) -> Callable[[Any, Query], Array]:
        def answer(self: Any, query: Query) -> Array:
            shape, turns = evidence(self, query)
            return np.reshape([answer_one(self, *turn) for turn in turns], shape)

        vars(answer)["__signature__"] = inspect.signature(answer)
        return wraps(answer_one)(answer)

    return decorate
