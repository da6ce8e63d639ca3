"""Every demonstration, at its defaults and at each preset, against values found another way.

Each check takes the drawn series `g`, the cell's results `r` and the settings. An exact curve or a
bound that no check reads is a failure. Simulated marks get five standard deviations.
"""

import inspect
import math
import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from lecture_support import figures
from lecture_support.experiments import Bout
from lecture_support.fourier import cube
from lecture_support.theory import gaussian_recipe
from lecture_support.ui import live
from tests import reference as ref
from tests.drawn import Drawn
from tests.driver import check_layout, course_pictures, results_of, screen
from tests.helpers import NOTEBOOKS, true_mean

LIMIT_KEPT = stats.norm.sf(2)
SLOPE = stats.norm.pdf(2) / np.sqrt(LIMIT_KEPT)
ALSO = {"spectrum": [{"eta": 0.2}], "your_queries": [{"eta": 0.1}]}  # which no preset moves


def _means(g, label, m, truth, count):
    radius = ref.hoeffding(1, m)
    g.histogram(0, f"{label} (simulated)", "binomial (exact)", m, truth, 1 / m, count)
    g.stands_at(0, "Hoeffding, holds 95% or more (bound)", truth - radius, truth + radius)
    assert int(g.headline.split()[0]) >= 0.92 * count
    g.says(f"within {radius:.3f} † of the true mean, {truth:g}")


def coin_flips(g, m):
    _means(g, "runs", m, 0.5, 500)


def one_query(g, m, eta):
    _means(g, "answers", m, 1 - eta, 100)


def many_queries(g, r, d, m, delta):
    def mean(n):
        errors, below = ref.largest_error_cdf(n, m)
        return np.diff(below, prepend=0) @ errors

    def quantile(n):
        errors, below = ref.largest_error_cdf(n, m)
        return errors[below >= 1 - delta][0]

    g.marks(0, "errors (simulated)", np.arange(d) + 1, r["errors"])
    g.lies_at(0, "limit (bound)", -ref.hoeffding(d, m, delta), ref.hoeffding(d, m, delta))
    g.curve(1, "mean (exact)", mean)
    g.curve(1, "1 − δ quantile (exact)", quantile)
    g.curve(1, "√(ln(2d/δ)/(2m)) (bound)", lambda n: ref.hoeffding(n, m, delta))
    g.under(1, "1 − δ quantile (exact)", "√(ln(2d/δ)/(2m)) (bound)")
    g.curve(1, "this sample (simulated)", lambda n: abs(r["errors"][:n]).max())
    g.near(1, "this sample (simulated)", mean, 0.5 / np.sqrt(m))


def small_table(g, r, m):
    S, new = r["S"], r["new"]
    matches = np.sum(S.x == S.y[:, None], axis=0)
    for data, rows in zip((S, new), g.tables(2), strict=True):
        features, *body, right = rows
        features, body = np.array(features, dtype=int), np.array(body, dtype=int)
        kept = features[ref.keeps(matches[features], m)]
        assert sorted(matches[features]) == sorted(matches)[-13:]
        assert np.array_equal(body[:, :14], np.column_stack([data.y, data.x[:, features]]))
        assert np.array_equal(body[:, 15], data.x[:, kept].sum(axis=1))
        assert np.array_equal(body[:, 16], body[:, 15] >= body[:, 14])
        hits = body[:, [*range(1, 14), 16]] == body[:, :1]
        assert [int(n) for n in right] == hits.sum(axis=0).tolist()
        g.says(f"{hits[:, -1].sum()} of {m}", f"{len(kept)} of {S.d} features")
    assert len(g[0, "equals the row's label y"][0]) == sum(
        int(n) for rows in g.tables(2) for n in rows[-1]
    )


def overfitting(g, r, d, m, eta):
    for which, name in enumerate(("sample", "true")):
        mine = r[("acc_S", "acc_D")[which]]
        g.curve(1, f"mean {name} accuracy (exact)", lambda n, i=which: ref.accuracies(n, m, eta)[i])
        g.marks(1, f"{name} accuracy (simulated)", d, mine)
        g.marks(0, f"{name} accuracy (simulated)", which, mine)
        assert abs(mine - ref.accuracies(d, m, eta)[which]) < (0.3 if d < 1000 else 0.05)
    g.curve(
        1,
        "if queries were fixed (bound)",
        lambda n: ref.accuracies(n, m, eta)[1] + ref.hoeffding(n + 1, m),
    )
    g.says(f"{r['acc_S']:.1%} on the sample", f"Kept {len(r['f'].features)} of {d:,}")


def claim(g, r, m):
    least = round(g[0, "mean reaches 0.99 (exact)"][0][0] * m)
    assert ref.accuracies(least - 1, m)[0] < 0.99 <= ref.accuracies(least, m)[0]
    g.stands_at(0, "the notes' steps", np.log(100) / 2 / (LIMIT_KEPT / 2))
    g.stands_at(0, "our proof, simple (asymptotic)", 2.8026 / (LIMIT_KEPT / 2))

    def sure(ratio):
        (voters, chances), bad = ref.window(round(ratio * m), ref.kept(m)[0]), m // 100 + 1
        sets = 2.0**m * stats.binom.pmf(bad, m, 0.5)
        return 1 - chances @ np.minimum(1, sets * np.exp(-2 * bad * voters / m))

    g.curve(0, "our proof, tight (bound)", sure)
    shares = np.mean(np.round(r["gaps"], 9) >= 0.49, axis=1)
    g.marks(0, "share of runs (simulated)", np.divide(r["ds"], m), shares)
    if "These lines are for" not in g.headline:
        g.under(0, "our proof, tight (bound)", "share of runs (simulated)", 0.05)


