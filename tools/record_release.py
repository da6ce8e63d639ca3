"""Record what a release's users depend on, for `tests/test_released.py` to hold later ones to.

Run `python -m tools.record_release` on the commit that is released.
"""

import json
from importlib.metadata import version
from pathlib import Path

import nbformat

from lecture_support import figures
from lecture_support.cli.copies import released_notebooks


def record() -> dict[str, object]:
    cells = {path.stem: nbformat.read(path, as_version=4).cells for path in released_notebooks()}
    controls = {name: getattr(figures, name).controls for name in figures.__all__}
    return {
        "cells": {
            name: [cell.source for cell in found if cell.cell_type == "code"]
            for name, found in cells.items()
        },
        "stops": {
            name: {key: json.dumps(control.values) for key, control in found.items()}
            for name, found in controls.items()
        },
    }


if __name__ == "__main__":
    folder = Path(__file__).parents[1] / "tests" / "released"
    with (folder / f"{version('lecture-support')}.json").open("x", encoding="utf-8") as file:
        json.dump(record(), file, indent=1, ensure_ascii=False)
