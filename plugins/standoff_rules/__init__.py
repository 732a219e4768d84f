"""Annotation by word lists and by patterns."""

from standoff import hookimpl


@hookimpl
def standoff_processors() -> dict[str, type]:
    """Give `rules` and `merge`."""
    from standoff_rules.merge import Merge
    from standoff_rules.rules.rules import Rules

    return {"rules": Rules, "merge": Merge}
