from functools import partial

import pytest

import standoff


@pytest.fixture(
    scope="session",
    params=["summarize", "summarize-centroid", "summarize-single", "summarize-lead"],
)
def any_summarizer(request):
    """Each built-in summariser that needs no person."""
    return partial(standoff.summarize, pipeline=standoff.load(request.param))
