"""Whether something plainly holds rows of a sample. What a function has captured is not seen."""

from typing import Any

import numpy as np

from lecture_support.population import Population
from lecture_support.sample import Sample


def holds_rows_of(thing: Any, sample: Sample, holder: type) -> bool:
    """Look through lists, dicts, populations and objects of the type `holder`."""
    waiting, seen = [thing], {id(thing)}
    while waiting:
        one = waiting.pop()
        if isinstance(one, Sample) and _overlap(one, sample):
            return True
        if isinstance(one, np.ndarray) and np.shares_memory(one, sample.x):
            return True
        inside = vars(one) if one is thing or isinstance(one, holder | Population) else one
        if isinstance(inside, dict | list | tuple):
            parts = inside.values() if isinstance(inside, dict) else inside
            waiting += [part for part in parts if id(part) not in seen]
            seen |= set(map(id, parts))
    return False


def _overlap(one: Sample, other: Sample) -> bool:
    (table, rows), (other_table, other_rows) = one._origin, other._origin
    if table is other_table:
        return bool(np.isin(rows, other_rows).any())
    return np.array_equal(one.x, other.x) and np.array_equal(one.y, other.y)
