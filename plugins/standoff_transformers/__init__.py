"""Hugging Face models as steps, and `Encoder`, which runs such a model for any plugin."""

import lazy_loader

from standoff import hookimpl

# Its `__dir__` would hide the hooks from pluggy.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


@hookimpl
def standoff_processors() -> dict[str, str]:
    """Give the three steps."""
    return {
        "token-classifier": "standoff_transformers.steps.token_classifier:TokenClassifier",
        "text-classifier": "standoff_transformers.steps.text_classifier:TextClassifier",
        "embedder": "standoff_transformers.steps.embedder:Embedder",
    }
