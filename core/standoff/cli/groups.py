"""Sets of options as dataclasses, which a command takes as one parameter and Typer cannot."""

from collections.abc import Callable, Iterator
from dataclasses import is_dataclass
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

from typer import Option

UNUSED_STORE = Parameter(
    "store",
    Parameter.KEYWORD_ONLY,
    default="",
    annotation=Annotated[str, Option("--store", hidden=True)],
)
"""Lets a script pass `--store` to every command."""


def flattened(command: Callable[..., None]) -> Callable[..., None]:
    """Wrap a command so that the fields of each dataclass parameter are parameters themselves."""

    def call(**values: Any) -> None:
        _called(command, values)

    flat = {parameter.name: parameter for parameter in _flat(command)}
    flat.setdefault("store", UNUSED_STORE)
    call.__doc__ = command.__doc__
    call.__annotations__ = {name: parameter.annotation for name, parameter in flat.items()}
    vars(call)["__signature__"] = Signature(list(flat.values()))
    return call


def _flat(function: Callable[..., Any]) -> Iterator[Parameter]:
    for parameter in signature(function, eval_str=True).parameters.values():
        if _is_group(parameter):
            yield from _flat(parameter.annotation)
        else:
            yield parameter.replace(kind=Parameter.KEYWORD_ONLY)


def _called(function: Callable[..., Any], values: dict[str, Any]) -> Any:
    parameters = signature(function, eval_str=True).parameters.items()
    return function(
        **{n: _called(p.annotation, values) if _is_group(p) else values[n] for n, p in parameters}
    )


def _is_group(parameter: Parameter) -> bool:
    return isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation)
