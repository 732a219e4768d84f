"""Coreference: sieves for names and appositions, and fitted rankers for the other mentions."""

from standoff import hookimpl


@hookimpl
def standoff_processors() -> dict[str, type]:
    """Give the coreference step."""
    from standoff_nlp.coreference.coreference import Coreference

    return {"coreference": Coreference}
