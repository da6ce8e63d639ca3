"""Figures and exercises have a file for each notebook, and one list of names."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules
from typing import Any


def gathered(package: str, kind: type) -> Iterator[tuple[str, str, Any]]:
    """Each thing of that kind in the package's files, after its notebook's number and its name."""
    for file in iter_modules(import_module(package).__path__):
        for name, thing in vars(import_module(f"{package}.{file.name}")).items():
            if isinstance(thing, kind):
                yield file.name[1:3], name, thing  # "n07_sq_model" gives "07"
