"""Running phases one after another, each on what the earlier ones left."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from standoff.model import Part, Plain, Spans
from standoff.patterns import WHOLE, Batch, Matcher, PartStack, Stack, Trace
from standoff_rules.rules.control import Allowance, Firing, firings
from standoff_rules.rules.phase import RULE, Phase, Rule


class Made(NamedTuple):
    """An annotation that a rule made, at the batch's offsets."""

    start: int
    end: int
    features: dict[str, Any]


def cascade(phases: Sequence[Phase], batch: Batch) -> dict[str, list[Made]]:
    """Return the layers that remain after the last phase."""
    layers: dict[str, list[Made]] = {}
    for phase in phases:
        added, removed = _run(phase, batch)
        for name in {*added, *(layer for layer, _ in removed)}:
            earlier = enumerate(layers.get(name, ()))
            kept = [made for row, made in earlier if (name, row) not in removed]
            layers[name] = kept + added.get(name, [])
            if phase is not phases[-1]:
                batch.stacks[name] = _stack(name, layers[name])
        for name in phase.drops:
            layers.pop(name, None)
            batch.stacks.pop(name, None)
    return layers


def _run(phase: Phase, batch: Batch) -> tuple[dict[str, list[Made]], set[tuple[str, int]]]:
    matcher = Matcher(batch, phase.scope)
    found = [matcher.matches(rule.pattern.tree) for rule in phase.rules]
    added: dict[str, list[Made]] = {}
    removed: set[tuple[str, int]] = set()
    allowance = Allowance(phase.control, batch)
    for firing in firings(phase.control, found, batch):
        rule = phase.rules[firing.rule]
        trace = found[firing.rule].trace(firing.match, firing.end) if rule.needs_trace else {}
        allowance.spend(firing, len(trace.get(WHOLE, ())))
        for layer, made in _annotations(rule, firing, trace, batch):
            added.setdefault(layer, []).append(made)
        for part in rule.removes:
            removed.update(trace.get(part, ()))
    return added, removed


def _annotations(
    rule: Rule, firing: Firing, trace: Trace, batch: Batch
) -> Iterator[tuple[str, Made]]:
    for write in rule.writes:
        if write.part == WHOLE:
            start, end = firing.start, firing.end
        elif write.part in trace:
            start, end = batch.span(trace[write.part])
        else:  # an optional part that matched nothing
            continue
        features = {**write.constants, RULE: rule.name}
        for name, copy in write.copies.items():
            features[name] = batch.value(trace.get(copy.part, []), copy.feature)
        yield write.layer, Made(start, end, features)


def _stack(name: str, rows: Sequence[Made]) -> Stack:
    names = set(chain.from_iterable(made.features for made in rows))
    columns = {key: Plain([made.features.get(key) for made in rows]) for key in names}
    spans = Spans([made.start for made in rows], [made.end for made in rows])
    return PartStack(name, [(0, Part(name, "annotations", len(rows), columns, spans))])
