"""What the steps that use a spaCy model share."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, ValidationInfo

from standoff import Document, Processor, StandoffError, folder_of
from standoff_nlp.models import spacy_model_meta, spacy_version
from standoff_nlp.pieces import Columns, Pieces
from standoff_nlp.saved_model import SavedModel

TOKENS_AT_ONCE = 25_000
"""This bounds a model's memory. A usual batch of documents has a little less."""


def _name_or_folder(model: Any, info: ValidationInfo) -> Any:
    """Take a string as a path if it cannot be a package's name, or if such a folder exists."""
    if not isinstance(model, str):
        return model
    folder = folder_of(info) / model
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

    def fingerprint(self) -> Any:
        """Give the versions of spaCy and the model."""
        return {"spacy": spacy_version(), **self._meta}

    @cached_property
    def _meta(self) -> dict[str, str]:
        return spacy_model_meta(self.model) if self.model else {}

    @cached_property
    def _saved(self) -> SavedModel | None:
        return SavedModel.find(self.model) if self.model else None


class ModelStep(SpacyStep):
    """A step that runs part of a model over tokens."""

    job: ClassVar[Literal["syntax", "entities"]]

    model: Model = "en_core_web_sm"
    """A spaCy model: an installed package, a folder, or one of spaCy's own, which is fetched."""

    def setup(self) -> None:
        """Load the model."""
        from standoff_nlp import engines

        with engines.exclusively():
            engines.annotator(self.job, self._saved)

    def _check_tokens(self, docs: Sequence[Document]) -> None:
        """Refuse the makeshift tokens of a language whose words only its model can find."""
        from standoff_nlp import engines

        if (language := self._meta.get("lang")) not in engines.NEED_SEGMENTERS:
            return
        for doc in docs:
            with engines.exclusively():
                given = doc["Token"].starts.tolist()
                if given == _starts(language, doc) and given != _starts(self._saved, doc):
                    raise StandoffError(
                        f'"{self.model}" was trained on other tokens than these. Give `tokenizer`'
                        f" the same model: `with: {{model: {self.model}}}`."
                    )

    def _annotate(self, pieces: Pieces, names: Iterable[str]) -> Columns:
        from standoff_nlp import engines

        columns: Columns = {name: [] for name in names}
        for group in pieces.groups(TOKENS_AT_ONCE):
            with engines.exclusively():
                found = engines.annotator(self.job, self._saved)(group)
            for name, values in columns.items():
                values += found[name]
        return columns


def _starts(source: Any, doc: Document) -> list[int]:
    """Return where the tokenizer of a model or a language starts each token."""
    from standoff_nlp import engines

    return list(engines.tokens(source, [doc])[0].starts)
