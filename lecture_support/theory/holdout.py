"""Reusing a holdout whose labels are coin flips."""

from scipy.special import ndtr

from lecture_support.theory import attack, binomial


def boosting_loss(k: int, m: int) -> float:
    """The mean loss of the vote of those among k random submissions that scored ½ or more."""
    counts, chances = binomial.distribution(m, 0.5)
    joint = chances * (2 * counts >= m)
    voters, weights = binomial.distribution(k, joint.sum())
    return 1 - float(weights @ attack.vote_wins(voters, joint @ counts / (m * joint.sum())))


def holdout_use(m: int, threshold: float, sigma: float) -> float:
    """The chance that Gaussian Thresholdout spends budget on one fixed query with mean ½."""
    counts, chances = binomial.distribution(2 * m, 0.5)
    return float(chances @ ndtr((abs(counts - m) / m - threshold) / sigma))
