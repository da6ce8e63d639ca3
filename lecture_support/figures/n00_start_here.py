"""Notebook 00: a mean of coin flips."""

import numpy as np
from matplotlib.axes import Axes

from lecture_support._internal import Array
from lecture_support.figures._course import course
from lecture_support.figures._layout import histogram_panel
from lecture_support.theory import binomial, fixed
from lecture_support.ui import marks, slider
from lecture_support.ui.results import Share, Shares


def draw_means(ax: Axes, means: Array, m: int, truth: float, label: str) -> str:
    """Means of m values that are 0 or 1, beside their law and Hoeffding's bound."""
    radius = fixed.hoeffding_error(1, m, 0.05)
    marks.histogram(
        ax, means, binomial.distribution(m, min(1, truth)), 1 / m, label, law_label="binomial†"
    )
    marks.bound(
        ax, *marks.upright(ax, truth - radius, truth + radius), "Hoeffding, holds 95% or more†"
    )
    inside = np.sum(np.abs(means - truth) < radius)
    return (
        f"{inside} of {len(means)} {label} are within {radius:.3f} † of the true mean, {truth:.4g}"
    )


@course(
    "A histogram of the share of heads in m coin flips, with its exact law and Hoeffding's bound.",
    histogram_panel("share of heads in m flips", (-0.01, 1.01)),
    presets={"few flips": {"m": 10}, "many flips": {"m": 1000}},
    m=slider([10, 25, 50, 100, 200, 400, 1000], 100, label="flips m"),
)
def coin_flips(ax: Axes, m: int, p: Share, means: Shares) -> str:
    return draw_means(ax, means, m, p, "runs")
