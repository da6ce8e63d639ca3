"""Writing files in a student's folder."""

import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """The file gets its name only once all of it is on the disk."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def numbered(path: Path) -> Iterator[Path]:
    """a.png, a-2.png, a-3.png and so on."""
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in count(2))
