"""Find the entries of word lists in a text."""

from standoff import hookimpl


@hookimpl
def standoff_processors() -> dict[str, str]:
    """Give the gazetteer."""
    return {"gazetteer": "standoff_rules.gazetteer.gazetteer:Gazetteer"}
