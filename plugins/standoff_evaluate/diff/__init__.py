"""Compare two sets of annotations, as GATE's Annotation Diff and Corpus QA do."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
