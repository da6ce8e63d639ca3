"""The visual language. Line style says what kind of number; colour says of what.

Marks and bars are simulated, solid lines exact, dashed lines bounds, dotted lines asymptotic.
Each colour has a marker shape of its own, so no meaning rests on hue alone. A † in a label marks
what cannot follow an edit to the cell. A label that starts with _ stays out of the legend.
See docs/extending.md.

Examples
--------
>>> from matplotlib.figure import Figure
>>> from lecture_support.ui import marks
>>> ax = Figure().add_subplot(xlim=(0, 10), ylim=(0, 1))
>>> marks.simulated(ax, [2, 8], [0.4, 0.5], "the mean")
>>> marks.exact(ax, [0, 10], 0.5, "the true mean")
>>> len(ax.lines)
2
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedFormatter
from numpy.typing import ArrayLike

from lecture_support._internal import Array
from lecture_support.ui.stops import plain

__all__ = [
    "OTHER",
    "REMEDY",
    "SAMPLE",
    "TRUTH",
    "bars",
    "bound",
    "exact",
    "guide",
    "simulated",
    "spread",
]


class Look(NamedTuple):
    """How one quantity is drawn. Pass it to a mark as `look`. See docs/extending.md.

    `SAMPLE` is for what the data at hand says, `TRUTH` for the truth or for fresh or clean data,
    `REMEDY` for a defence, and `OTHER` for anything else.

    Attributes
    ----------
    colour, marker : str
        Of its marks and lines, as Matplotlib names them.
    fill, hatch : str
        Of its bars.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from lecture_support.ui import marks
    >>> ax = Figure().add_subplot(xlim=(0, 10), ylim=(0, 1))
    >>> marks.simulated(ax, 5, 0.5, "on new data", marks.TRUTH)
    >>> ax.lines[0].get_color() == marks.TRUTH.colour
    True
    """

    colour: str
    marker: str
    fill: str
    hatch: str


SAMPLE = Look("#D55E00", "o", "#F2A66B", "")  # what the data at hand says
TRUTH = Look("#0072B2", "s", "#BBDDF2", "//")  # the truth, or fresh or clean data
REMEDY = Look("#00805E", "^", "#9ADBC6", "..")  # a defence, or the milder alternative
OTHER = Look("#6B5500", "D", "#E8DA9A", "xx")
SPARE = [
    Look("#B0447E", "v", "#EBC0D8", "--"),
    Look("#222222", "P", "#CCCCCC", "++"),
    Look("#3A8FA8", "X", "#C4E4EE", "oo"),
    Look("#8A4B1F", "*", "#E2C5AE", "||"),
]
REFERENCE = Look("#777777", "h", "#DDDDDD", "")  # simulated by the picture, and not by the cell
BOUND, GUIDE, RANGE = "#7B2D9E", "#555555", "#BBBBBB"
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
OFF = "off the scale"  # the id of an artist that had to be cut short
TICK_LETTERS = 100  # about how many letters fit under the panels, from side to side


def looks(names: Collection[str], *first: Look) -> list[tuple[str, Look]]:
    """A look for each named series, starting with the given ones."""
    every = list(dict.fromkeys([*first, SAMPLE, REMEDY, TRUTH, OTHER, *SPARE]))
    if len(names) > len(every):
        raise ValueError(f"A picture can tell {len(every)} series apart, and not {len(names)}.")
    return list(zip(names, every, strict=False))


def line(ax: Axes, x: ArrayLike, y: ArrayLike, label: str, **style: Any) -> None:
    ax.add_artist(Line2D(*np.broadcast_arrays(np.atleast_1d(x), y), label=label, **style))


def named(label: str, kind: str) -> str:
    return f"{label} ({kind})" if label else ""


def _on_the_scale(ax: Axes, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array, str | None]:
    x, y = np.broadcast_arrays(np.atleast_1d(x), y)
    inside = np.clip(x, *ax.get_xbound()), np.clip(y, *ax.get_ybound())
    return *inside, None if np.array_equal(inside, [x, y]) else OFF


def labels(axes: Iterable[Axes]) -> list[str]:
    return [str(artist.get_label()) for ax in axes for artist in (*ax.lines, *ax.collections)]


def off_the_scale(axes: Sequence[Axes]) -> list[str]:
    """A line for the headline, if marks had to sit on an edge, or a whole curve is out of sight."""
    off: list[Any] = [a for ax in axes for a in (*ax.lines, *ax.collections) if a.get_gid() == OFF]
    for ax in axes:
        low, high = ax.get_ybound()
        for curve in (c for c in ax.lines if c.get_transform() is ax.transData and c.get_clip_on()):
            y = np.ma.masked_invalid(np.asarray(curve.get_xydata())[:, 1]).compressed()
            if len(y) and (y.min() > high or y.max() < low):
                off.append(curve)
    names = [re.sub(r"^_(child\d+)?| \([\w ]+\)$", "", artist.get_label()) for artist in off]
    return (
        [f"Off the scale: {', '.join(dict.fromkeys(n or 'a line' for n in names))}."] if off else []
    )


def _letters(ax: Axes) -> float:
    """About how many letters fit across this panel."""
    place: Any = ax.get_subplotspec()
    ratios = place.get_gridspec().get_width_ratios()
    return TICK_LETTERS * ratios[place.num1] / sum(ratios)


def categories(ax: Axes, names: Sequence[str]) -> Array:
    """Name the places 0, 1, 2, ... of the x axis, on two lines if they are crowded."""
    crowded = max(map(len, names)) * sum(map(bool, names)) > _letters(ax)
    ticks = [name.replace("$", r"\$") for name in names]
    if crowded:
        ticks[1::2] = [f"\n{tick}" for tick in ticks[1::2]]
    if ticks != categories_of(ax):
        ax.set_xticks(range(len(names)))
        ax.xaxis.set_major_formatter(FixedFormatter(ticks))
        ax.set_xlim(-0.6, len(names) - 0.4)
    return np.arange(len(names))


def categories_of(ax: Axes) -> list[str]:
    return list(getattr(ax.xaxis.get_major_formatter(), "seq", []))


def titles(axes: Sequence[Axes], names: Collection[str]) -> None:
    """One panel for each named series."""
    if len(names) > len(axes):
        raise ValueError(f"This picture has {len(axes)} panels, so it cannot show {list(names)}.")
    for ax, name in zip(axes, [*names, *[""] * len(axes)], strict=False):
        ax.title.set(text=name, parse_math=False)


def frame_of(ax: Axes) -> object:
    """All that `categories` and `titles` can change. Nothing else here touches the frame."""
    return categories_of(ax), ax.get_title()


def along(ax: Axes, count: int, *also: int, least: int = 1) -> Array:
    """About that many whole numbers across the x axis, for a curve that must span it."""
    low, high = ax.get_xlim()
    spaced = np.geomspace if ax.get_xscale() == "log" else np.linspace
    steps = spaced(max(least, np.ceil(low)), np.floor(high), count).round().astype(int)
    return np.unique([*steps, *also])


def simulated(
    ax: Axes,
    x: ArrayLike,
    y: ArrayLike,
    label: str,
    look: Look = SAMPLE,
    *,
    size: float = 9,
    kind: str = "simulated",
) -> None:
    """Draw the results of a run, as marks. See docs/extending.md.

    A mark that is off the scale is drawn on its edge, and the headline says so.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    x, y : array_like
        The points. One number stands for all of them.
    label : str
        Its name in the legend.
    look : Look
        `SAMPLE`, `TRUTH`, `REMEDY` or `OTHER`.
    size : float
        The width of a mark, in points.
    kind : str
        The word in brackets after the label.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from lecture_support.ui import marks
    >>> ax = Figure().add_subplot(xlim=(0, 10), ylim=(0, 1))
    >>> marks.simulated(ax, [2, 4], [0.5, 3], "gap")
    >>> ax.lines[0].get_xydata().tolist()
    [[2.0, 0.5], [4.0, 1.0]]
    """
    x, y, off = _on_the_scale(ax, x, y)
    style: dict[str, Any] = {
        "gid": off,
        "marker": look.marker,
        "ms": size,
        "mec": "white",
        "mew": 0.7 * (size > 6),
    }
    line(ax, x, y, named(label, kind), color=look.colour, ls="", zorder=5, clip_on=False, **style)


def crosses(
    ax: Axes, x: ArrayLike, y: ArrayLike, label: str, *, size: float = 11, marker: str = "x"
) -> None:
    line(ax, x, y, label, marker=marker, ms=size, mew=2, ls="", color="black", zorder=6)


def _curve_style(look: Look, every: int) -> dict[str, Any]:
    """Black for the main quantity, and in colour with open marks for any other."""
    if look == SAMPLE:
        return {"color": "black"}
    marks = {"marker": look.marker, "mfc": "white", "ms": 6, "markevery": max(1, every)}
    return {"color": look.colour, **marks}


def exact(ax: Axes, x: ArrayLike, y: ArrayLike, label: str, look: Look = SAMPLE) -> None:
    """Draw exact values, as a solid line. See docs/extending.md.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    x, y : array_like
        The points. One number stands for all of them.
    label : str
        Its name in the legend.
    look : Look
        `SAMPLE`, `TRUTH`, `REMEDY` or `OTHER`.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from lecture_support.ui import marks
    >>> ax = Figure().add_subplot(xlim=(0, 10), ylim=(0, 1))
    >>> marks.exact(ax, [0, 10], 0.5, "the true mean")
    >>> ax.lines[0].get_linestyle()
    '-'
    """
    line(ax, x, y, named(label, "exact"), lw=2, zorder=4, **_curve_style(look, np.size(x) // 8))


def levels(ax: Axes, x: ArrayLike, y: ArrayLike, label: str, half: float = 0.4) -> None:
    """Exact values as short level lines, one at each x."""
    x, y = np.broadcast_arrays(np.atleast_1d(x), y)
    xs = np.column_stack([x - half, x + half, x * np.nan]).ravel()
    exact(ax, xs, np.repeat(y, 3), label)


def bound(ax: Axes, x: ArrayLike, y: ArrayLike, label: str, *, second: bool = False) -> None:
    """Draw a proved bound, as a dashed line. See docs/extending.md.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    x, y : array_like
        The points. One number stands for all of them.
    label : str
        Its name in the legend.
    second : bool
        Draw it thinner, to tell it from another bound.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from lecture_support.ui import marks
    >>> ax = Figure().add_subplot(xlim=(0, 10), ylim=(0, 1))
    >>> marks.bound(ax, [1, 4, 9], [0.9, 0.45, 0.3], "Hoeffding")
    >>> ax.lines[0].get_linestyle()
    '--'
    """
    dashes = (0, (7, 3)) if second else (0, (5, 2))
    line(ax, x, y, named(label, "bound"), color=BOUND, lw=1.1 if second else 2.4, ls=dashes)


def asymptotic(
    ax: Axes,
    x: ArrayLike,
    y: ArrayLike,
    label: str,
    look: Look = SAMPLE,
    *,
    kind: str = "asymptotic",
) -> None:
    line(ax, x, y, named(label, kind), lw=2.2, ls=":", **_curve_style(look, np.size(x) // 6))


def upright(ax: Axes, *places: float) -> tuple[Array, Array]:
    """Points for vertical lines across the whole panel."""
    return np.repeat(places, 3), np.tile([*ax.get_ylim(), np.nan], len(places))


def across(ax: Axes, *places: float) -> tuple[Array, Array]:
    """Points for horizontal lines across the whole panel."""
    return np.tile([*ax.get_xlim(), np.nan], len(places)), np.repeat(places, 3)


def guide(ax: Axes, x: ArrayLike, y: ArrayLike, label: str = "") -> None:
    """Draw a threshold, a target or a setting, as a grey line. See docs/extending.md.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    x, y : array_like
        The points. One number stands for all of them.
    label : str
        Its name in the legend. With none, it has no entry.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from lecture_support.ui import marks
    >>> ax = Figure().add_subplot(xlim=(0, 10), ylim=(0, 1))
    >>> marks.guide(ax, [0, 10], 0.1, "the tolerance")
    >>> ax.lines[0].get_ydata().tolist()
    [0.1, 0.1]
    """
    line(ax, x, y, label, color=GUIDE, lw=1.4, ls="-.", zorder=3)


def tag(
    ax: Axes, *, x: float | None = None, y: float = 0.5, left: bool = False, below: bool = False
) -> None:
    """Write the last line's label beside it, and not in the legend.

    It goes where the line is a share x of the way across, or else a share y of the way up.
    """
    curve = ax.lines[-1]
    points = (ax.transScale + ax.transLimits).transform(curve.get_xydata())
    points = points[np.isfinite(points).all(axis=1)]
    fine = np.linspace(points[:-1], points[1:], 50).reshape(-1, 2).clip(0, 1)
    place = fine[np.argmin(abs(fine[:, 1] - y if x is None else fine[:, 0] - x))]
    room = 0.95 * len(str(curve.get_label())) / _letters(ax)
    left, below = left or place[0] + room > 1, below or place[1] > 0.9
    ax.annotate(
        str(curve.get_label()),
        tuple(place),
        (-5 if left else 5, -6 if below else 4),
        xycoords="axes fraction",
        textcoords="offset points",
        ha="right" if left else "left",
        va="top" if below else "bottom",
        color=curve.get_color(),
        size=11.5,
        bbox={"fc": "white", "ec": "none", "pad": 0, "alpha": 0.8},
        zorder=4.5,
    )
    curve.set_label(f"_{curve.get_label()}")


def ranges(ax: Axes, x: ArrayLike, low: ArrayLike, high: ArrayLike, label: str) -> None:
    x, low, high = np.broadcast_arrays(np.atleast_1d(x), low, high)
    ys = np.column_stack([low, high, low * np.nan]).ravel()
    line(ax, np.repeat(x, 3), ys, label, color=RANGE, lw=9, solid_capstyle="butt", zorder=1.5)


def spread(ax: Axes, x: ArrayLike, runs: ArrayLike, label: str = "middle 90% of runs") -> None:
    """Draw where the middle 90% of runs fall, as grey bars. See docs/extending.md.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    x : array_like
        The place of each bar.
    runs : array_like
        One row for each place, and one column for each run.
    label : str
        Its name in the legend.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from lecture_support.ui import marks
    >>> ax = Figure().add_subplot(xlim=(0, 10), ylim=(0, 1))
    >>> marks.spread(ax, [5], [[n / 100 for n in range(101)]])
    >>> ax.lines[0].get_ydata()[:2].round(2).tolist()
    [0.05, 0.95]
    """
    low, high = np.quantile(np.asarray(runs), [0.05, 0.95], axis=-1)
    ranges(ax, x, np.maximum(low, ax.get_ylim()[0]), high, named(label, "simulated"))


def rates(
    ax: Axes,
    x: ArrayLike,
    hits: ArrayLike,
    label: str,
    look: Look = SAMPLE,
    *,
    size: float = 9,
    interval: str = "95% interval",
) -> None:
    """The share of trials (the last axis) that hit, with Wilson's 95% interval."""
    n, p = np.shape(hits)[-1], np.mean(np.asarray(hits), axis=-1)
    centre, half = p * n + 1.92, 1.96 * np.sqrt(n * p * (1 - p) + 0.96)
    ranges(ax, x, (centre - half) / (n + 3.84), (centre + half) / (n + 3.84), interval)
    simulated(ax, x, p, label, look, size=size)


