"""A zero-shot sentence classifier for Standoff."""

from standoff import hookimpl


@hookimpl
def standoff_processors() -> dict[str, type]:
    """Give the classifier."""
    from standoff_topics.topics import Topics

    return {"topics": Topics}
