"""What the course's demonstrations share: their usual sliders, panels and kinds of result."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

import numpy as np

from lecture_support._internal import bits
from lecture_support._internal.types import Array, Rule
from lecture_support.concepts import Halfspace, Or
from lecture_support.distributions import Distribution
from lecture_support.figures._older import OLDER
from lecture_support.theory import noise as noise_theory
from lecture_support.ui import Panel, demonstration, results, slider
from lecture_support.ui.demonstrations import Demonstration, Settings
from lecture_support.ui.results import Gaps, Numbers, Table
from lecture_support.ui.stops import Control

Model = Annotated[Distribution, results.having("concept", "a Distribution")]
Hypothesis = Annotated[Rule, results.having("__call__", "a rule, such as Majority([0, 1])")]
Chosen = Annotated[Or, results.having("features", "a rule that lists its features, such as an Or")]
NamedGaps = Annotated[dict[str, Array], results.named(Gaps)]
NamedNumbers = Annotated[dict[str, Array], results.named(Numbers)]
NamedTables = Annotated[dict[str, Array], results.named(Table)]
Step = Annotated[Halfspace, results.having("weights", "a Halfspace")]
Path = Annotated[list[Halfspace], results.listed(Step)]
Paths = Annotated[dict[str, list[Halfspace]], results.named(Path)]

LOSS = Panel("step", (-3, 103), "loss on true labels", (0, 0.8))
NO_VOTE = "No feature was kept, so there is no vote\nRaise d, or draw a new sample."
HELP = """{shows}

See notebook {notebook}, whose cell shows what each result is.

Controls
--------
{controls}

Results
-------
The cell must return a dict with the keys: {keys}.

Usage
-----
The cell takes the controls that it needs, and `rng` if it draws a sample::

    @live(figures.{name})
    def experiment({takes}, rng):
        return {returns}
"""


def course(
    alt: str, *panels: Panel, presets: Mapping[str, Settings], **controls: Control
) -> Callable[[Callable[..., str]], Demonstration]:
    """`demonstration`, with a kept frame, settled results and a docstring.

    A returned D or S overrules the sliders d, m and η.
    """

    def decorate(draw: Callable[..., str]) -> Demonstration:
        plain = demonstration(alt, *panels, presets=presets, **controls)(draw)
        older = OLDER.get(draw.__name__, {})
        figure = replace(plain, models=("D", "S"), assumed=older, quick=True, settles=True)
        vars(figure)["__doc__"] = _help(figure)
        return figure

    return decorate


def _help(figure: Demonstration) -> str:
    controls = [
        f"{name} : {_stops(control)}\n    {control.named(name)}; starts at {control.start!r}."
        for name, control in figure.controls.items()
    ]
    return HELP.format(
        shows=textwrap.fill(figure.alt, 80),
        notebook=figure.draw.__module__.rpartition(".n")[2][:2],
        controls="\n".join(controls),
        keys=", ".join(figure.wanted),
        name=figure.draw.__name__,
        takes=", ".join(figure.controls),
        returns=figure.returns,
    )


def _stops(control: Control) -> str:
    if isinstance(control.start, str | bool):
        return " or ".join(map(repr, control.values))
    return f"{min(control.values):,} to {max(control.values):,}"


def log_slider(low: int, high: int, start: int, label: str) -> Control:
    """Round numbers, about evenly spaced on a log scale."""
    every = (a * 10.0**e for e in range(10) for a in (1, 1.5, 2, 3, 4, 5, 6, 8))
    return slider(
        [int(v) for v in every if low <= v <= high and v.is_integer()], start, label=label
    )


def features(low: int, high: int, start: int) -> Control:
    if high > 40:
        return log_slider(low, high, start, "features d")
    return slider(range(low, high + 1), start, label="features d")


def rows(low: int, high: int, start: int) -> Control:
    return log_slider(low, high, start, "examples m")


def noise(high: float, start: float, label: str = "label noise η") -> Control:
    return slider(np.arange(round(high * 20) + 1) / 20, start, label=label)


def histogram_panel(xlabel: str, xlim: tuple[float, float]) -> Panel:
    return Panel(xlabel, xlim, "how often", (0, 1.08), yticks=[])


def category_panel(ylabel: str, ylim: tuple[float, float], **more: Any) -> Panel:
    """For `marks.categories`."""
    return Panel("", (0, 1), ylabel, ylim, **more)


def chance_panel(xlabel: str, xlim: tuple[float, float], ylabel: str, **more: Any) -> Panel:
    return Panel(xlabel, xlim, ylabel, (-0.04, 1.04), **more)


def name_of(rule: Rule) -> str:
    return f"{getattr(rule, '__name__', None) or repr(rule):.60}"


def weights_along(path: Sequence[Halfspace], d: int) -> Array:
    """One row for the start and for each step: the weights, then the bias."""
    return np.array([np.zeros(d + 1), *([*h.weights, h.bias] for h in path)])


def clean_losses(D: Distribution, path: Sequence[Halfspace]) -> Array:
    x, chances = bits.cube(D.d), bits.cube_weights(D.d, D.p)
    return noise_theory.logistic_loss(
        x, np.asarray(D.concept(x)), chances, weights_along(path, D.d)
    )


def every_tenth(values: Array) -> Array:
    return np.unique(np.linspace(0, len(values) - 1, 11).astype(int))


def at_each(formula: Callable[..., Any], places: Array) -> Array:
    """A formula for one whole number, at each of many."""
    return np.array([formula(place) for place in places.tolist()])
