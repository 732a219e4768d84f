"""Coreference: rules for names and appositions, and fitted rankers for the other mentions."""

import lazy_loader

from standoff import hookimpl

# No `__dir__`: pluggy would import every name that it lists.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


@hookimpl
def standoff_processors() -> dict[str, str]:
    """Give the coreference step."""
    return {"coreference": "standoff_nlp.coreference.coreference:Coreference"}
