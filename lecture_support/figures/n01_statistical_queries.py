"""Notebook 01: queries that are fixed in advance."""

import numpy as np
from matplotlib.axes import Axes

from lecture_support.figures._course import at_each, course
from lecture_support.figures._layout import features, histogram_panel, noise, rows
from lecture_support.figures.n00_start_here import draw_means
from lecture_support.theory import fixed
from lecture_support.ui import Panel, marks, slider
from lecture_support.ui.results import Gaps, Share, Shares


@course(
    "A histogram of one query's answers on fresh samples, with its exact law and a bound.",
    histogram_panel("answer: the query's mean on a sample", (-0.04, 1.04)),
    presets={"four times the data": {"m": 400}, "coin-flip labels": {"eta": 0.5}},
    m=rows(10, 2000, 100),
    eta=noise(0.5, 0.3),
)
def one_query(ax: Axes, m: int, truth: Share, answers: Shares) -> str:
    note = f"The query is {truth:g} on every example, so no answer errs." * (truth in (0, 1))
    return f"{draw_means(ax, answers, m, truth, 'answers')}\n{note}"


@course(
    "Left: the errors of d fixed queries. Right: the largest error grows slowly with d, "
    "and stays under the union bound.",
    Panel("query number", (0.8, 12_000), "error", (-0.42, 0.42), "x", follows="d"),
    Panel(
        "features d, with one query each",
        (0.8, 12_000),
        "largest error",
        (0, 0.42),
        "x",
        follows="d",
    ),
    presets={"one query": {"d": 1}, "10,000 queries": {"d": 10_000}, "more data": {"m": 800}},
    d=features(1, 10_000, 1000),
    m=rows(50, 2000, 200),
    delta=slider([0.001, 0.01, 0.05, 0.1, 0.2, 0.5], 0.05, label="failure chance δ"),
)
def many_queries(left: Axes, right: Axes, m: int, delta: float, errors: Gaps) -> str:
    d, ds = len(errors), marks.along(right, 30)
    limit, (mean, quantile) = fixed.hoeffding_error(d, m, delta), fixed.largest_error(ds, m, delta)
    marks.simulated(left, np.arange(d) + 1, errors, "_errors", size=4)
    marks.bound(left, *marks.across(left, -limit, limit), "_limit")
    asked = marks.log_steps(1, d, 12)
    marks.simulated(right, asked, np.maximum.accumulate(abs(errors))[asked - 1], "this sample")
    marks.exact(right, ds, mean, "mean†")
    marks.exact(right, ds, quantile, "1 − δ quantile†", marks.TRUTH)
    limits = at_each(lambda n: fixed.hoeffding_error(n, m, delta), ds)
    marks.bound(right, ds, limits, "√(ln(2d/δ)/(2m))")
    largest = abs(errors).max()
    note = "This sample breaks the bound. For fixed queries, at most a share δ of samples do."
    return (
        f"With d = {d:,}, the largest error is {largest:.3f}; bound {limit:.3f}\n"
        f"{note if largest >= limit else ''}"
    )
