"""What the package needs and a student does not: checks of input, bits, blocks and names."""

from lecture_support._internal.checks import checked
from lecture_support._internal.types import Array, Query, Rule, Seed

__all__ = ["Array", "Query", "Rule", "Seed", "checked"]
