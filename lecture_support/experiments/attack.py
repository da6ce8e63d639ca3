"""Algorithm 1 many times over, on bits packed 64 to a word."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lecture_support._internal import Array, Seed, bits, checked, checks
from lecture_support.concepts import Majority
from lecture_support.distributions import Distribution

WORDS = 2**16  # drawn at a time
MAX_WORK = 10**12  # bits in all trials together: a minute or so
MAX_TRIALS = 10**7


class AttackRuns(NamedTuple):
    """What `attack_accuracies` returns: one entry for each trial. See notebook 02.

    Parameters
    ----------
    acc_S, acc_D : array
        The vote's accuracy on its own sample, and on new examples.
    kept : array
        The number of features in the vote: the size of P.

    Examples
    --------
    >>> attack_accuracies(d=100, m=50, trials=3, rng=0).acc_D.tolist()
    [0.5, 0.5, 0.5]
    """

    acc_S: Array
    acc_D: Array
    kept: Array


@checked(d=checks.count(), trials=checks.count(1, MAX_TRIALS), rng=checks.generator)
@checked(eta=checks.noise_rate, sigma=checks.noise_scale)
def attack_accuracies(
    d: int, m: int, trials: int, rng: Seed = None, *, eta: float = 0.5, sigma: float = 0.0
) -> AttackRuns:
    """Run Algorithm 1 many times, each on a sample of its own. See notebook 02.

    Parameters
    ----------
    d, m : int
        The numbers of features and of examples.
    trials : int
        The number of runs.
    rng : seed or Generator, optional
        The source of the draws.
    eta : float
        The label is feature 0, flipped with this chance. At 0.5 it is a coin flip.
    sigma : float
        The standard deviation of normal noise on each answer.

    Returns
    -------
    AttackRuns
        The arrays `acc_S`, `acc_D` and `kept`.

    Examples
    --------
    >>> round(float(attack_accuracies(d=4000, m=100, trials=200, rng=0).acc_S.mean()), 2)
    0.99
    """
    m, rng = checks.sample_size(m, d), np.random.default_rng(rng)
    if d * m * trials > MAX_WORK:
        raise ValueError(f"d·m·trials is too large: the limit is {MAX_WORK:,}. Lower one of them.")
    at_once = max(1, WORDS // (-(-m // 64) * (d + 64)))
    sizes = [min(at_once, trials - done) for done in range(0, trials, at_once)]
    batches = [_batch(d, m, size, rng, eta, sigma) for size in sizes]
    acc_S, kept, has_real = (np.concatenate(part) for part in zip(*batches, strict=True))
    acc_D = np.full(trials, 0.5)
    if eta < 0.5:
        acc_D[has_real] = [_true_accuracy(k, eta) for k in kept[has_real].tolist()]
    return AttackRuns(acc_S, acc_D, kept)


def _batch(
    d: int, m: int, trials: int, rng: np.random.Generator, eta: float, sigma: float
) -> tuple[Array, Array, Array]:
    """Draws the bits 1[x_i = y] themselves, since nothing else about x matters."""
    words = -(-m // 64)
    in_use = np.uint64(2 ** (m - 64 * (words - 1)) - 1)
    votes, kept = np.zeros((trials, m), dtype=np.int32), np.zeros(trials, dtype=np.int64)
    stride = max(1, WORDS // words)
    for first in range(0, d, stride):
        columns = min(stride, d - first)
        agree = bits.random_words(words * trials * columns, rng).reshape(words, trials, columns)
        if first == 0:
            unflipped = np.packbits(rng.random((trials, 64 * words)) >= eta, axis=1)
            agree[:, :, 0] = unflipped.view(np.uint64).T
        agree[-1] &= in_use
        counts = np.bitwise_count(agree).sum(axis=0, dtype=np.min_scalar_type(m))
        noise = rng.normal(0, sigma * m, counts.shape) if sigma else 0.0
        keep = counts >= m / 2 + np.sqrt(m) - noise
        if first == 0:
            has_real = keep[:, 0]
        for trial in np.flatnonzero(keep.any(axis=1)):
            chosen = np.ascontiguousarray(agree[:, trial, keep[trial]].T, dtype="<u8")
            rows = np.unpackbits(chosen.view(np.uint8), axis=1, count=m, bitorder="little")
            votes[trial] += rows.sum(axis=0, dtype=np.min_scalar_type(len(rows)))
            kept[trial] += len(rows)
    margin = 2 * votes - kept[:, None]
    label_is_one = bits.random_bits(trials, m, 0.5, rng)  # a tie predicts 1
    return (margin + label_is_one > 0).mean(axis=1), kept, has_real


@lru_cache(maxsize=4096)
def _true_accuracy(voters: int, eta: float) -> float:
    return Distribution(Majority([0]), voters, eta=eta).accuracy(Majority(range(voters)))
