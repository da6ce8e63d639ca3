"""Tables of bits: drawing them, listing them all, and packing rows into integers."""

from functools import lru_cache

import numpy as np

from lecture_support._internal import Array, checks

BLOCK = 2**19  # cells handled at a time: few enough to stay in the processor's cache


def random_words(count: int, rng: np.random.Generator) -> Array:
    """That many words of 64 fair bits."""
    return rng.integers(0, 2**64, count, dtype=np.uint64)


def random_bits(m: int, d: int, p: float, rng: np.random.Generator) -> Array:
    """An m × d table of independent bits, each 1 with probability p."""
    size = m * d
    if p == 0.5:
        bits = np.unpackbits(random_words(-(-size // 64), rng).view(np.uint8), count=size)
    else:
        bits = np.empty(size, dtype=np.uint8)
        for start in range(0, size, BLOCK):
            bits[start : start + BLOCK] = rng.random(min(BLOCK, size - start)) < p
    return checks.frozen(bits).view(np.int8).reshape(m, d)


@lru_cache(maxsize=4)
def cube(d: int) -> Array:
    """All 2^d rows of d bits. Feature i of row n is bit i of the number n."""
    numbers = np.arange(2 ** checks.enumerable(d), dtype="<u4").view(np.uint8).reshape(-1, 4)
    return checks.frozen(np.unpackbits(numbers, axis=1, count=d, bitorder="little")).view(np.int8)


def cube_weights(d: int, p: float) -> Array:
    """The probability of each row of the cube."""
    ones = np.arange(d + 1)
    return (p**ones * (1 - p) ** (d - ones))[np.bitwise_count(np.arange(2**d))]


def packed(x: Array) -> list[int]:
    """Each row as one integer, feature i being bit i."""
    return [int.from_bytes(row, "little") for row in np.packbits(x, axis=1, bitorder="little")]


def ones_of(number: int) -> tuple[int, ...]:
    """The places of the bits that are 1."""
    return tuple([i for i in range(number.bit_length()) if number >> i & 1])
