"""A table of your own, as a Sample."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lecture_support._internal import Array
from lecture_support._internal.refusals import brief_refusals
from lecture_support.sample import Sample
from lecture_support.tables import _columns
from lecture_support.tables._columns import Column
from lecture_support.tables._file import UNNAMED, frame_from, key

__all__ = ["read_table"]

MAX_CELLS = 10**8  # of the sample, after words have become bits
MEANS_YES = ["1", "true", "yes", "y", "t"]
MOST_LISTED = 12
KEEP_CURE = "Name a column in keep=[...] to keep it."


@dataclass(frozen=True, repr=False)
class Table:
    """A `sample`, which prints an account of how it was made."""

    sample: Sample
    _account: str

    def __repr__(self) -> str:
        return self._account


@brief_refusals()
def read_table(
    source: Any, label: Any, *, positive: Any = None, drop: Any = (), keep: Any = (), **options: Any
) -> Table:
    """Turn a file or a data frame into a Sample, without columns that leak. See notebook 13.

    A saved index, a running number, an id and free text are left out. Blanks are filled, numbers
    become ranks between 0 and 1, and words become bits. None of that reads the labels.

    Parameters
    ----------
    source : path, open file or data frame
        A file is text of up to 200 MB, such as CSV, with a header.
    label : str
        The name of the label's column. Case and stray spaces never matter.
    positive : a label or a list of labels, optional
        Those that count as 1. By default that is 1, true or yes if there are two labels, and
        otherwise the commonest.
    drop, keep : a name or a list of names
        Columns to leave out, and columns to keep although they look like a leak.
    **options
        For `pandas.read_csv`, such as `decimal=","` or `names=[...]`.

    Returns
    -------
    Table
        Its `sample` is the Sample. Print it for an account of what was read and done.

    Examples
    --------
    >>> from io import StringIO
    >>> from lecture_support.tables import read_table
    >>> file = StringIO("age;smokes;ill\\n31;no;No\\n?;yes;no\\n58;no;YES\\n40;no;no\\n65;no;no")
    >>> print(table := read_table(file, "ill"))
    Read 5 rows and 3 columns.
    Blanks filled with the median: age (1).
    Words turned into bits: smokes (2 values).
    The label is ill. 1 means 'yes'. Rows with 1: 1. Rows with 0: 4.
    The sample has 5 rows and 2 features.
    >>> table.sample.y.tolist()
    [0, 0, 1, 0, 0]
    """
    frame = _filled_part(frame_from(source, label, options))
    (label,), drop, keep = (_columns_named(frame, names) for names in ([label], drop, keep))
    account = [f"Read {len(frame):,} rows and {frame.shape[1]:,} columns."]
    labels = _labels(frame, label)
    labelled, said = labels.codes >= 0, defaultdict[str, list[str]](list)
    y, ones = _ones(labels, positive)
    if not labelled.all():
        account.append(f"Rows left out, for they have no label: {np.sum(~labelled):,}.")
        frame = frame[labelled]
    x: dict[str, Array] = {}
    for name in frame.columns.drop(label):
        if name in drop:
            said["Left out, as you asked"].append(name)
            continue
        column = _columns.read(name, frame[name], strict=name not in keep)
        leak = "" if name in keep else _columns.why_it_could_leak(column)
        if reason := leak if len(column.values) else "empty":
            said[f"Left out as {reason}"].append(name)
            continue
        x |= _columns.features(column)
        if len(x) * len(y) > MAX_CELLS:
            raise ValueError(f"The sample would have over {MAX_CELLS:,} cells. Keep fewer rows.")
        for what, words in _what_was_done(column, y):
            said[what].append(words)
    account += [f"{what}: {_listed(said[what])}." for what in sorted(said, key=_order)]
    if not x:
        raise ValueError(" ".join(["No column is left for features.", *account[1:], KEEP_CURE]))
    features = pd.DataFrame(np.array([*x.values()], dtype=float).T, columns=[*x], copy=False)
    if repeats := _repeated_rows(features.to_numpy(), y):
        account.append(f"Warning: repeated rows can leak across a split. Repeats: {repeats:,}.")
    account += [
        f"The label is {label}. 1 means {_listed(map(repr, ones))}. Rows with 1: {y.sum():,}. "
        f"Rows with 0: {np.sum(~y):,}.",
        f"The sample has {len(y):,} rows and {len(x):,} features.",
    ]
    return Table(Sample(features, y), "\n".join(account))


def _filled_part(frame: pd.DataFrame) -> pd.DataFrame:
    """Without empty rows, and without the empty columns that have no name."""
    blank = frame.isna()
    nothing = [name for name in frame if name.startswith(UNNAMED) and blank[name].all()]
    if (empty := blank.all(axis=1)).all():
        raise ValueError("The table has no rows under its header.")
    return frame.drop(columns=nothing)[~empty] if empty.any() else frame.drop(columns=nothing)


def _as_list(given: Any) -> list[Any]:
    return list(given) if np.iterable(given) and not isinstance(given, str) else [given]


def _columns_named(frame: pd.DataFrame, wanted: Any) -> list[str]:
    names = {key(name): name for name in frame}
    wanted = _as_list(wanted)
    for name in wanted:
        if key(name) not in names:
            raise ValueError(f"No column is called {name!r}. They are: {_listed(frame.columns)}.")
    return [names[key(name)] for name in wanted]


def _labels(frame: pd.DataFrame, label: str) -> Column:
    """With words for values, also where they are numbers."""
    column = _columns.read(label, frame[label], strict=False)
    return Column(label, np.array([*map(_word, column.values)], dtype=object), column.codes)


def _word(value: Any) -> str:
    """So that 1, 1.0 and " 1" are one label."""
    return key(value).removesuffix(".0")


def _ones(labels: Column, positive: Any) -> tuple[Array, list[str]]:
    """Which of the rows that have a label have the label 1, and the values that count as 1."""
    codes = labels.codes[labels.codes >= 0]
    words, counts = labels.values.tolist(), np.bincount(codes)
    if not words:
        raise ValueError(f"The label {labels.name!r} is blank in every row. Choose another column.")
    if positive is not None:
        ones = [*map(_word, _as_list(positive))]
        same = {"true": "1", "false": "0", "1": "true", "0": "false"}
        ones = [one if one in words else same.get(one, one) for one in ones]
    elif len(words) > _columns.FEW:
        raise ValueError(
            f"The label {labels.name!r} has {len(words):,} different values. Choose another "
            "column, or say with positive=[...] which of them count as 1."
        )
    else:
        yes = [word for word in words if word in MEANS_YES] if len(words) == 2 else []
        ones = yes or [words[np.argmax(counts)]]
    if unknown := [one for one in ones if one not in words]:
        raise ValueError(f"No row has the label {unknown[0]!r}. There are: {_listed(words)}.")
    y = np.isin(labels.values, ones)[codes]
    if y.all() or not y.any():
        raise ValueError(
            f"Every row would get the same label. {labels.name!r} has: {_listed(words)}."
        )
    return y, ones


def _what_was_done(column: Column, y: Array) -> Iterator[tuple[str, str]]:
    if column.blanks:
        filling = "median" if column.is_numeric else "commonest value"
        yield f"Blanks filled with the {filling}", f"{column.name} ({column.blanks:,})"
    if not column.is_numeric:
        count = len(column.values)
        values = "1 value" if count == 1 else f"{count:,} values"
        if count >= _columns.MAX_CATEGORIES:
            values += ", of which the rarest share one bit"
        yield "Words turned into bits", f"{column.name} ({values})"
    if _columns.gives_away(column, y):
        yield (
            "Warning: this gives the label away, so drop it if it is known only later",
            column.name,
        )


def _order(what: str) -> tuple[bool, bool, str]:
    """What was left out comes first, and warnings come last."""
    return what.startswith("Warning"), not what.startswith("Left out"), what


def _repeated_rows(x: Array, y: Array) -> int:
    """Two rows with the same random combination of their values are the same, but for a fluke."""
    combined = y.astype(float)
    for weight, column in zip(np.random.default_rng(0).random(len(x.T)), x.T, strict=True):
        combined += weight * column
    return len(y) - len(np.unique(combined))


def _listed(things: Iterable[Any]) -> str:
    words = [f"{thing!s:.80}" for thing in things]
    more = [f"and {len(words) - MOST_LISTED:,} more"] * (len(words) > MOST_LISTED)
    return ", ".join(words[:MOST_LISTED] + more)


def choices(source: Any) -> dict[str, list[str]]:
    """For a menu: each column that could be a label, and its values, the likeliest 1 first."""
    frame, found = _filled_part(frame_from(source, None, {})), {}
    for name in frame:
        if 2 <= frame[name][:1000].nunique() <= 3 * _columns.FEW or frame[name].nunique() == 2:
            labels = _labels(frame, name)
            if 2 <= len(labels.values) <= _columns.FEW:
                first = _ones(labels, None)[1]
                found[name] = list(dict.fromkeys([*first, *labels.values]))
    if not found:
        raise ValueError(f"No column has from 2 to {_columns.FEW} values, as a label must.")
    return found
