"""A processor from a plain function."""

from collections.abc import Awaitable, Callable, Sequence
from inspect import Parameter, iscoroutinefunction, signature
from types import new_class
from typing import Any, Never, cast

from standoff.errors import StandoffError, suggest
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.processor.base import BaseProcessor, ClusterProcessor, Processor, require_plain

NAME_LISTS = {"languages", "operational"}
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def annotator(
    *misplaced: Never,
    reads: str | Sequence[str] = (),
    writes: str | Sequence[str] = (),
    **declarations: Any,
) -> Callable[[Callable[..., object]], type[BaseProcessor]]:
    """Turn a function of a `Document`, or of a `Cluster`, into a processor.

    Its other arguments become parameters, and it may be `async`. `reads` and `writes` name its
    layers and features. `declarations` are others of `Processor`, such as `languages`.

        @annotator(reads="Token", writes="LongWord")
        def long_words(doc, letters: int = 10):
            for token in doc["Token"]:
                if len(token.text) >= letters:
                    doc.add("LongWord", token.start, token.end)
    """
    if misplaced or not writes:
        raise StandoffError('name its layers, as in @annotator(reads="Token", writes="Hedge")')

    def decorate(function: Callable[..., object]) -> type[BaseProcessor]:
        require_plain(function, may_be_async=True)
        subject, *parameters = _arguments(function)
        is_cluster = subject.annotation is Cluster or subject.name == "cluster"
        base = ClusterProcessor if is_cluster else Processor
        for name in declarations.keys() - base.__class_vars__:
            hint = suggest(name, base.__class_vars__)
            raise StandoffError(f'a processor cannot declare "{name}".{hint}')

        def process(self: BaseProcessor, subject: object) -> object:
            return function(subject, **dict(self))

        async def process_async(self: BaseProcessor, subject: object) -> object:
            return await cast(Awaitable[object], function(subject, **dict(self)))

        namespace = {
            **declarations,
            **{name: _names(declarations[name]) for name in declarations.keys() & NAME_LISTS},
            **{each.name: each.default for each in parameters if each.default is not each.empty},
            "reads": _names(reads),
            "writes": _names(writes),
            "process": process_async if iscoroutinefunction(function) else process,
            "__annotations__": {each.name: _type(each) for each in parameters},
            "__doc__": function.__doc__,
            "__module__": function.__module__,
            "__qualname__": function.__qualname__,
        }
        return new_class(function.__name__, (base,), exec_body=lambda body: body.update(namespace))

    return decorate


def _arguments(function: Callable[..., object]) -> list[Parameter]:
    known = {"Document": Document, "Cluster": Cluster}  # often imported for type checkers alone
    written = signature(function, eval_str=True, locals=known).parameters.values()
    if named := [each for each in written if each.kind not in VARIADIC]:
        return named
    raise StandoffError(f"`{function.__name__}` must take the document as its first argument")


def _names(declared: str | Sequence[str]) -> tuple[str, ...]:
    return (declared,) if isinstance(declared, str) else tuple(declared)


def _type(parameter: Parameter) -> Any:
    """Take the annotation, or else the type of the default, so that `--set` can convert text."""
    if parameter.annotation is not Parameter.empty:
        return parameter.annotation
    is_untyped = parameter.default is None or parameter.default is Parameter.empty
    return Any if is_untyped else type(parameter.default)
