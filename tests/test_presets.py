"""A preset shows what its name says, and by its settings, not by a lucky seed."""

from functools import cache

import numpy as np
import pytest

from lecture_support.concepts import Or
from tests.driver import course_pictures, results_of
from tests.helpers import NOTEBOOKS

TARGET = Or([0, 1, 2])


def slope(r):
    return np.polyfit(np.log(r["ks"]), np.log(np.maximum(1e-4, np.mean(r["gaps"], axis=1))), 1)[0]


def share(r, outcome):
    return np.mean(np.array(r["outcomes"]) == outcome)


# Every preset whose name, or the sentence that calls for it, promises an outcome of chance.
PROMISES = {
    (2, "small_table", "sixteen rows"): lambda r: r["S"].accuracy(r["f"]) > 0.7,
    (2, "overfitting", "the lecture's case"): lambda r: r["acc_S"] >= 0.97,
    (2, "overfitting", "too few features"): lambda r: r["acc_S"] < 0.7,
    (2, "overfitting", "one real feature"): lambda r: 0 in r["f"].features and r["acc_D"] > 0.65,
    (2, "overfitting", "drowned in junk"): lambda r: r["acc_D"] < 0.55 < 0.99 < r["acc_S"],
    (3, "kept_features", "too few features"): lambda r: np.mean(r["kept"] <= 1) > 0.1,
    (3, "kept_features", "concentrated"): lambda r: np.std(r["kept"]) < np.mean(r["kept"]) / 10,
    (3, "hoeffding_step", "copies of one column"): lambda r: r["errors"][-1] > 0.3,
    (4, "noisy_answers", "large noise"): lambda r: r["acc_S"] < 0.85,
    (4, "noisy_answers", "more features win"): lambda r: r["acc_S"] > 0.95,
    (4, "gap_against_k", "the square-root range"): lambda r: 0.35 < slope(r) < 0.75,
    (4, "gap_against_k", "saturation"): lambda r: np.mean(r["gaps"][-1]) > 0.499,
    (4, "reuse_or_fresh", "too little data"): lambda r: np.mean(r["gaps"]["reused"]) > 0.3,
    (4, "reuse_or_fresh", "enough to resist"): lambda r: np.mean(r["gaps"]["reused"]) < 0.052,
    (5, "two_samples", "too little data"): lambda r: np.sum(np.not_equal(*r["shifted"])) > 2,
    (5, "two_samples", "plenty of data"): lambda r: np.sum(np.not_equal(*r["shifted"])) < 2,
    (5, "replicable_learner", "it overfits"): lambda r: r["acc_S"] >= 0.97,
    (5, "replicable_learner", "they often agree"): lambda r: r["f"] == r["g"],
    (6, "bridge", "the promise breaks"): lambda r: r["adaptive"] > 0.2,
    (6, "bridge", "few features"): lambda r: abs(r["adaptive"]) < 0.13,
    (6, "two_noises", "heavy noise"): lambda r: (
        r["clean"][np.argmin(r["seen"]["chosen flips"])] > 0
    ),
    (6, "two_noises", "the opening's 1%"): lambda r: (
        r["clean"][np.argmin(r["seen"]["chosen flips"])] == 0
    ),
    (6, "one_flip", "three flips"): lambda r: len({0, 1, 2} & {*r["after"].features}) < 2,
    (6, "elimination", "1% noise, much data"): lambda r: TARGET not in r["found"],
    (6, "correction", "too little data"): lambda r: np.abs(r["corrected"][:3]).max() > 0.03,
    (6, "or_recovery", "light noise"): lambda r: r["f"] == TARGET,
    (6, "or_recovery", "heavy noise"): lambda r: r["f"] != TARGET,
    (7, "stat_oracle", "too few examples"): lambda r: np.abs(r["errors"]["sample"]).max() > 0.06,
    (8, "assumed_noise", "too much"): lambda r: np.mean(r["answers"]) > 0.8,
    (8, "assumed_noise", "the right rate"): lambda r: abs(np.mean(r["answers"]) - 0.75) < 0.01,
    (8, "same_learners", "moderate noise"): lambda r: r["errors"]["denoised"] < 1e-9,
    (8, "same_learners", "too few examples"): lambda r: r["errors"]["denoised"] > 0.01,
    (11, "thresholdout", "a low threshold"): lambda r: np.mean(r["moved"] != 0) > 0.5,
    (11, "thresholdout", "plenty of data"): lambda r: np.mean(r["moved"] != 0) < 0.02,
    (12, "noisy_elimination", "wrong, unawares"): lambda r: share(r, "wrong") > 0.15,
    (12, "noisy_elimination", "more data"): lambda r: share(r, "inconsistent") > 0.85,
    (12, "bkw_growth", "32 features"): lambda r: r["blocked"][-1][3],
    (14, "guess_and_check", "a looser promise"): lambda r: len(r["errors"]["good guesser"]) == 2000,
    (14, "noise_at_work", "few queries"): lambda r: max(r["errors"]["plain"]) < 0.3,
}
TRIALS, ENOUGH = 20, 12  # a chance of 0.85 fails this once in 750, and one of 0.5 three times in 4


@cache
def pictures(number):
    return course_pictures(NOTEBOOKS[number])


def marked(place):
    """Twenty runs of guess and check take minutes."""
    return pytest.param(place, marks=[pytest.mark.slow] if "guess_and_check" in place else [])


@pytest.mark.sweep
@pytest.mark.parametrize(
    "place", [*map(marked, PROMISES)], ids=lambda place: "-".join(map(str, place))
)
def test_a_preset_is_likely_to_show_what_it_says(place):
    number, name, preset = place
    picture = pictures(number)[name]
    settings = {**picture.settings, **picture._demonstration.presets[preset]}
    shown = [PROMISES[place](results_of(picture, settings, seed)) for seed in range(TRIALS)]
    assert sum(shown) >= ENOUGH


def test_too_many_blocks_cost_more_than_fewer_at_the_same_noise():
    picture = pictures(12)["bkw_growth"]
    presets = picture._demonstration.presets
    assert presets["too many blocks"] == {**presets["more noise"], "blocks": 4}
    fewer, more = (
        results_of(picture, {**picture.settings, **presets[name]}, 0)["blocked"][-1][1]
        for name in ("more noise", "too many blocks")
    )
    assert more > 10 * fewer