def one_feature(g, d, m):
    g.histogram(0, "features (simulated)", "binomial (exact)", m, 0.5, 1 / m, d)
    g.stands_at(0, "threshold", (np.argmax(ref.keeps(np.arange(m), m)) - 0.5) / m)
    g.curve(1, "binomial (exact)", lambda n: ref.kept(n)[0])
    g.lies_at(1, "1 − Φ(2) (asymptotic)", LIMIT_KEPT)
    g.rate(1, "share kept (simulated)", lambda n: ref.kept(n)[0], d)


def kept_features(g, d, m):
    s = ref.kept(m)[0]
    g.histogram(0, "runs (simulated)", "binomial (exact)", d, s, 1 / (d * s), 100)
    g.curve(1, "binomial (exact)", lambda n: stats.binom.cdf(n * s / 2, n, s))
    g.curve(1, "exp(−s²d/2) (bound)", lambda n: np.exp(-2 * (n * s / 2) ** 2 / n))
    g.under(1, "binomial (exact)", "exp(−s²d/2) (bound)")
    g.rate(1, "share of runs (simulated)", lambda n: stats.binom.cdf(n * s / 2, n, s), 100)


def vote_margin(g, r, m):
    voters = r["seen"].shape[1]
    for rows, p in (("sample rows", ref.kept(m)[1]), ("fresh rows", 0.5)):
        g.histogram(0, f"{rows} (simulated)", f"{rows} (exact)", voters, p, 1 / voters, m)
    g.says(f"share {r['seen'].mean():.3f} of", f"q = {ref.kept(m)[1]:.3f} †")


def hoeffding_step(g, r, m, copies):
    q, bound = ref.kept(m)[1], "exp(−2|P|/m), for the mean (bound)"
    g.curve(0, "mean over samples (exact)", lambda n: 1 - ref.wins(n, q))
    g.curve(0, bound, lambda n: np.exp(-2 * n / m))
    g.under(0, "mean over samples (exact)", bound)
    g.near(
        0, "this sample (simulated)", lambda n: 1 - ref.wins(1 if copies else n, q), 0.5 / m**0.5
    )
    g.says(f"bound {np.exp(-2 * len(r['errors']) / m):.1%}")


def noisy_answers(g, d, m, size):
    def accuracy(x):
        return ref.accuracies(d, m, sigma=x / np.sqrt(m))[0]

    def error(x):
        return np.hypot(0.5, x) / np.sqrt(m)

    g.curve(0, "mean (exact)", accuracy)
    g.curve(1, "mean (exact)", error)
    g.near(0, "this run (simulated)", accuracy, 0.5 / np.sqrt(m))
    g.near(1, "this run (simulated)", error, error(size) / np.sqrt(200))
    assert g[0, "this run (simulated)"][0] == pytest.approx(size)


def gap_against_k(g, r, m):
    g.curve(0, "mean gap (exact)", lambda k: ref.gap(k - 1, m))
    g.curve(0, "√(k/m) (rate of growth)", lambda k: (k / m) ** 0.5)
    g.curve(0, "√((ln k)/m) (rate of growth)", lambda k: (np.log(k) / m) ** 0.5)
    g.near(0, "mean gap (simulated)", lambda k: ref.gap(k - 1, m), 0.8 / np.sqrt(24 * m))
    g.says(f"slope {stats.linregress(*np.log(g[0, 'mean gap (simulated)'])).slope:.2f}")


def reuse_or_fresh(g, d, m, epsilon):
    g.curve(0, "reused, mean (exact)", lambda n: ref.gap(d, n))
    g.near(0, "reused (simulated)", lambda n: ref.gap(d, n), 0.6 / np.sqrt(m))
    g.near(0, "split (simulated)", lambda n: 0, 0.5 / np.sqrt(m / 2))
    g.curve(1, "fresh for each query (bound)", lambda k: k * ref.hoeffding_rows(k, epsilon))
    g.curve(1, "two rounds (bound)", lambda k: 2 * ref.hoeffding_rows(k, epsilon))
    rows_each = (SLOPE / stats.norm.ppf(0.5 + epsilon)) ** 2
    g.curve(1, "reused, at least (asymptotic)", lambda k: (k - 1) * rows_each)
    g.says(f"{d * rows_each:,.0f} †", f"{2 * ref.hoeffding_rows(d + 1, epsilon):,.0f} split")


