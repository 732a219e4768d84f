"""The default summariser: it covers as much as it can of what a person would have written."""

from collections.abc import Callable

from standoff import hookimpl


@hookimpl
def standoff_processors() -> dict[str, type]:
    """Give the steps of the `summarize` pipeline."""
    from standoff_summarize.coverage.candidates import Candidates
    from standoff_summarize.coverage.coverage_selector import CoverageSelector
    from standoff_summarize.coverage.ngram_weights import NgramWeights
    from standoff_summarize.coverage.relevance import Relevance
    from standoff_summarize.coverage.trimmer import Trimmer

    return {
        "candidates": Candidates,
        "trimmer": Trimmer,
        "relevance": Relevance,
        "ngram-weights": NgramWeights,
        "coverage-selector": CoverageSelector,
    }


@hookimpl
def standoff_commands() -> dict[str, Callable[..., None]]:
    """Give the command that adapts the weights."""
    from standoff_summarize.coverage.command import refit

    return {"refit": refit}
