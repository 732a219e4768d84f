"""Hugging Face models as steps, and `Encoder`, which runs such a model for any plugin."""

from typing import TYPE_CHECKING

import lazy_loader

from standoff import hookimpl

if TYPE_CHECKING:
    from standoff_transformers.encoder import Encoder as Encoder

# Its `__dir__` would hide the hooks from pluggy.
__getattr__, _, _ = lazy_loader.attach(__name__, submod_attrs={"encoder": ["Encoder"]})


@hookimpl
def standoff_processors() -> dict[str, type]:
    """Give the three steps."""
    from standoff_transformers.steps.embedder import Embedder
    from standoff_transformers.steps.text_classifier import TextClassifier
    from standoff_transformers.steps.token_classifier import TokenClassifier

    return {
        "token-classifier": TokenClassifier,
        "text-classifier": TextClassifier,
        "embedder": Embedder,
    }
