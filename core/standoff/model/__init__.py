"""The data model: documents and clusters, and the layers and records that they hold.

Processors need only the names in `standoff`. Those here are the columns underneath, for readers
and exporters that handle whole layers at once.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
