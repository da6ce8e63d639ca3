"""Reading the numbers off a picture."""

import re

import numpy as np
from numpy.testing import assert_allclose
from scipy import stats

from lecture_support.ui import marks

CLAIMS = re.compile(r"\((exact|bound|asymptotic|rate of growth)\)$")


def words_on(picture):
    canvas = picture._canvas
    texts = [text.get_text() for ax in canvas.figure.axes for text in ax.texts]
    lines = [line.text for line in canvas.lettering.lines]
    return "\n".join([canvas.headline, *marks.labels(canvas.figure.axes), *texts, *lines])


class Drawn:
    """Each series by its panel and its label, as in drawn[1, "mean (exact)"]. It gives x and y."""

    def __init__(self, picture):
        self.headline, self.series, self.read = picture._canvas.headline, {}, set()
        for panel, ax in enumerate(picture._canvas.figure.axes):
            for line in ax.lines:
                self._add(panel, line, line.get_xydata())
            for shapes in ax.collections:
                if shapes.get_label().endswith("(simulated)"):  # bars: the middle of each top
                    tops = [path.vertices[1:3].mean(axis=0) for path in shapes.get_paths()]
                    self._add(panel, shapes, np.reshape(tops, (-1, 2)))

    def _add(self, panel, artist, points):
        key = panel, artist.get_label().replace("†", "").lstrip("_")
        points = points[np.isfinite(points).all(axis=1)]
        self.series[key] = np.concatenate([self.series.get(key, points[:0]), points])

    def __getitem__(self, key):
        self.read.add(key)
        return self.series[key].T

    def unread_claims(self):
        return {key for key in self.series.keys() - self.read if CLAIMS.search(key[1])}

    def curve(self, panel, label, formula):
        """At some of its points, ends included, the series is this function of x."""
        x, y = self[panel, label]
        some = np.unique(np.linspace(0, len(x) - 1, 9).astype(int))
        expected = [formula(int(v) if v == int(v) else v) for v in x[some].tolist()]
        assert_allclose(y[some], expected, rtol=1e-5, atol=1e-7, err_msg=label)

    def stands_at(self, panel, label, *places):
        assert_allclose(self[panel, label][0][::2], places, rtol=1e-3, atol=1e-9, err_msg=label)

    def lies_at(self, panel, label, *heights):
        assert_allclose(self[panel, label][1][::2], heights, rtol=1e-6, atol=1e-9, err_msg=label)

    def marks(self, panel, label, x, y):
        """The series is these points, which are the cell's own results."""
        expected = np.broadcast_arrays(np.atleast_1d(x), y)
        assert_allclose(self[panel, label], expected, atol=1e-9, err_msg=label)

    def near(self, panel, label, formula, deviation):
        """Each mark is within five deviations of the exact value."""
        for x, y in self[panel, label].T.tolist():
            expected = formula(int(x) if x == int(x) else x)
            assert abs(y - expected) <= 5 * deviation, (label, x, y, expected)

    def rate(self, panel, label, formula, trials):
        """Each mark is a share of trials that the exact chance does not rule out."""
        for x, y in self[panel, label].T.tolist():
            chance = np.clip(formula(int(x) if x == int(x) else x), 0, 1)
            assert stats.binomtest(round(y * trials), trials, chance).pvalue > 1e-6, (label, x, y)

    def under(self, panel, label, other, slack=1e-9):
        """The first series stays below the second, which is a curve, wherever both are drawn."""
        (x, y), (top_x, top_y) = self[panel, label], self[panel, other]
        shared = (top_x.min() <= x) & (x <= top_x.max())
        assert shared.any() and np.all((y <= np.interp(x, top_x, top_y) + slack)[shared]), label

    def histogram(self, panel, label, law_label, n, p, unit, count, *, centre=0):
        """The outline is Bin(n, p) in steps of `unit`, and the bars are `count` draws from it."""
        x, y = self[panel, law_label]
        edges, heights = x[::2] / unit + centre, y[1:-1:2]
        chances = np.diff(stats.binom.cdf(edges, n, p))
        assert chances.sum() > 0.999
        assert_allclose(heights / heights.sum(), chances / chances.sum(), atol=1e-6)
        places, bars = self[panel, label]
        assert_allclose(bars.sum(), heights.sum(), rtol=0.01)
        if count:
            slack = 5 * np.sqrt(n * p * (1 - p) / count) + np.diff(edges)[0] / 2
            assert abs(np.average(places, weights=bars) / unit + centre - n * p) <= slack

    def tables(self, count):
        """The entries of so many equal tables that stand side by side, each as a list of rows."""
        cells = sorted(
            (x, y, label)
            for (_, label), points in self.series.items()
            if re.fullmatch(r"\d+|[+−]", label)
            for x, y in points.round(3).tolist()
        )
        size = len(cells) // count
        parts = [cells[n * size : (n + 1) * size] for n in range(count)]
        return [
            [[entry for _, y, entry in part if y == row] for row in sorted({c[1] for c in part})]
            for part in parts
        ]

    def says(self, *texts):
        for text in texts:
            assert text in self.headline, self.headline
