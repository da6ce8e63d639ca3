"""Beyond the lectures: a few clean examples reveal a parity, though queries do not."""

from __future__ import annotations

from lecture_support._internal.bits import ones_of, packed
from lecture_support._internal.checks import checked
from lecture_support.concepts import Parity
from lecture_support.sample import Sample, a_sample_of_bits


@checked(sample=a_sample_of_bits)
def solve_parity(sample: Sample) -> Parity:
    """Gaussian elimination modulo 2. An equation is one integer, and ^ adds two of them.

    See notebook 12.

    Parameters
    ----------
    sample : Sample
        Of bits, with no label noise.

    Returns
    -------
    Parity
        The one that fits every example. If none does, `InconsistentExamples` is raised, and if
        several do, `TooFewExamples`.

    Examples
    --------
    >>> solve_parity(Sample([[1, 1, 0], [0, 1, 1], [0, 0, 1]], [1, 1, 1]))
    Parity([0, 2])
    """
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
        known = equation & (secret << 1 | 1)  # its label, and its features that are in the secret
        secret |= (known.bit_count() % 2) << (place - 2)  # place 2 is feature 0
    return Parity(ones_of(secret))


def equations(sample: Sample) -> list[int]:
    """Each example as one integer: its label is bit 0, and feature i is bit i + 1."""
    return [row << 1 | y for row, y in zip(packed(sample.x), sample.y.tolist(), strict=True)]


class TooFewExamples(ValueError):
    """The examples leave more than one answer open. See notebook 12.

    Examples
    --------
    >>> try:
    ...     solve_parity(Sample([[1, 1]], [0]))
    ... except TooFewExamples as error:
    ...     print(error)
    Too few examples: rank 1 of the 2 needed.
    """


class InconsistentExamples(ValueError):
    """No concept of the class fits every example. See notebook 12.

    Examples
    --------
    >>> try:
    ...     solve_parity(Sample([[1], [1]], [0, 1]))
    ... except InconsistentExamples as error:
    ...     print(error)
    The examples are inconsistent: they add up to 0 = 1.
    """
