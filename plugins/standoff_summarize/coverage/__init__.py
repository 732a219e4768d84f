"""The default summariser: it covers as much as it can of what a person would have written."""

from collections.abc import Callable

from standoff import hookimpl


@hookimpl
def standoff_processors() -> dict[str, str]:
    """Give the steps of the `summarize` pipeline."""
    return {
        "candidates": "standoff_summarize.coverage.candidates:Candidates",
        "trimmer": "standoff_summarize.coverage.trimmer:Trimmer",
        "candidate-embedder": "standoff_summarize.coverage.query_models:CandidateEmbedder",
        "relevance": "standoff_summarize.coverage.relevance:Relevance",
        "ngram-weights": "standoff_summarize.coverage.ngram_weights:NgramWeights",
        "coverage-selector": "standoff_summarize.coverage.coverage_selector:CoverageSelector",
    }


@hookimpl
def standoff_commands() -> dict[str, Callable[..., None]]:
    """Give the command that adapts the weights."""
    from standoff_summarize.coverage.command import refit

    return {"refit": refit}
