"""A large language model as a step, behind any OpenAI-compatible server."""

from standoff import hookimpl


@hookimpl
def standoff_processors() -> dict[str, str]:
    """Give the `llm` step."""
    return {"llm": "standoff_llm.llm:Llm"}
