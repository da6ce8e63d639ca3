"""The `lecture-support` command: lay out the notebooks, then open JupyterLab."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from lecture_support.cli import copies

__all__ = ["main"]


def choose_folder(named: str | None) -> Path:
    if named is not None:
        return Path(named).expanduser().resolve()
    here = Path.cwd().resolve()
    folder, *others = copies.find(here) or [here / copies.DEFAULT]
    if others:
        print(f"You also have notebooks in {others[0]}. To open those, name that folder.")
    return folder


def lay_out(folder: Path, new: bool) -> Path:
    """Gives the folder whose first notebook is to be opened."""
    copied, beside = copies.fill(folder), copies.place_for_new(folder)
    print(f"Copied {copied} notebooks to {folder}" if copied else f"Your notebooks: {folder}")
    if new:
        copies.fill(beside)
        print(f"This release's notebooks: {beside}")
        return beside
    if (old := copies.outdated(folder)) and not copies.holds_copies(beside):
        print(f"This release has newer text for {len(old)} of them. To get it too, add --new.")
    return folder


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="lecture-support",
        description="Copy the notebooks that FOLDER lacks, then open JupyterLab there.",
    )
    parser.add_argument(
        "folder", nargs="?", metavar="FOLDER", help=f"default: yours, or else {copies.DEFAULT}"
    )
    parser.add_argument("--no-launch", action="store_true", help="only copy the notebooks")
    parser.add_argument(
        "--new", action="store_true", help=f"also put this release in FOLDER/{copies.NEW}"
    )
    options = parser.parse_args(arguments)
    folder = choose_folder(options.folder)
    try:
        opened = lay_out(folder, options.new)
    except OSError as error:
        sys.exit(f"Cannot put the notebooks in {folder}: {error.strerror}. Name another folder.")
    copies.remember(folder)
    if not options.no_launch:
        from jupyterlab.labapp import LabApp  # slow to import, so not for --no-launch

        first = opened.relative_to(folder) / copies.released_notebooks()[0].name
        url = f"/lab/tree/{quote(first.as_posix())}"
        LabApp.launch_instance([f"--ServerApp.root_dir={folder}", f"--LabApp.default_url={url}"])