def all_hypotheses(g, r, d, m):
    law = "one rule, many samples (exact)"
    g.histogram(0, "all rules (simulated)", law, m, 0.5, 1 / m, 1, centre=m // 2)
    g.curve(1, "union over 2ᵈ rules (bound)", lambda n: ref.hoeffding(2**n, m))
    g.curve(1, "its mean (exact)", lambda n: ref.gap(n, m))
    g.curve(1, "worst rule (simulated)", lambda n: abs(r["gaps"][: 2**n]).max())
    g.under(1, "worst rule (simulated)", "union over 2ᵈ rules (bound)", 0.1)
    g.marks(1, "Algorithm 1 (simulated)", d, r["adaptive"])


def two_samples(g, r, m, width):
    for panel, answers in enumerate((r["shifted"], r["fixed"])):
        edges = g[panel, "grid edge"][0][::2].reshape(10, -1)
        cells = [
            [np.searchsorted(e, v, "right") for e, v in zip(edges, run, strict=True)]
            for run in r["means"].round(9) + 1e-9
        ]
        if panel == 0:  # on the fixed grid a mean can lie on an edge, where rounding decides
            assert np.array_equal(np.not_equal(*cells), np.not_equal(*answers))
        assert len(g[panel, "answers differ"][0]) == 2 * np.not_equal(*answers).sum()
    below = stats.binom.cdf((m - 1) // 2, m, 0.5)
    g.says(f"{ref.rounding_differs(m, width):.3f} †", f"{2 * below * (1 - below):.3f} †")


def disagreement(g, d, width):
    for name, count in (("any of d queries", d), ("one query", 1)):
        g.curve(0, f"{name} (exact)", lambda n, k=count: ref.rounding_differs(n, width, k))
        g.rate(0, f"{name} (simulated)", lambda n, k=count: ref.rounding_differs(n, width, k), 300)
    g.curve(0, "d/(w√(2m)) (bound)", lambda n: d * np.sqrt(2 * 0.25 / n) / width)
    g.under(0, "any of d queries (exact)", "d/(w√(2m)) (bound)")
    (m,), (share,) = g[0, "any of d queries (simulated)"]
    g.says(f"{share:.1%} of pairs", f"exact chance {ref.rounding_differs(int(m), width, d):.1%}")


def recipe(g, tau, rho, delta):
    g.lies_at(1, "", rho)
    if rho <= 2 * delta:
        return g.says("No recipe")
    width = 2 * tau / (rho + 1 - 2 * delta)
    g.curve(1, "at this width (exact)", lambda n: ref.rounding_differs(n, width))
    g.rate(1, "at this m (simulated)", lambda n: ref.rounding_differs(n, width), 2000)
    (m,), (share,) = g[1, "at this m (simulated)"]
    assert m == ref.hoeffding_rows(1, tau - width / 2, delta) and share < rho
    assert abs(g[0, "runs (simulated)"][0]).max() < tau


def replicable_learner(g, r, d, m, width):
    g.curve(0, "with rounding (exact)", lambda n: ref.same_vote(d, n, width))
    g.curve(1, "with rounding (exact)", lambda n: ref.accuracies(d, n, width=width)[0])
    g.curve(1, "without (exact)", lambda n: ref.accuracies(d, n)[0])
    g.marks(0, "this pair of runs (simulated)", m, r["f"] == r["g"])
    g.near(
        1,
        "this pair of runs (simulated)",
        lambda n: ref.accuracies(d, n, width=width)[0],
        0.6 / m**0.5,
    )
    g.says(f"same vote is {ref.same_vote(d, m, width):.1%}", f"scores {r['acc_S']:.1%}")


def replicable_tail(g, r, d, width, tau):
    bound = "exp(−2τ²m) + ρ (bound)"
    g.curve(0, "chance (exact)", lambda n: ref.same_vote(d, n, width))
    g.rate(0, "share of runs (simulated)", lambda n: ref.same_vote(d, n, width), 100)
    g.curve(1, bound, lambda n: min(1, np.exp(-2 * tau**2 * n) + 1 - ref.same_vote(d, n, width)))
    g.under(1, "share of runs (simulated)", bound, 0.02)
    over = np.mean(np.round(r["acc_S"], 9) >= 0.5 + tau, axis=1)
    g.marks(1, "share of runs (simulated)", r["ms"], over)
    g.says(f"by τ first at m = {r['ms'][over < 0.1][0]:,}")


def bill(g, d, tau, rho):
    for n, m in g[0, "enough for rounding (asymptotic)"].T[::5].tolist():
        assert ref.rounding_differs(round(m), tau, n) == pytest.approx(rho, rel=0.01)
    g.curve(0, "the notes' d²/(τ²ρ²) (bound)", lambda n: n**2 / tau**2 / rho**2)
    g.curve(0, "fresh data (bound)", lambda n: n * ref.hoeffding_rows(n, tau, rho))
    g.under(0, "enough for rounding (asymptotic)", "the notes' d²/(τ²ρ²) (bound)")
    g.near(
        0,
        "enough for rounding (simulated)",
        lambda n: n**2 / (np.pi * tau**2 * rho**2),
        0.1 * (d / tau / rho) ** 2,
    )
    g.says(f"at most {d * ref.hoeffding_rows(d, tau, rho):,.0f}", f"{(d / tau / rho) ** 2:,.0f}.")


def bridge(g, r, d, m):
    g.lies_at(0, "its mean (exact)", ref.gap(d, m))
    g.lies_at(0, "±τ (bound)", -ref.hoeffding(d + 1, m), ref.hoeffding(d + 1, m))
    g.near(0, "adaptive (simulated)", lambda _: ref.gap(d, m), 0.6 / np.sqrt(m))
    np.testing.assert_allclose(g[0, "fixed (simulated)"][1], r["fixed"], rtol=0, atol=1e-12)
    assert abs(r["fixed"]).max() < ref.hoeffding(d, m, 1e-6)
    g.says(f"τ = {ref.hoeffding(d + 1, m):.3f}", f"errs by {r['adaptive']:+.3f}")


def two_noises(g, m, eta):
    def seen(error):
        return (1 - eta) * error + eta * (1 - error)

    g.curve(0, "η + (1 − 2η)·error (exact)", seen)
    g.near(0, "one rule (simulated)", seen, 0.5 / np.sqrt(m))
    x, y = g[1, "error ± η (bound)"]
    assert_allclose(y - x, [-eta, -eta, eta, eta])
    assert abs(np.subtract(*g[1, "one rule (simulated)"])).max() <= eta + 1e-9
    for panel in (0, 1):
        assert (
            g[panel, "the best-looking (simulated)"][1] == g[panel, "one rule (simulated)"][1].min()
        )


def _vetoes(D, i, eta):
    """Pr[x_i = 1 and the label is 0]. The features past the first four are all alike."""
    small = type(D)(D.concept, 4, p=D.p, eta=eta)
    return true_mean(small, lambda x, y: (x[:, min(round(i), 3)] == 1) & (y == 0))


def one_flip(g, r, d, flips):
    left, vetoes = [], 0
    for data, (_, *body) in zip((r["S"], r["recorded"]), g.tables(2), strict=True):
        body = np.array(body, dtype=int)
        assert np.array_equal(body, np.column_stack([data.x, data.y]))
        left.append([i for i in range(d) if not any(row[i] and not row[-1] for row in body)])
        vetoes += sum(row[:-1].sum() for row in body if not row[-1])
    assert len(g[0, "a 1 in a row labelled 0"][0]) == vetoes
    assert len(g[0, "struck out"][0]) == 2 * (2 * d - len(left[0]) - len(left[1]))
    assert len(g[0, "flipped label"][0]) == min(flips, r["S"].y.sum())
    assert ({0, 1, 2} <= {*left[1]}) == (flips == 0)
    g.says(f"leave {left[0]}, and recorded ones {left[1]}")


def elimination(g, r, d, m, eta):
    D, k = r["D"], len(r["D"].concept.features)
    g.curve(0, "elimination (exact)", lambda i: (1 - _vetoes(D, i, eta)) ** m)
    g.rate(0, "feature kept (simulated)", lambda i: (1 - _vetoes(D, i, eta)) ** m, 60)
    g.curve(1, "elimination (exact)", lambda n: ref.elimination_finds(d, k, D.p, n, eta))
    g.rate(1, "target found (simulated)", lambda n: ref.elimination_finds(d, k, D.p, n, eta), 60)
    g.says(f"exact chance is {ref.elimination_finds(d, k, D.p, m, eta):.1%}")


def correction(g, r, d, m, eta):
    for panel, rate in enumerate((eta, 0)):
        g.curve(
            panel,
            "with noisy labels, and with clean (exact)",
            lambda i, e=rate: _vetoes(r["D"], i, e),
        )
        g.near(
            panel,
            "estimate (simulated)",
            lambda i, e=rate: _vetoes(r["D"], i, e),
            0.35 / m**0.5 / (1 - 2 * eta * panel),
        )
        g.lies_at(panel, "the threshold ε/(2d)", r["epsilon"] / d / 2)


def or_recovery(g, r, d, m, eta):
    D, cut = r["D"], r["epsilon"] / d / 2

    def normal_rows(e):  # the corrected value is -e or 1 - e, over 1 - 2e, where x_i = 1
        variance = D.p * ((1 - e) * e**2 + e * (1 - e) ** 2) / (1 - 2 * e) ** 2
        return variance * (stats.norm.ppf(0.95 ** (1 / len(D.concept.features))) / cut) ** 2

    g.curve(1, "∝ η(1−η)/(1−2η)² (asymptotic)", normal_rows)
    g.curve(1, "∝ 1/(1−2η)² (bound)", lambda e: ref.hoeffding_rows(d, cut * (1 - 2 * e)))
    g.under(1, "Denoised learn_or (simulated)", "∝ 1/(1−2η)² (bound)")
    for e, rows in g[1, "Denoised learn_or (simulated)"].T:
        assert 0.5 < rows / normal_rows(e) < 2
    ms, found = g[0, "Denoised learn_or (simulated)"]
    assert found[ms > 2 * normal_rows(eta)].min() > 0.9 > found[ms < normal_rows(eta) / 4].max()
    g.marks(0, "this run (simulated)", m, r["f"] == D.concept)


def stat_oracle(g, d, m, tau):
    def chance(n):
        k, chances = ref.window(n, 0.5)
        return chances[abs(k - n / 2) <= tau * n + 1e-9].sum() ** d

    g.curve(1, "chance (exact)", chance)
    g.curve(1, "Hoeffding (bound)", lambda n: 1 - 2 * d * np.exp(-2 * tau**2 * n))
    g.under(1, "Hoeffding (bound)", "chance (exact)")
    g.rate(1, "200 other samples (simulated)", chance, 200)
    g.near(0, "worst (simulated)", lambda _: tau, 1e-12)
    g.near(0, "random (simulated)", lambda _: 0, tau / 5)
    g.near(0, "sample (simulated)", lambda _: 0, 0.5 / np.sqrt(m))
    g.says(f"random {d}, worst {d}", f"m = {ref.hoeffding_rows(d, tau):,.0f} keeps")


def rare_condition(g, tau):
    def worst(chance):
        return (0.8 * chance + tau) / (chance - tau) - 0.8

    g.curve(0, "worst error (exact)", worst)
    g.curve(0, "worst error (simulated)", worst)
    g.curve(0, "2τ/(Pr − τ) (bound)", lambda chance: (chance + tau) / (chance - tau) - 1)
    g.under(0, "worst error (exact)", "2τ/(Pr − τ) (bound)")
    assert all(error <= worst(chance) for chance, error in g[0, "random error (simulated)"].T)


def descent(g, r, d, tau, steps):
    losses = ref.descent_losses(r["D"], steps)
    g.curve(1, "exact oracle (simulated)", losses.__getitem__)
    g.near(1, "random oracle (simulated)", losses.__getitem__, tau)
    for name, path in r["paths"].items():
        end = np.append(path[-1].weights, path[-1].bias)
        assert_allclose(g[0, f"{name} oracle (simulated)"][:, -1], end[[0, -1]])
        g.says(f"{name} {ref.clean_loss(r['D'], end)[0]:.3f}", f"{steps * (d + 1)} queries")


def _clean(D):
    return type(D)(D.concept, D.d, p=D.p)


def clean_noisy(g, r, m, eta, query):
    clean, seen = (true_mean(D, r["h"]) for D in (_clean(r["D"]), r["D"]))
    g.lies_at(1, "true mean (exact)", clean)
    g.lies_at(1, "noisy mean (exact)", seen)
    g.near(
        1,
        "estimate (simulated)",
        lambda i: clean if i > 0.5 else seen,
        0.5 / m**0.5 / (1 - 2 * eta),
    )
    radius = ref.hoeffding(1, m) / (1 - 2 * eta)
    g.lies_at(1, "corrected, 95% (bound)", clean - radius, clean + radius)
    right_hand = {"x0 and label": [1, 1, 1.5, 1.5], "x0 alone": []}[query]
    assert sorted(g[0, "NOISY (corner)"][0]) == right_hand


def assumed_noise(g, r, m, guess):
    h, D = r["h"], r["D"]

    def mean(e):
        return true_mean(D, lambda x, y: ((1 - e) * h(x, y) - e * h(x, 1 - y)) / (1 - 2 * e))

    g.curve(0, "mean of Denoised (exact)", mean)
    g.lies_at(0, "true mean, and the true η", true_mean(_clean(D), h))
    g.near(0, "mean of 30 answers (simulated)", mean, 0.5 / np.sqrt(30 * m) / (1 - 2 * guess))
    g.says(f"bias is {mean(guess) - true_mean(_clean(D), h):+z.3f}")


def same_learners(g, r, m, eta):
    losses = ref.descent_losses(r["D"], 100)
    g.curve(1, "on true labels (exact)", losses.__getitem__)
    for place, name in enumerate(("clean", "raw", "denoised")):
        g.marks(0, f"{name} (simulated)", place, r["errors"][name])
        if name != "raw":
            g.near(1, f"{name} (simulated)", losses.__getitem__, 0.1 / m**0.5 / (1 - 2 * eta))
    assert g[1, "raw (simulated)"][1][-1] > losses[-1] + 0.1


def unknown_noise(g, r, m):
    def error(D):
        rules = r["search"].hypotheses
        return lambda e: true_mean(D, lambda x, y: rules[round(20 * e)](x) != y)

    g.curve(0, "on noisy labels (exact)", error(r["D"]))
    g.curve(0, "on true labels (exact)", error(_clean(r["D"])))
    g.near(0, "on noisy labels (simulated)", error(r["D"]), 0.5 / np.sqrt(m))


def parity_table(g, d, tau, query):
    size = {"x0": 1, "x0 and x1": 2, "all of three": 3}[query]
    rule = [x % 2**size == 2**size - 1 for x in range(2**d)]
    parities = [[(T & x).bit_count() % 2 for x in range(2**d)] for T in range(2**d)]
    assert g.tables(1) == [[["+−"[bit] for bit in row] for row in [rule, *parities]]]
    agree = np.equal(parities, rule)
    assert len(g[0, "same sign as g"][0]) == agree.sum()
    moved = agree.mean(axis=1) - 0.5
    assert_allclose(g[1, "ruled out (exact)"][0], moved[abs(moved) > tau])
    assert_allclose(g[1, "consistent (exact)"][0], moved[abs(moved) <= tau])
    g.says(f"rules out {np.sum(abs(moved) > tau)} of the {2**d}", "add up to 0.25")


def spectrum(g, r, d, tau, eta, query):
    shifts, out = g[0, "consistent (exact)"][1], g[0, "ruled out (exact)"][1]
    assert len(shifts) + len(out) == 2**d and np.all(abs(shifts) <= tau) and np.all(abs(out) > tau)
    sizes = np.sort(abs(np.append(shifts, out)))[::-1]
    if count := {"single": 1, "bent": 16}.get(query):
        assert_allclose(sizes, (np.arange(2**d) < count) * (0.5 - eta) / count**0.5, atol=1e-12)
    g.curve(1, "sum of squares (exact)", lambda k: np.sum(sizes[:k] ** 2))
    g.lies_at(1, "Parseval's (1 − 2η)²/4 (bound)", np.sum(sizes**2))  # a 0/1 query spends it all
    g.curve(1, "", lambda k: k * tau**2)
    g.says(f"rules out {len(out)} of", f"none can pass {_cap(tau, eta):.1f}")


def _cap(tau, eta):
    return ((0.5 - eta) / tau) ** 2


def survivors(g, d, tau, eta):
    floor = "fewest possible (bound)"
    g.curve(0, floor, lambda t: max(0, 1 - t * _cap(tau, eta) / 2**d))
    g.curve(0, "single (simulated)", lambda t: 1 - t / 2**d)
    for name in ("single", "bent", "random"):
        g.under(0, floor, f"{name} (simulated)")
    g.says(f"one: {np.ceil((2**d - 1) / _cap(tau, eta)):,.0f} † or more")


def your_queries(g, d, tau, eta):
    g.lies_at(0, "the best possible (bound)", _cap(tau, eta))
    g.curve(1, "the best possible (bound)", lambda n: (2**n - 1) / _cap(tau, eta))
    g.marks(0, "ruled out (simulated)", np.arange(6), [4, 2, 2, 2, 2, 2])  # two features repeat
    g.marks(1, "at your pace (simulated)", d, (2**d - 1) / (14 / 6))


def correlations(g, r, d, gamma):
    x, y = g[0, "in the set (found by search)"]
    for place, (name, matrix) in enumerate(r["matrices"].items()):
        members = np.floor((1 - y[abs(x - place) < 0.5]) * 2**d).astype(int)
        pairs = matrix[np.ix_(members, members)] - np.eye(len(members))
        assert abs(pairs).max() <= gamma + 1e-9
        g.says(f"{name} {len(members)}")
    g.says(f"parities {2**d},")


def vote_correlation(g, gamma, m):
    def vote(k):  # by symmetry, the mean of |sum of the voters|/k
        ones = np.arange(k + 1)
        return stats.binom.pmf(ones, k, (1 + gamma**0.5) / 2) @ abs(2 * ones - k) / k

    g.curve(0, "the vote (exact)", vote)
    g.curve(0, "any query (bound)", lambda k: np.sqrt(k + k * (k - 1) * gamma) / k)
    g.lies_at(0, "√γ (asymptotic)", gamma**0.5)
    g.under(0, "the vote (exact)", "any query (bound)")
    g.near(0, "the rule (simulated)", vote, 0.6 / np.sqrt(m))


def hard_and_easy(g, r, d, gamma):
    floor = "fewest possible (bound)"
    for panel, size in enumerate(r["sizes"]):
        g.marks(panel, floor, [0, size * gamma / (1 - gamma)], [size, 0])
        g.under(panel, floor, "the learner (simulated)")
    g.curve(0, "the learner (simulated)", lambda t: max(1, 2**d - t))


def feature_selection(g, r, d, m, eta):
    g.lies_at(0, "Algorithm 1's mean, at its usual n (exact)", ref.accuracies(d, m, eta)[0])
    (low, high), (mean, _) = g[0, "Algorithm 1's mean, at its usual n (exact)"]
    assert np.sqrt(low * high) == pytest.approx(d * ref.kept(m)[0])
    assert abs(np.interp(np.sqrt(low * high), *g[0, "on the test half (simulated)"]) - mean) < 0.13
    g.curve(
        0,
        "on new data (exact)",
        lambda k: eta * ref.wins(k - 1, 0.5, -1) + (1 - eta) * ref.wins(k - 1, 0.5, 1),
    )
    best = int(np.argmax(r["leaky"]))
    g.says(f"{max(r['leaky']):.1%}, at n = {r['ks'][best]};", f"accuracy is {r['truth'][best]:.1%}")


def thresholdout(g, m, sigma, threshold):
    k, chances = ref.window(m, 0.5)
    apart = np.arange(2 * k[0], 2 * k[-1] + 1) / m - 1
    rate = np.convolve(chances, chances) @ stats.norm.sf(threshold - abs(apart), scale=sigma)
    g.curve(1, "mean (exact)", lambda share: share * rate)
    g.near(1, "budget spent (simulated)", lambda share: share * rate, 0.5 / np.sqrt(300))
    g.near(0, "holdout + noise (simulated)", lambda x: x, sigma)
    g.near(0, "training mean (simulated)", lambda x: 0, 0)
    g.says(f"exact mean is {300 * rate:.1f}")


def defences(g, r, d, m, sigma, eta):
    exact = {0: ref.gap(d, m, eta), 1: ref.gap(d, m, eta, sigma=sigma), 3: 0}
    g.curve(0, "Algorithm 1's mean gap (exact)", lambda place: exact[round(place)])
    _, gaps = g[0, "mean gap (simulated)"]
    assert_allclose(
        gaps[list(exact)], list(exact.values()), atol=4 / np.sqrt(m * len(r["contests"]))
    )
    g.marks(
        1,
        "share of runs (simulated)",
        np.arange(5),
        np.mean([[row[2] for row in run] for run in r["contests"]], axis=0),
    )


def ladder(g, m):
    right, chances = ref.window(m, 0.5)
    good = chances * (right >= m / 2)

    def loss(k):
        voters, weights = ref.window(k, good.sum())
        return 1 - weights @ ref.wins(voters, good @ right / good.sum() / m)

    g.curve(0, "plain (exact)", loss)
    g.near(0, "plain (simulated)", loss, 0.5 / np.sqrt(5 * m))
    g.near(0, "Ladder (simulated)", lambda k: 0.5 - 0.9 / np.sqrt(m), 0.5 / np.sqrt(5 * m))
    g.says(*(f"{b} {g[0, f'{b} (simulated)'][1][-1]:.3f}" for b in ("plain", "Ladder")))


def reusable_holdout(g, r, m, signal):
    for panel, rows in enumerate(r["results"].values()):
        for name, row in zip(("training set", "holdout's report", "fresh data"), rows, strict=True):
            g.marks(panel, f"{name} (simulated)", r["ks"], row)
        if not signal:
            g.near(panel, "fresh data (simulated)", lambda k: 0.5, 0.5 / np.sqrt(m))
    plain, guarded = (rows[1][-1] - rows[2][-1] for rows in r["results"].values())
    assert plain > 0.06 and guarded < plain


def adding_rows(g, r, d, flips):
    def fits(table):
        return [T for T in cube(d).tolist() if np.array_equal(table[:, :-1] @ T % 2, table[:, -1])]

    tables = [np.array(body, dtype=int) for _, *body in g.tables(d + 1)]
    assert np.array_equal(tables, r["stages"])
    assert all(fits(table) == fits(tables[0]) for table in tables)
    wrong = [np.sum(table[:, :-1:2].sum(axis=1) % 2 != table[:, -1]) for table in tables]
    assert wrong[0] == flips and len(g[0, "wrong label"][0]) == sum(wrong)
    changed = sum(np.any(a != b, axis=1).sum() for a, b in pairwise(tables))
    assert len(g[0, "the pivot row is added to this row"][0]) == changed
    if len(solutions := fits(tables[0])) == 1:
        g.says(f"spells the set {np.flatnonzero(solutions[0]).tolist()}")
    else:
        g.says("Too few equations" if solutions else "no parity fits")


def gaussian_elimination(g, d):
    g.curve(0, "full rank (exact)", lambda n: ref.rank_chance(d, d, n))
    g.rate(0, "share of runs (simulated)", lambda n: ref.rank_chance(d, d, n), 60)
    g.curve(
        1,
        "SQ queries at τ = 0.1, at least (bound)",
        lambda n: np.ceil((2**n - 1) / _cap(0.1, 0) - 1e-9),
    )
    for n, rows in g[1, "examples for 99%, at most (bound)"].T.astype(int).tolist():
        assert ref.rank_chance(n, n, rows) >= 0.99 > ref.rank_chance(n, n, rows - 1)


def noisy_elimination(g, d, m, eta):
    def right(e, times=1):
        return ref.rank_chance(times * d, times * d, times * m) * stats.binom.pmf(0, times * m, e)

    g.curve(1, "chance (exact)", right)
    g.curve(1, "three times d and m (exact)", lambda e: right(e, 3))
    g.rate(1, "right (simulated)", right, 80)
    clean = (1 - eta) ** m  # other flips go unnoticed if they are a sum of columns
    fits = [
        ref.rank_chance(r, d, m) * (clean + (1 - clean) * (2**r - 1) / (2**m - 1))
        for r in range(d + 1)
    ]
    chances = [right(eta), fits[d] - right(eta), sum(fits[:d]), 1 - sum(fits)]
    g.lies_at(0, "chance (exact)", *chances)
    g.rate(0, "runs (simulated)", lambda place: chances[round(place)], 80)


def noisy_sums(g, m, eta):
    def even(s):
        return stats.binom.pmf(np.arange(0, s + 1, 2), s, eta).sum()

    x, y = g[0, "½ + ½(1 − 2η)ⁿ (exact)"]
    assert_allclose(np.interp(range(1, 17), x, y), [even(s) for s in range(1, 17)])
    g.rate(0, "share of sums (simulated)", even, m)
    g.says(f"correlation is {float(f'{2 * even(8) - 1:.2g}')} †")


def bkw_growth(g, r, eta):
    def enough(n):  # Hoeffding on one rival's score against the secret's, and a union bound
        return np.ceil(2 * np.log(2**n / 0.01) / (0.5 - eta) ** 2)

    g.curve(1, "enough for brute force (bound)", enough)
    g.curve(1, "brute force (simulated)", enough)
    last, took = g[0, "brute force (timed)"][:, -1]
    g.curve(0, "∝ d·2ᵈ (asymptotic)", lambda n: took * n / last * 2.0 ** (n - last))
    g.marks(1, "BKW (simulated)", *np.transpose(r["blocked"])[:2])


def landscape(picture, d, eta):
    words = " ".join(text.get_text() for text in picture._canvas.figure.axes[0].texts)
    brute = np.ceil(2 * np.log(2**d / 0.01) / (0.5 - eta) ** 2)
    assert f"{d + 7} clean examples" in words and f"Brute force: {brute:,.0f} examples" in words
    for count in (ref.hoeffding_rows(d, 0.1 * (0.5 - eta) / d), np.ceil((2**d - 1) / _cap(0.1, 0))):
        assert (f"{count:,.0f} " if count < 1e6 else f"{count:.1e}"[:3] + " × 10") in words


def real_columns(g, r, d):
    for panel, agree in enumerate(r["agree"].values()):
        n = agree.shape[1]
        x, y = g[panel, "if independent (exact)"]
        chances = np.diff(stats.binom.cdf(x[::2] * n, n, agree.mean()))
        assert_allclose(y[1:-1:2] / y[1:-1:2].sum(), chances / chances.sum(), atol=1e-6)
        places, bars = g[panel, "rows (simulated)"]
        assert abs(np.average(places, weights=bars) - agree.mean()) <= (x[2] - x[0]) / 2
        assert agree.mean(axis=0).min() >= 0.5 + r["m"] ** -0.5 - 1e-9
    g.says(f"average {ref.accuracies(d, r['m'])[0]:.0%}")


def cross_validation(g, r, eta):
    g.lies_at(0, "the best true accuracy, 1 − η (bound)", 1 - eta)
    for name, runs in r["scores"].items():
        assert_allclose(g[0, f"{name} (simulated)"][1], runs.mean(axis=0))
    assert r["scores"]["new rows"].max() <= 1 - eta


def tuning(g, r, m):
    reported, true = np.mean(list(r["runs"].values()), axis=1).T
    g.marks(0, "mean gap (simulated)", range(3), reported - true)
    g.marks(1, "mean accuracy (simulated)", range(3), true)
    g.lies_at(0, "k fixed trees, 95% (bound)", ref.hoeffding(r["k"], m))


def noisy_learners(g, r, m):
    def mean(eta):
        return clean - eta * (2 * clean - 1)

    clean = r["scores"]["nearest neighbour"][0]
    g.curve(0, "nearest neighbour's mean (exact)", mean)
    g.near(0, "nearest neighbour (simulated)", mean, 0.5 / np.sqrt(min(m, 400)))
    for name, scores in r["scores"].items():
        g.marks(0, f"{name} (simulated)", r["etas"], scores)


def two_noise_rates(g, r, m, up):
    def one_rate(down):
        seen, flips = ones * (1 - down) + (1 - ones) * up, ones * down + (1 - ones) * up
        return (seen - flips) / (1 - 2 * flips)

    ones, deviation = r["ones"], 0.5 / np.sqrt(m) / (0.55 - up)
    g.curve(0, "one rate's mean (exact)", one_rate)
    g.curve(0, "the true share (exact)", lambda down: ones)
    g.near(0, "one rate (simulated)", one_rate, deviation)
    g.near(0, "two rates (simulated)", lambda down: ones, deviation)
    for name, scores in r["scores"].items():
        g.marks(1, f"{name} (simulated)", r["downs"], scores)


def transcripts(g, m, step):
    def mean(d):
        right, chances = ref.window(m, 0.5)
        return ref.wins(d, chances @ np.maximum(right, m - right) / m) - 0.5

    def bound(d, count):
        return np.sqrt(math.log(2 * (d + 1) * count * 20) / (2 * m))

    g.curve(0, "one bit's mean (exact)", mean)
    g.near(0, "one bit (simulated)", mean, 0.5 / np.sqrt(m))
    g.curve(0, "one bit, 95% (bound)", lambda d: bound(d, 2**d))
    g.curve(0, "Ladder, 95% (bound)", lambda d: bound(d, (d + 1) ** round(1 / step)))
    for name in ("one bit", "Ladder"):
        g.under(0, f"{name} (simulated)", f"{name}, 95% (bound)")


def guess_and_check(g, r, m, tau, delta):
    def room(n):
        return max(0, tau - np.sqrt(np.log(2 / (delta * 36 / np.pi**4 / n**2)) / (2 * m)))

    g.curve(0, "if no guess fails (exact)", room)
    g.lies_at(1, "±τ (bound)", -tau, tau)
    for name, errors in r["errors"].items():
        g.marks(1, f"{name} (simulated)", np.arange(len(errors)) + 1, errors)
        assert all(left <= room(n) + 1e-12 for n, left in g[0, f"{name} (simulated)"].T)
        assert np.max(np.abs(errors)) <= tau


def one_row(g, r, m, sigma):
    def best(k):
        return stats.norm(0, sigma / np.sqrt(k)).cdf(0.5 / m)

    assert np.diff(r["means"]) == pytest.approx(1 / m)
    for bit, mean in enumerate(r["means"]):
        x, y = g[0, f"row is {bit} (exact)"]
        assert_allclose(y, stats.norm.pdf(x, mean, sigma) / stats.norm.pdf(0, 0, sigma), atol=1e-9)
    g.curve(1, "the best guess (exact)", best)
    g.rate(1, "share of runs (simulated)", best, 200)


def noise_at_work(g, r, tau):
    def gap(k):
        signs = (k - 1) * (r["m"] - 1)
        tie = (signs - (k - 1)) / 2
        return stats.binom.sf(tie, signs, 0.5) + stats.binom.pmf(tie, signs, 0.5) / 2 - 0.5

    g.curve(0, "the vote's mean gap on plain means (exact)", gap)
    g.near(0, "plain (simulated)", gap, 0.5 / np.sqrt(r["m"]))
    g.lies_at(0, "τ, with noise (bound)", tau)
    g.under(0, "noise (simulated)", "τ, with noise (bound)")


def how_many_rows(g, tau, delta):
    def fixed(k):
        return np.ceil(np.log(2 * k / delta) / (2 * tau**2))

    g.curve(0, "fixed (bound)", fixed)
    g.curve(0, "fresh rows (bound)", lambda k: k * fixed(k))
    g.curve(0, "rounding (bound)", lambda k: (k / (2 * 2 * tau * delta)) ** 2)
    ks, forced = g[0, "plain means need at least (asymptotic)"]
    assert_allclose(stats.norm.cdf(np.sqrt(ks / forced)), 0.5 + tau)
    for k, m in g[0, "noise (bound)"].T[::6]:
        assert ref.noise_tolerance(k, m, delta) == pytest.approx(tau, rel=0.002)
    first = next(k for k in range(1, 10**4) if gaussian_recipe(k, tau, delta).m < k * fixed(k))
    said = re.search(r"fresh rows from about k = ([\d,]*\d)", g.headline)[1]
    assert int(said.replace(",", "")) == pytest.approx(first, rel=0.06)


def attacks_and_defences(g, r, d, m, eta):
    g.lies_at(0, "mean (exact)", ref.gap(d, m, eta))
    means = pd.DataFrame(r["bouts"]).groupby(["attack", "defence"], sort=False).mean()
    for name, gaps in means.gap.groupby("attack"):
        assert_allclose(g[0, f"{name} (simulated)"][1], gaps.dropna())
    assert_allclose(g[1, "mean loss (simulated)"][1], means.loss["weighted"], atol=1e-12)
    assert len(g[0, "exhausted"][0]) == (means.exhausted > 0).sum()
    assert abs(means.gap["Algorithm 1", "plain"] - ref.gap(d, m, eta)) < 0.05
    best = means.gap.groupby("defence").max().dropna()
    said = dict(re.findall(r"(\w+) ([+-]\d\.\d\d)", g.headline))
    assert {name: float(gap) for name, gap in said.items()} == pytest.approx(dict(best), abs=0.0051)


def test_the_arena_names_the_best_attack_and_tells_failed_from_exhausted():
    gaps = {
        "open": [0.1, 0.4, 0.2],
        "brittle": ["failed", 0.3, "failed"],
        "broken": ["failed"] * 3,
        "spent": ["exhausted"] * 3,
        "both": ["exhausted", "failed", "exhausted"],
    }
    bouts = [
        Bout(attack, defence, gap, 1, 1, False, 0.5, 0.0)
        if isinstance(gap, float)
        else Bout(attack, defence, np.nan, 1, 1, gap == "exhausted", np.nan, np.nan)
        for defence, row in gaps.items()
        for attack, gap in zip("abc", row, strict=True)
    ]
    with screen():
        picture = live(figures.attacks_and_defences)(lambda: dict(bouts=bouts))
    g = Drawn(picture)
    g.says("open +0.40, brittle +0.30, broken failed, spent exhausted, both exhausted or failed")
    g.says("6 of 15 bouts failed")
    assert sorted(g[0, "failed"][0].round()) == [1, 1, 2, 2, 2, 4]
    assert sorted(g[0, "exhausted"][0].round()) == [3, 3, 3, 4, 4]
    check_layout(picture)


def test_every_demonstration_has_a_check():
    assert all(inspect.isfunction(globals().get(name)) for name in figures.__all__)


@pytest.mark.sweep
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_what_is_drawn_is_right(path):
    for picture in course_pictures(path).values():
        if shown := picture._demonstration:
            check = globals().get(shown.draw.__name__, lambda: None)
            start = picture.settings
            for preset in ({}, *picture._presets.values(), *ALSO.get(shown.draw.__name__, [])):
                with screen():
                    picture.move(**{**start, **preset})
                settings, g = picture.settings, Drawn(picture)
                wanted = inspect.signature(check).parameters
                r = results_of(picture, settings, picture._seed) if "r" in wanted else None
                offered = {**settings, "g": g, "r": r, "picture": picture}
                print(picture)  # pytest shows this if the check fails
                check(**{name: offered[name] for name in wanted})
                assert not g.unread_claims()
