"""Find the entries of word lists in a text."""

from standoff import hookimpl


@hookimpl
def standoff_processors() -> dict[str, type]:
    """Give the gazetteer."""
    from standoff_rules.gazetteer.gazetteer import Gazetteer

    return {"gazetteer": Gazetteer}
