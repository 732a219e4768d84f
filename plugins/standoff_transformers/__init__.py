"""Hugging Face models as steps, and `Encoder`, which runs such a model for any plugin."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
