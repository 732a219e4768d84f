"""Running phases one after another, each on what the earlier ones left."""

from collections.abc import Iterator, Sequence

from standoff import Document
from standoff.patterns import WHOLE, Batch, Trace, batches, match_all
from standoff_rules.rules.control import Firing, FiringLimit, firings
from standoff_rules.rules.flow import Flow
from standoff_rules.rules.own_layers import NewAnnotation, OwnLayers
from standoff_rules.rules.phase import RULE, Phase, Rule


def run_phases(phases: Sequence[Phase], flow: Flow, docs: Sequence[Document]) -> None:
    """Add the layers that remain after the last phase to some documents."""
    rules = [rule for phase in phases for rule in phase.rules]
    has_links = any(write.links for rule in rules for write in rule.writes)
    inputs = {layer for layer, _ in flow.inputs}
    for members, batch in batches(docs, [rule.pattern for rule in rules], inputs):
        layers = OwnLayers(batch, has_links)
        for phase in phases:
            layers.publish()
            layers.update(*_run(phase, batch))
            for name in phase.drops:
                layers.drop(name)
        layers.write(members, flow.outputs)


def _run(phase: Phase, batch: Batch) -> tuple[dict[str, list[NewAnnotation]], set[tuple[str, int]]]:
    """Return the annotations that a phase adds to each layer, and the rows that it removes."""
    found = match_all([rule.pattern for rule in phase.rules], batch)
    added: dict[str, list[NewAnnotation]] = {}
    removed: set[tuple[str, int]] = set()
    limit = FiringLimit(phase.control, batch)
    for firing in firings(phase, found, batch):
        rule = phase.rules[firing.rule]
        trace = found[firing.rule].trace(firing.match, firing.end) if rule.needs_trace else {}
        limit.spend(firing, len(trace.get(WHOLE, ())))
        for layer, annotation in _annotations(rule, firing, trace, batch):
            added.setdefault(layer, []).append(annotation)
        for part in rule.removes:
            removed.update(trace.get(part, ()))
    return added, removed


def _annotations(
    rule: Rule, firing: Firing, trace: Trace, batch: Batch
) -> Iterator[tuple[str, NewAnnotation]]:
    for write in rule.writes:
        if write.parts == [WHOLE]:
            start, end = firing.start, firing.end
        elif rows := [row for part in write.parts for row in trace.get(part, ())]:
            start, end = batch.span(rows)
        else:  # an optional part that matched nothing
            continue
        features = {**write.constants, RULE: rule.name}
        for name, copy in write.copies.items():
            features[name] = batch.value(trace.get(copy.part, []), copy.path)
        for name, part in write.links.items():
            refs = [batch.reference(*row) for row in trace.get(part, ())]
            features[name] = refs[0] if len(refs) == 1 else refs or None
        yield write.layer, NewAnnotation(start, end, features)
