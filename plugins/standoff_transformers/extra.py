"""The optional `transformers` library, which runs what ONNX Runtime cannot."""

from importlib import import_module
from pathlib import Path
from typing import Any

from standoff import SetupError
from standoff_transformers.checkpoint import Checkpoint

DATA_SUFFIXES = (".json", ".txt", ".model", ".codes", ".tiktoken")
"""The kinds of file that hold settings and vocabularies."""


def import_transformers(reason: str) -> Any:
    """Return the `transformers` module. If it is missing, say why and how to install it."""
    try:
        import_module("torch")
        return import_module("transformers")
    except ImportError:
        raise SetupError(
            f"{reason}, which needs PyTorch and transformers. Install Standoff with its extra:"
            ' pip install ".[transformers]"'
        ) from None


def local_folder(checkpoint: Checkpoint, trust_code: bool) -> Path:
    """Return a folder that holds all but the weights. Code is fetched only if it is trusted."""
    suffixes = (*DATA_SUFFIXES, ".py") if trust_code else DATA_SUFFIXES
    for name in checkpoint.names:
        if "/" not in name and name.endswith(suffixes):
            checkpoint.file(name)
    return checkpoint.file("config.json").parent
