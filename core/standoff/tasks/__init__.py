"""The jobs that have a call of their own: `run`, `summarize` and `dedupe`.

This is the top of the core. The model, pipelines and the runner know nothing of it.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
