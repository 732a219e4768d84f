"""A model's folder as it stood at one moment."""

from pathlib import Path
from typing import NamedTuple, Self

from standoff.io import files_below
from standoff_nlp.models import spacy_model


class SavedModel(NamedTuple):
    """Whatever is loaded is kept under this key, so a retrained model is loaded again."""

    given: str | Path
    folder: Path
    stamps: tuple[tuple[str, int, int], ...]

    @classmethod
    def find(cls, model: str | Path) -> Self:
        """Find or fetch a model, and note the name, size and time of each of its files."""
        folder = spacy_model(model)
        stats = ((file, file.stat()) for file in files_below([folder.resolve()]))
        return cls(model, folder, tuple((str(file), s.st_size, s.st_mtime_ns) for file, s in stats))
