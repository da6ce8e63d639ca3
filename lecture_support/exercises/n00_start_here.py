"""The exercises of notebook 00, with their solutions."""

import numpy as np

from lecture_support._internal import Array
from lecture_support.exercises.builders import code, number


def _share_of_heads(flips: Array) -> float:
    return flips.mean()


share_of_heads = code(
    _share_of_heads,
    lambda rng: {"flips": rng.integers(0, 2, rng.integers(4, 12))},
    hint="The mean of 0s and 1s is the share of 1s.",
    why="Every answer in this course is a mean of this kind.",
    mistakes={np.sum: "That is the number of heads. Divide it by the number of flips."},
)


halve_the_spread = number(
    400,
    hint="Compare the bounds at m = 10 and m = 1,000. What power of m do they follow?",
    why="The error of a mean goes as 1/√m, so half the error costs four times the data.",
    mistakes={200: "Twice the flips shrink the error only by √2."},
)
