"""The default summariser: it covers as much as it can of what a person would have written."""

from collections.abc import Callable

from standoff import hookimpl


@hookimpl
def standoff_processors() -> dict[str, type]:
    """Give the steps of the `summarize` pipeline."""
    from standoff_summarize.coverage.candidates import Candidates
    from standoff_summarize.coverage.coverage_selector import CoverageSelector
    from standoff_summarize.coverage.ngram_weights import NgramWeights
    from standoff_summarize.coverage.trimmer import Trimmer

    return {
        "candidates": Candidates,
        "trimmer": Trimmer,
        "ngram-weights": NgramWeights,
        "coverage-selector": CoverageSelector,
    }
