"""Oracles that answer with a plain mean. They differ only in which rows they average."""

from lecture_support import distributions
from lecture_support import sample as samples
from lecture_support._internal import checks
from lecture_support._internal.blocks import total
from lecture_support._internal.boundary import checks as checking
from lecture_support._internal.types import Array, Query, Seed
from lecture_support.distributions import Source
from lecture_support.oracles.base import Exhausted, Oracle
from lecture_support.sample import Sample


def mean(query: Query, sample: Sample) -> Array:
    """For an oracle with several samples, to which no vector stored in the query can belong."""
    return total(query, sample.x, sample.y, stored=False) / sample.m


class Empirical(Oracle):
    """Answers every query with its mean on one sample, reused each time."""

    @checking(sample=samples.checked)
    def __init__(self, sample: Sample) -> None:
        self._sample = sample

    def answer(self, query: Query) -> Array:
        S = self._sample
        return total(query, S.x, S.y) / S.m  # the sum of query(x, y) over the rows, divided by m


class Fresh(Oracle):
    """Draws m new examples for each `ask`, and answers with the mean on those."""

    def __init__(self, distribution: Source, m: int, rng: Seed = None) -> None:
        self._distribution = distributions.checked(distribution)
        self._m = checks.sample_size(m, distribution.d)
        self._rng = checks.generator("rng", rng)

    def answer(self, query: Query) -> Array:
        return mean(query, self._distribution.sample(self._m, self._rng))


class Split(Oracle):
    """Cuts one sample into parts, and spends one part on each `ask`."""

    def __init__(self, sample: Sample, parts: int) -> None:
        self._parts = samples.checked(sample).split(parts)
        self._used = 0

    def answer(self, query: Query) -> Array:
        if self._used == len(self._parts):
            raise Exhausted(
                f"All {self._used} parts of the sample are used, and each round needs its own. "
                "Split into more parts, or ask several queries as one batch."
            )
        part = self._parts[self._used]
        answer = total(query, part.x, part.y, stored=len(self._parts) == 1) / part.m
        self._used += 1
        return answer


class Exact(Oracle):
    """Answers with the true mean, by listing every x with both labels. For small d, or a table."""

    def __init__(self, distribution: Source) -> None:
        D = distributions.checked(distribution)
        self._x, labels, weights = D._listed()
        self._cases = [(checks.frozen(labels), (1 - D.eta) * weights)]
        if D.eta > 0:
            self._cases.append((checks.frozen(1 - labels), D.eta * weights))

    def answer(self, query: Query) -> Array | float:
        return sum(total(query, self._x, y, chances, stored=False) for y, chances in self._cases)
