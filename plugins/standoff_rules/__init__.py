"""Annotation by word lists and by patterns."""

import lazy_loader

from standoff import hookimpl

# Without lazy_loader's `__dir__`, which would hide the hook below from pluggy.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


@hookimpl
def standoff_processors() -> dict[str, str]:
    """Give `rules` and `merge`."""
    return {"rules": "standoff_rules.rules.rules:Rules", "merge": "standoff_rules.merge:Merge"}
