"""Reading a student's table, beside pandas alone."""

import io
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import pandas as pd

from benchmarks.timing import medians, verdict
from lecture_support.tables import read_table

ROWS = 100_000


def report() -> None:
    rng = np.random.default_rng(0)
    measured = {f"size {n}": rng.normal(size=ROWS).round(4) for n in range(99)}
    mixed: dict[str, Any] = {name: measured[name] for name in list(measured)[:60]}
    mixed |= {f"count {n}": rng.poisson(5, ROWS) for n in range(28)}
    mixed |= {f"kind {n}": rng.choice(["red", "green", "blue"], ROWS) for n in range(5)}
    mixed |= {
        f"gap {n}": np.where(rng.random(ROWS) < 0.1, np.nan, measured[f"size {n + 70}"])
        for n in range(5)
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, columns in (("Decimals", measured), ("Mixed", {"id": range(ROWS), **mixed})):
            file = Path(folder, "table.csv")
            pd.DataFrame({**columns, "label": rng.integers(2, size=ROWS)}).to_csv(file, index=False)
            print(f"{name}, {file.stat().st_size / 1e6:.0f} MB")
            _compare("An open file", partial(io.BytesIO, file.read_bytes()))
            with pd.option_context("mode.max_threads", 1):
                _compare("A path, on one core", partial(str, file))
            _compare("A path, which pandas reads on all the cores", partial(str, file))


def _compare(what: str, source: Callable[[], Any]) -> None:
    """pandas gets the same source, and the options that `read_table` gives it."""
    with mock.patch("pandas.read_csv", wraps=pd.read_csv) as call:
        read_table(source(), "label")
    ours, plain = medians(
        lambda: read_table(source(), "label"),
        lambda: pd.read_csv(source(), **call.call_args.kwargs),
        repeats=3,
    )
    verdict(f"{what}: {ours:.2f} s, pandas {plain:.2f} s. Times as long", ours / plain, at_most=3)
