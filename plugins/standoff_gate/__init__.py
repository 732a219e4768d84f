"""Bringing a GATE application: JAPE grammars, GATE's tokens, and saved applications."""

from collections.abc import Callable

from standoff import hookimpl


@hookimpl
def standoff_processors() -> dict[str, str]:
    """Give `jape`, and the steps whose annotations JAPE grammars expect."""
    return {
        "gate-tokenizer": "standoff_gate.tokenizer:GateTokenizer",
        "gate-splitter": "standoff_gate.splitter:GateSplitter",
        "gate-tagger": "standoff_gate.tagger:GateTagger",
        "jape": "standoff_gate.jape.step:Jape",
    }


@hookimpl
def standoff_commands() -> dict[str, Callable[..., None]]:
    """Give `convert`."""
    from standoff_gate.convert.command import convert

    return {"convert": convert}


@hookimpl
def standoff_advice() -> dict[str, str]:
    """Say what to do with GATE's files, which are no pipelines."""
    application = (
        "It is a GATE application. Make a pipeline of it with `standoff convert FILE --out FOLDER`,"
        " which runs its grammars with the `jape` step."
    )
    grammar = (
        "It is a JAPE grammar. Run it in a pipeline file, after `- use: gate-tokenizer`, with"
        " `- {use: jape, with: {grammar: FILE}}`. For a whole application, see `standoff convert`."
    )
    return {".gapp": application, ".xgapp": application, ".jape": grammar}
