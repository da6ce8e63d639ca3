"""Four ways to make an exercise. Texts are Markdown, and `hint` may be a list of steps."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from lecture_support._internal import checks
from lecture_support.exercises._exercise import UNTRIED, Exercise, Settled, Verdict, right, wrong
from lecture_support.exercises._writing import brief

__all__ = ["by_property", "choice", "code", "number"]

Function = Callable[..., Any]
Hints = str | Iterable[str]

CASES = 30
_SEEDS = np.random.SeedSequence()  # new for each kernel, and each check spawns its own


def code(
    solution: Function,
    cases: Callable[[np.random.Generator], Mapping[str, Any]],
    *,
    hint: Hints,
    why: str,
    mistakes: Mapping[Function, str] | None = None,
) -> Exercise:
    """The student's function must return what the solution does, on arguments from `cases`.

    `mistakes` maps usual wrong functions to their explanations.
    """
    slips = dict(mistakes or {})

    def judge(attempt: Function) -> Verdict:
        seeds = _SEEDS.spawn(CASES)

        def tried() -> Iterator[Mapping[str, Any]]:  # made anew, since a function may change them
            return (cases(np.random.default_rng(seed)) for seed in seeds)

        def outputs(function: Function) -> list[Any]:
            return [function(*case.values()) for case in tried()]

        got = outputs(_answering(attempt))
        for case, mine, expected in zip(tried(), got, outputs(solution), strict=True):
            if not _same(mine, expected):
                known = (text for f, text in slips.items() if all(map(_same, got, outputs(f))))
                given = ", ".join(f"{name} = {brief(value)}" for name, value in case.items())
                return wrong(
                    f"{next(known, 'One case differs.')}\nWith {given}\nyou return {brief(mine)}\n"
                    f"but should return {brief(expected)}"
                )
        return right(why)

    return Exercise(judge, solution, _steps(hint), why, slips)


def by_property(
    solution: Function,
    trial: Callable[[Function, np.random.Generator], str | None],
    *,
    trials: int = CASES,
    hint: Hints,
    why: str,
) -> Exercise:
    """Any function will do that passes every trial. A trial returns what is wrong, or None."""
    trials = checks.whole("trials", trials)

    def judge(attempt: Function) -> Verdict:
        rng = np.random.default_rng(_SEEDS.spawn(1)[0])
        faults = (trial(_answering(attempt), rng) for _ in range(trials))
        fault = next(filter(None, faults), None)
        return wrong(fault) if fault else right("It meets every requirement.")

    return Exercise(judge, solution, _steps(hint), why, {})


def number(
    value: float,
    *,
    within: float = 0,
    also: Iterable[float] = (),
    hint: Hints,
    why: str,
    mistakes: Mapping[float, str] | None = None,
) -> Exercise:
    """A number `within` so much of the value, or of one that is `also` right."""
    accepted, slips = [value, *also], dict(mistakes or {})

    def near(given: float, meant: float) -> bool:
        return math.isclose(given, meant, abs_tol=within + checks.ROUNDING)

    def judge(attempt: Any) -> Verdict:
        try:
            given = np.asarray(attempt, dtype=float).item()
        except (TypeError, ValueError):
            given = math.nan
        if math.isnan(given):
            return wrong("Give one number, such as 12 or 0.25.")
        if any(near(given, meant) for meant in accepted):
            return right(why)
        known = (text for slip, text in slips.items() if near(given, slip) or _rounds(slip, given))
        return wrong(next(known, f"That is too {'large' if given > value else 'small'}."))

    shown = round(value) if value == round(value) else float(f"{value:.5g}")
    return Exercise(judge, shown, _steps(hint), why, slips)


def choice(letter: str, *, hint: Hints, why: str, mistakes: Mapping[str, str]) -> Exercise:
    """One letter, in either case. `mistakes` explains each of the others."""
    letter, slips = letter.lower(), {other.lower(): text for other, text in mistakes.items()}

    def judge(attempt: Any) -> Verdict:
        given = str(attempt).strip(" ().[]'\"").lower()
        others = f"Answer with one of {sorted([letter, *slips])}."
        return right(why) if given == letter else wrong(slips.get(given, others))

    return Exercise(judge, letter, _steps(hint), why, slips)


def _steps(hint: Hints) -> tuple[str, ...]:
    return (hint,) if isinstance(hint, str) else tuple(hint)


def _answering(attempt: Function) -> Function:
    """The attempt, which ends the check if it is still blank or returns nothing."""

    def call(*arguments: Any) -> Any:
        result = attempt(*arguments)
        if result is ...:
            raise Settled(UNTRIED)
        if result is None:
            raise Settled(wrong("It returns nothing. Put `return` before your result."))
        if isinstance(result, set | frozenset):
            return sorted(result)
        return list(result) if isinstance(result, Iterator) else result

    return call


def _rounds(value: float, given: float) -> bool:
    """Whether `given` is the value, written to three or more digits."""
    return any(math.isclose(given, float(f"{value:.{digits}g}")) for digits in range(3, 12))


def _same(got: Any, expected: Any) -> bool:
    """Equal numbers, in whatever container. Text and other objects must be equal as they are."""
    if isinstance(expected, set | frozenset):
        expected = sorted(expected)
    try:
        mine, theirs = (np.asarray(value, dtype=float).squeeze() for value in (got, expected))
    except (TypeError, ValueError):
        if isinstance(got, tuple | list) and isinstance(expected, tuple | list):
            return len(got) == len(expected) and all(map(_same, got, expected))
        return type(got) is type(expected) and bool(np.all(got == expected))
    return mine.shape == theirs.shape and bool(np.allclose(mine, theirs, 1e-7, 1e-9))
