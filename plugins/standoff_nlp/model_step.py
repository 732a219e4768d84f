"""What the steps that run a spaCy model share."""

from functools import cache
from pathlib import Path
from typing import Any

from standoff import Processor
from standoff.models import spacy_model, spacy_model_meta


@cache
def load(model: str | Path) -> Any:
    """Load a model once."""
    import spacy
    from thinc.api import NumpyOps

    nlp = spacy.load(spacy_model(model), exclude=["senter"])
    for _, pipe in nlp.pipeline:
        for node in pipe.model.walk() if getattr(pipe, "model", None) else ():
            node.ops = NumpyOps(use_blis=False)
    return nlp


class ModelStep(Processor):
    """A step that runs a spaCy model."""

    model: str | Path = "en_core_web_sm"
    """The name or folder of a spaCy model."""

    @property
    def languages(self) -> tuple[str, ...]:
        """The model's language."""
        return (spacy_model_meta(self.model)["lang"],)

    def fingerprint(self) -> Any:
        """Give the model's version."""
        return spacy_model_meta(self.model)

    def setup(self) -> None:
        """Load the model."""
        load(self.model)
