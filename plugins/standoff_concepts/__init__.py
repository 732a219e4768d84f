"""Find what documents repeat, and remove it: Thadani and McKeown (2008)."""

from collections.abc import Callable

import lazy_loader

from standoff import hookimpl

# Its `__dir__` would hide the hooks from pluggy.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


@hookimpl
def standoff_processors() -> dict[str, str]:
    """Give the three steps of the paper."""
    return {
        "aligner": "standoff_concepts.alignment.aligner:Aligner",
        "concept-builder": "standoff_concepts.graph.concept_builder:ConceptBuilder",
        "redundancy-remover": "standoff_concepts.removal.redundancy_remover:RedundancyRemover",
    }


@hookimpl
def standoff_commands() -> dict[str, Callable[..., None]]:
    """Give `standoff dedupe`."""
    from standoff_concepts.command import dedupe

    return {"dedupe": dedupe}
