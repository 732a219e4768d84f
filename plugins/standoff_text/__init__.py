"""The text library that plugins share: words, TF-IDF, parses, names and small networks.

Import every name from this package. docs/reference/text-library.md has examples.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
