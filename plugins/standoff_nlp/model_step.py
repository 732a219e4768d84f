"""What the steps that use a spaCy model share."""

from collections.abc import Iterable
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, ValidationInfo

from standoff import Processor
from standoff.models import spacy_model, spacy_model_meta
from standoff_nlp.pieces import Columns, Pieces

TOKENS_AT_ONCE = 7500
"""This bounds the memory that a model takes."""


def _name_or_folder(model: Any, info: ValidationInfo) -> Any:
    """Take a string as a path if it cannot be a package's name, or if such a folder exists."""
    if not isinstance(model, str):
        return model
    folder = (info.context or {}).get("folder", Path()) / model
    return model if model.isidentifier() and not folder.is_dir() else Path(model)


Model = Annotated[str | Path, BeforeValidator(_name_or_folder)]


class SpacyStep(Processor):
    """A step whose results depend on spaCy's version, and on a model if it has one."""

    model: Model | None = None

    @property
    def languages(self) -> tuple[str, ...]:
        """The model's language, unless it is multilingual."""
        language = self._meta.get("lang", "xx")
        return () if language == "xx" else (language,)

    def files(self) -> Iterable[Path]:
        """Name the files of a model that is given as a folder."""
        found = self.model.rglob("*") if isinstance(self.model, Path) else ()
        return sorted(path for path in found if path.is_file() and path.suffix != ".pyc")

    def fingerprint(self) -> Any:
        """Give the versions of spaCy and the model."""
        return {"spacy": version("spacy"), **self._meta}

    @cached_property
    def _meta(self) -> dict[str, str]:
        return spacy_model_meta(self.model) if self.model else {}

    @cached_property
    def _folder(self) -> Path | None:
        return spacy_model(self.model) if self.model else None


class ModelStep(SpacyStep):
    """A step that runs part of a model over tokens."""

    job: ClassVar[Literal["syntax", "entities"]]

    model: Model = "en_core_web_sm"
    """A spaCy model: an installed package, a folder, or one of spaCy's own, which is fetched."""

    def setup(self) -> None:
        """Load the model."""
        from standoff_nlp import engines

        with engines.exclusively():
            engines.annotator(self.job, self._folder)

    def _annotate(self, pieces: Pieces, names: Iterable[str]) -> Columns:
        from standoff_nlp import engines

        columns: Columns = {name: [] for name in names}
        for group in pieces.groups(TOKENS_AT_ONCE):
            with engines.exclusively():
                found = engines.annotator(self.job, self._folder)(group)
            for name, values in columns.items():
                values += found[name]
        return columns
