"""Which step feeds which, and what is wrong with a sequence of steps."""

from collections.abc import Iterator, Sequence

from standoff.errors import suggest
from standoff.model.scope import ANY, Features, allows, by_layer, is_imported, spelt_out
from standoff.pipeline.conditions import exclusive
from standoff.pipeline.step import Step
from standoff.plugin import registry
from standoff.processor.base import ClusterProcessor


def without_repeats(steps: Sequence[Step]) -> list[Step]:
    """Drop each step that repeats an earlier one, as when two includes both tokenise.

    A step with `when: {language: supported}` is dropped too, if the steps that write its input run
    only for other languages.
    """
    kept: list[Step] = []
    for step in steps:
        rivals = [other for other in kept if not exclusive(other.conditions, step.conditions)]
        if step.only_if_supported and unwritten(step, rivals) and not unwritten(step, kept):
            continue
        if not any(s.identity == step.identity and s.conditions <= step.conditions for s in kept):
            kept.append(step)
    return kept


def split_by_subject(steps: Sequence[Step]) -> tuple[list[Step], list[Step]]:
    """Split steps into those of a document alone, and those that need its cluster."""
    alone: list[Step] = []
    together: list[Step] = []
    for step in steps:
        fed = any(other.scope.feeds(step.scope) for other in together)
        (together if fed or isinstance(step.processor, ClusterProcessor) else alone).append(step)
    return alone, together


def unwritten(step: Step, earlier: Sequence[Step]) -> list[str]:
    """List the layers and features that a step requires and no earlier one writes."""
    missing = []
    for layer, features in step.required.items():
        written = [other.scope.writes[layer] for other in earlier if layer in other.scope.writes]
        if written:
            offered, named = frozenset[str]().union(*written), sorted(features - {ANY})
            missing += [f"{layer}.{name}" for name in named if not allows(offered, name)]
        elif not is_imported(layer):
            missing.append(layer)
    return missing


def problems(steps: Sequence[Step]) -> Iterator[str]:
    """Describe every fault, with its place."""
    for index, step in enumerate(steps):
        for problem in _problems(step, steps[:index], steps[index + 1 :]):
            yield f'{step.place}: step "{step.name}" {problem}'.removeprefix(": ")


def _problems(step: Step, earlier: Sequence[Step], later: Sequence[Step]) -> Iterator[str]:
    rivals = [other for other in earlier if not exclusive(other.conditions, step.conditions)]
    if any(other.name == step.name for other in rivals):
        yield "has the name of an earlier step. Give it another with `name:`."
    if not step.scope.writes:
        yield "declares no `writes`, so it would have no result."
    for layer in filter(is_imported, step.scope.writes):
        yield f'writes "{layer}", which belongs to the input. Write a new layer, with `rename:`.'
    for other in rivals:
        if name := step.scope.clash(other.scope):
            yield f'writes "{name}", as step "{other.name}" does. Use `rename:` on one of them.'
    for name in unwritten(step, rivals):
        yield f'reads "{name}", which no earlier step writes.{_remedy(name, rivals, later)}'


def _remedy(name: str, earlier: Sequence[Step], later: Sequence[Step]) -> str:
    """Suggest a later step or an installed processor that writes a name, or else a similar name."""
    for step in later:
        if name in _names(step.scope.writes) and step.scope.creates(name) == ("." not in name):
            return f' Move step "{step.name}" before it.'
    writers = dict(_installed_writers())
    if use := writers.get(name):
        return f" Add `- use: {use}` before it, or `- include: annotate` for the usual layers."
    written = {each for step in earlier for each in _names(step.scope.writes)}
    return suggest(name, written | {each for each in writers if each.casefold() == name.casefold()})


def _installed_writers() -> Iterator[tuple[str, str]]:
    """Pair each layer and feature with a processor that writes it, whatever its parameters."""
    for use, kind in registry.available("processors").items():
        reads, writes = getattr(kind, "reads", None), getattr(kind, "writes", None)
        if isinstance(reads, tuple) and isinstance(writes, tuple):
            made = _names(by_layer(writes, {})) - by_layer(reads, {}).keys()
            yield from ((name, use) for name in made)


def _names(features: Features) -> set[str]:
    return {*features, *spelt_out(features)}
