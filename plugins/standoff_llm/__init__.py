"""A large language model as a step, behind any OpenAI-compatible server."""

from standoff import hookimpl


@hookimpl
def standoff_processors() -> dict[str, type]:
    """Give the `llm` step."""
    from standoff_llm.llm import Llm

    return {"llm": Llm}
