"""A model's folder as it stood at one moment."""

from pathlib import Path
from typing import NamedTuple, Self

from standoff.digests import files_below


class SavedModel(NamedTuple):
    """Whatever is loaded is kept under this key, so a retrained model is loaded again."""

    folder: Path
    stamps: tuple[tuple[str, int, int], ...]

    @classmethod
    def at(cls, folder: Path) -> Self:
        """Note the name, size and time of each file."""
        stats = ((file, file.stat()) for file in files_below([folder.resolve()]))
        return cls(folder, tuple((str(file), s.st_size, s.st_mtime_ns) for file, s in stats))
