"""Learners that look at single examples, as no SQ learner can."""

import math
from typing import Any

import numpy as np

from lecture_support._internal import checks
from lecture_support._internal.bits import ones_of, packed
from lecture_support._internal.boundary import checks as checking
from lecture_support._internal.types import Array
from lecture_support.concepts import Or, Parity
from lecture_support.fourier import walsh_hadamard
from lecture_support.sample import Sample, checked

MAX_VOTE_BITS = 24
MAX_BKW_BITS = 62  # a row must fit in one signed machine word


class TooFewExamples(ValueError):
    """The examples leave more than one answer open."""


class InconsistentExamples(ValueError):
    """No concept of the class fits every example."""


def _of_bits(sample: Sample) -> Sample:
    checks.bits("This learner", checked(sample).x)
    return sample


def _blocks_fit(arguments: dict[str, Any]) -> None:
    d = checks.whole("d", arguments["sample"].d, 1, MAX_BKW_BITS)
    arguments["blocks"] = checks.whole("blocks", arguments["blocks"], 1, d)
    if (width := math.ceil(d / arguments["blocks"])) > MAX_VOTE_BITS:
        raise ValueError(
            f"Scoring 2^{width} parities is too large a job: the limit is {MAX_VOTE_BITS} bits "
            "at a time. Use bkw with more blocks."
        )


@checking(sample=_of_bits)
def eliminate_or(sample: Sample) -> Or:
    """Start with every feature, and drop each that is ever 1 on an example labelled 0."""
    negatives = sample.x[sample.y == 0]
    return Or(np.flatnonzero(~negatives.any(axis=0)))


@checking(sample=_of_bits)
def solve_parity(sample: Sample) -> Parity:
    """Gaussian elimination modulo 2. An equation is one integer, and ^ adds two of them."""
    pivots: dict[int, int] = {}  # an equation's highest place -> the equation
    for equation in equations(sample):  # the label is the lowest bit, and the features follow
        while equation.bit_length() in pivots:
            equation ^= pivots[equation.bit_length()]  # cancel its highest unknown
        if equation == 1:
            raise InconsistentExamples("The examples are inconsistent: they add up to 0 = 1.")
        if equation:
            pivots[equation.bit_length()] = equation
    if len(pivots) < sample.d:
        raise TooFewExamples(f"Too few examples: rank {len(pivots)} of the {sample.d} needed.")
    secret = 0
    for place, equation in sorted(pivots.items()):  # each equation has one unknown left
        secret |= ((equation & (secret << 1 | 1)).bit_count() % 2) << (place - 2)
    return Parity(ones_of(secret))


def equations(sample: Sample) -> list[int]:
    return [row << 1 | y for row, y in zip(packed(sample.x), sample.y.tolist(), strict=True)]


def brute_force_parity(sample: Sample) -> Parity:
    """Score all 2^d parities, and return the one that fits the most examples."""
    return bkw(sample, 1)


@checking(_blocks_fit, sample=_of_bits)
def bkw(sample: Sample, blocks: int) -> Parity:
    """Blum, Kalai and Wasserman's learner for noisy parity, with the features cut into blocks."""
    width = math.ceil(sample.d / blocks)

    def solve(x: Array, y: Array, d: int) -> int:  # a row is one integer, and ^ adds modulo 2
        if d <= width:
            return best_fit(x, y, d)
        block, rest = x % 2**width, x >> width
        _, firsts, bucket = np.unique(block, return_index=True, return_inverse=True)
        partner = firsts[bucket]  # the first row with the same block: adding it cancels the block
        others = partner != np.arange(len(x))
        high = solve((rest ^ rest[partner])[others], (y ^ y[partner])[others], d - width)
        known = np.bitwise_count(rest & high) % 2  # the part of each label that is now explained
        return high << width | best_fit(block, y ^ known, width)

    return Parity(ones_of(solve(as_numbers(sample.x), sample.y, sample.d)))


def as_numbers(x: Array) -> Array:
    return np.einsum("ij,j->i", x, 1 << np.arange(x.shape[1]))


def best_fit(x: Array, y: Array, d: int) -> int:
    """The parity of d bits that fits the most examples. One transform scores them all."""
    if len(x) < d:
        raise TooFewExamples(f"Too few examples: {len(x)} are left to vote on {d} bits.")
    return int(np.argmax(walsh_hadamard(np.bincount(x, 1 - 2 * y, minlength=2**d))))