def bars(
    ax: Axes, x: ArrayLike, height: ArrayLike, width: float, label: str, look: Look = SAMPLE
) -> None:
    """Draw the results of a run, as bars. See docs/extending.md.

    Parameters
    ----------
    ax : Axes
        The panel to draw on.
    x, height : array_like
        The middle of each bar, and its height.
    width : float
        The width of a bar, in the units of x.
    label : str
        Its name in the legend.
    look : Look
        `SAMPLE`, `TRUTH`, `REMEDY` or `OTHER`.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from lecture_support.ui import marks
    >>> ax = Figure().add_subplot(xlim=(0, 10), ylim=(0, 1))
    >>> marks.bars(ax, [2, 4, 6], [0.2, 0.5, 0.3], 1.5, "share of runs")
    >>> len(ax.collections[0].get_paths())
    3
    """
    x, height, off = _on_the_scale(ax, x, height)
    corners = np.stack([x[:, None] + width * np.array([-0.5, -0.5, 0.5, 0.5]),
                        height[:, None] * np.array([0, 1, 1, 0])], axis=2)  # fmt: skip
    # One artist for all bars: `ax.bar` would make one for each, and take ten times as long.
    shapes = PolyCollection(list(corners), fc=look.fill, ec=look.colour, lw=0.6, hatch=look.hatch)
    shapes.set(label=named(label, "simulated"), gid=off)
    ax.add_collection(shapes, autolim=False)


