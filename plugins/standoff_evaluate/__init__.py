"""Scores for summaries, concept graphs and annotations."""

from collections.abc import Callable

from standoff import hookimpl


@hookimpl
def standoff_commands() -> dict[str, Callable[..., None]]:
    """Give the commands that score results."""
    from standoff_evaluate.concepts.command import evaluate_concepts
    from standoff_evaluate.diff.command import diff
    from standoff_evaluate.summaries.command import evaluate_summaries

    return {
        "diff": diff,
        "evaluate concepts": evaluate_concepts,
        "evaluate summaries": evaluate_summaries,
    }
