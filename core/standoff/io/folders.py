"""Which files of a folder or archive are read, and in what order."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from standoff.errors import Failure

SYSTEM_FILE = re.compile(
    r"\..*|~\$.*|.*~|#.*#|thumbs\.db|ehthumbs\.db|desktop\.ini|icon\r|__macosx|__pycache__"
    r"|\$recycle\.bin|system volume information|lost\+found|.*\.db-(wal|shm|journal)",
    re.IGNORECASE | re.DOTALL,
)
PAGE = re.compile(r"\.html?$", re.IGNORECASE)
"""A browser saves the scripts, pictures and frames of `NAME.html` in the folder `NAME_files`."""


def is_hidden(name: str) -> bool:
    """Tell whether a file or folder is hidden, or belongs to the system or to an editor."""
    return bool(SYSTEM_FILE.fullmatch(name))


def natural_order(name: str) -> tuple[list[str | int], str]:
    """Sort as people count, so that `2.txt` comes before `10.txt`."""
    pieces = re.split("([0-9]{1,18})", name.casefold())
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)], name


def walk(folder: Path, visited: set[Path]) -> Iterator[Path | Failure]:
    """Yield the files below a folder. Links are followed, but no folder is entered twice."""
    pending = [folder]
    while pending:
        path = pending.pop()
        try:
            if not path.is_dir():
                yield path
            elif (real := path.resolve()) not in visited:
                visited.add(real)
                names = sorted(os.listdir(path), key=natural_order, reverse=True)  # noqa: PTH208
                assets = {PAGE.sub("_files", name) for name in names if PAGE.search(name)}
                pending += [path / n for n in names if not (is_hidden(n) or n in assets)]
        except OSError as error:
            yield Failure(source_of(path), error.strerror or str(error))


def printable(path: str | Path) -> str:
    """Spell out the bytes of a name that is not UTF-8, so that different names stay different."""
    return os.fsencode(path).decode(errors="backslashreplace")


def source_of(path: str | Path) -> str:
    """Return the `source` of the documents in a file, which need not exist."""
    return printable(path if "\0" in str(path) else os.path.realpath(path))


def is_open_database(path: Path) -> bool:
    """Tell whether a file belongs to an SQLite database that is in use, such as the run's store.

    To open and close one, even to see what it is, would release this process's locks on it.
    """
    base = str(path).removesuffix("-shm").removesuffix("-wal")
    return os.path.exists(f"{base}-shm") and os.path.exists(f"{base}-wal")  # noqa: PTH110