def histogram(
    ax: Axes,
    values: ArrayLike,
    law: tuple[Array, Array],
    unit: float,
    label: str,
    look: Look = SAMPLE,
    *,
    edge: int = 0,
    law_label: str = "binomial",
) -> None:
    """Values that are whole multiples of `unit`, beside the exact law of those multiples.

    Bins hold equally many multiples, so that no comb appears, and one bin starts at `edge`.
    """
    counts, chances = law
    deviation = np.sqrt(chances @ (counts - chances @ counts) ** 2)
    size = max(1, round(deviation / 2.5))
    seen, times = np.unique((np.rint(np.divide(values, unit)) - edge) // size, return_counts=True)
    bins, place = np.unique((counts - edge) // size, return_inverse=True)
    share, expected = times / max(1, np.size(values)), np.bincount(place, chances)
    top = max(float(share.max(initial=0)), float(expected.max()))
    bars(ax, (edge + seen * size + (size - 1) / 2) * unit, share / top, size * unit, label, look)
    shown = expected > 1e-4 * expected.max()
    left = (edge + bins[shown] * size - 0.5) * unit
    steps = np.repeat(np.append(left, left[-1] + size * unit), 2)
    heights = np.pad(np.repeat(expected[shown] / top, 2), 1)
    if look == SAMPLE:
        exact(ax, steps, heights, law_label)
    else:
        line(ax, steps, heights, named(law_label, "exact"), color=look.colour, lw=1.2, zorder=4)


def large(value: float) -> str:
    """A count in full, or as a power of ten from a million on."""
    value = plain(value)
    digits, power = f"{value:.1e}".split("e")
    return f"{value:,.0f}" if value < 1e6 else f"{digits} × 10{str(int(power)).translate(RAISED)}"


def log_steps(low: float, high: float, count: int = 30) -> Array:
    return np.unique(np.geomspace(low, high, count).round().astype(int))


def rough(value: float, digits: int = 3) -> str:
    """So many significant digits, written out in full: 1,000 and never 1e+03."""
    rounded = float(f"{plain(value):.{digits}g}")
    return (
        f"{rounded:,.0f}" if abs(rounded) >= 1000 else np.format_float_positional(rounded, trim="-")
    )
