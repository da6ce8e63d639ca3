"""Two published experiments on reusing a holdout, run on our own oracles."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np

from lecture_support._internal import Array, Seed, bits, checks
from lecture_support._internal.checks import checked, count
from lecture_support.concepts import Majority
from lecture_support.distributions import Distribution
from lecture_support.oracles import Empirical, Ladder, Oracle, Thresholdout
from lecture_support.sample import Sample

SIGNAL_FEATURES = 20

# Blum and Hardt's mean loss over 5 runs on 4,000 rows, by number of submissions. From
# csvs/kaggleboosting-4000-400-5-highacc.csv in github.com/mrtzh/Ladder.jl.
PUBLISHED_BOOSTING = {
    "plain": {100: 0.46695, 200: 0.45225, 300: 0.44080, 400: 0.42745},
    "Ladder": {100: 0.49035, 200: 0.48640, 300: 0.48965, 400: 0.48425},
}


def _matches(x: Array, y: Array) -> Array:
    return x == y[:, None]


def _sizes(name: str, ks: Iterable[int]) -> list[int]:
    if not (sizes := [checks.whole("k", k) for k in ks]):
        raise ValueError("ks is empty. Give some sizes, such as [10, 100].")
    return sizes


def _yes_or_no(name: str, value: object) -> bool:
    if value not in (False, True):
        raise ValueError(f"{name} must be True or False, got {value!r}.")
    return bool(value)


@checked(ks=_sizes)
def boosting_losses(
    ks: Iterable[int], m: int, rng: Seed = None, *, step: float | None = None
) -> dict[str, Array]:
    """Run Blum and Hardt's attack: vote the random submissions that looked good. See notebook 11.

    Parameters
    ----------
    ks : list of int
        The numbers of submissions after which to score the vote.
    m : int
        The size of the leaderboard's sample.
    rng : seed or Generator, optional
        The source of the draws.
    step : float, optional
        The Ladder's step. Without it, the Ladder is the parameter-free one.

    Returns
    -------
    dict of arrays
        The vote's loss on the sample for each k, under "plain" and under "Ladder".

    Examples
    --------
    >>> losses = boosting_losses([1000], m=1000, rng=0)
    >>> bool(losses["plain"][0] < 0.4 < losses["Ladder"][0])
    True
    """
    sizes = list(ks)
    S = Distribution.uniform(max(sizes)).sample(m, rng)  # each column is one submission
    plain, ladder = Empirical(S).ask(_matches), Ladder(S, step=step).ask(_matches)
    looked_good = {"plain": plain >= 0.5, "Ladder": np.diff(ladder, prepend=0.5) > 0}
    return {
        board: np.array([1 - S.accuracy(Majority(np.flatnonzero(good[:k]))) for k in sizes])
        for board, good in looked_good.items()
    }


@checked(ks=_sizes, d=count(SIGNAL_FEATURES), m=count(36), rng=checks.generator, signal=_yes_or_no)
def holdout_experiment(
    ks: Iterable[int], d: int, m: int, rng: Seed = None, *, signal: bool = False
) -> dict[str, Array]:
    """Run Dwork et al.'s experiment on reusing a holdout, with bits for features. See notebook 11.

    Every scale is the paper's at m = 10,000, and goes as 1/√m.

    Parameters
    ----------
    ks : list of int
        The numbers of features that vote.
    d, m : int
        The number of features, and the size of each of the three samples.
    rng : seed or Generator, optional
        The source of the draws.
    signal : bool
        Whether the first 20 features are correlated with the label.

    Returns
    -------
    dict of arrays
        Under "plain" and under "Thresholdout", three rows with an entry for each k: the accuracy
        on the training set, as the holdout reports it, and on fresh data.

    Examples
    --------
    >>> holdout_experiment([10, 50], d=500, m=500, rng=0)["plain"].shape
    (3, 2)
    """
    sizes, rng, unit = list(ks), np.random.default_rng(rng), 1 / np.sqrt(m)
    train, holdout, fresh = (_draw(d, m, 6 * unit * signal, rng) for _ in range(3))

    def guarded(scale: float) -> Oracle:
        return Thresholdout(train, holdout, 4 * scale, scale, noise="gaussian", rng=rng)

    trained = 2 * Empirical(train).ask(_matches) - 1
    # A correlation is twice an agreement less 1, so its scales are halved as an agreement.
    holdouts = {
        "plain": (Empirical(holdout), Empirical(holdout)),
        "Thresholdout": (guarded(unit / 2), guarded(unit)),
    }
    results = {}
    for name, (for_features, for_scores) in holdouts.items():
        confirmed = (2 * for_features.ask(_matches) - 1) * np.sign(trained)
        good = np.flatnonzero((abs(trained) > unit) & (confirmed > unit))
        ranked = good[np.argsort(-abs(trained[good]), kind="stable")]
        right = _signed_votes(ranked[: max(sizes)], trained < 0, sizes)
        oracles = (Empirical(train), for_scores, Empirical(fresh))
        results[name] = np.array([oracle.ask(right) for oracle in oracles])
    return results


def _signed_votes(ranked: Array, flip: Array, sizes: list[int]) -> Callable[[Array, Array], Array]:
    """The query: for each k, is the vote of the first k ranked features right?"""
    voters = np.minimum(sizes, len(ranked))
    votes_in = (np.arange(len(ranked))[:, None] < voters).astype(float)
    return lambda x, y: (2 * ((x[:, ranked] ^ flip[ranked]) @ votes_in) >= voters) == y[:, None]


def _draw(d: int, m: int, correlation: float, rng: np.random.Generator) -> Sample:
    """Coin-flip labels. The first features have that correlation with them; the rest none."""
    S = Distribution.uniform(d).sample(m, rng)
    if not correlation:
        return S
    x = S.x.copy()
    wrong = bits.random_bits(m, SIGNAL_FEATURES, (1 - correlation) / 2, rng)
    x[:, :SIGNAL_FEATURES] = S.y[:, None] ^ wrong
    return Sample._trusted(x, S.y)
