"""Running phases one after another, each on what the earlier ones left."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from standoff import Document, StandoffError
from standoff.model import Part
from standoff.patterns import WHOLE, Batch, Trace, batches, match_all
from standoff_rules.rules.changes import Changes, NewAnnotation
from standoff_rules.rules.control import Firing, FiringLimit, firings
from standoff_rules.rules.own_layers import EMPTY, Output, OwnLayers
from standoff_rules.rules.phase import Phase, Write
from standoff_rules.rules.rule_match import RuleMatch


@dataclass(frozen=True)
class Cascade:
    """Phases that run in turn, with the layers that they read from a document and add to it."""

    phases: Sequence[Phase]
    inputs: Mapping[str, Sequence[str]]
    """For each layer that exists before the first phase, the document's layers that may supply it.

    The first that a document has is taken. Rules that change such a layer change a copy.
    """
    outputs: Mapping[str, Output]
    hidden: Collection[str] = ()
    """Features of the inputs that the rules neither see nor copy."""

    def run(self, docs: Sequence[Document]) -> None:
        """Add the layers that remain after the last phase to some documents."""
        rules = [rule for phase in self.phases for rule in phase.rules]
        has_links = any(write.links for rule in rules for write in rule.writes)
        for members, batch in batches(docs, [rule.pattern for rule in rules], ()):
            given = {
                name: [self._input(doc, sources) for doc in members]
                for name, sources in self.inputs.items()
            }
            layers = OwnLayers(batch, given, has_links)
            for phase in self.phases:
                run_phase(phase, batch, layers)
            layers.write(members, self.outputs)

    def _input(self, doc: Document, sources: Sequence[str]) -> Part:
        if (source := next((name for name in sources if name in doc), None)) is None:
            return EMPTY
        part = doc[source].whole()
        shown = {name: column for name, column in part.columns.items() if name not in self.hidden}
        return replace(part, columns=shown)


def run_phase(phase: Phase, batch: Batch, layers: OwnLayers) -> None:
    """Match a phase on the layers as they now are, and apply what its rules do."""
    layers.publish()
    guarded = _guarded(phase, batch)
    layers.update(_fire(phase, batch))
    if guarded:
        layers.publish()
        for (_, error), before, after in zip(
            phase.guards, guarded, _guarded(phase, batch), strict=True
        ):
            if before != after:
                raise StandoffError(error)
    for name in phase.drops:
        layers.drop(name)


def _guarded(phase: Phase, batch: Batch) -> list[tuple[bytes, bytes]]:
    """Return the offsets of the matches of each of a phase's `guards`, to compare them later."""
    found = match_all([pattern for pattern, _ in phase.guards], batch) if phase.guards else []
    return [(matches.starts.tobytes(), matches.ends.tobytes()) for matches in found]


def _fire(phase: Phase, batch: Batch) -> Changes:
    """Match the rules of a phase, and gather what the ones that fire do."""
    changes, limit = Changes(batch), FiringLimit(phase.control, batch)
    if not phase.rules:
        return changes
    found = match_all([rule.pattern for rule in phase.rules], batch, phase.input)
    may_overlap = phase.control in ("brill", "all")
    for firing in firings(phase, found, batch):
        rule, trace = phase.rules[firing.rule], Trace()
        if rule.needs_trace:
            trace = (
                firing.way() if firing.way else found[firing.rule].trace(firing.match, firing.end)
            )
        if trace or may_overlap:
            limit.spend(firing, len(trace.get(WHOLE, ())))
        for write in rule.writes:
            if annotation := _annotation(write, firing, trace, batch):
                changes.added[write.layer].append(annotation)
        for part in rule.removes:
            changes.removed.update(trace.get(part, ()))
        if rule.actions:
            match = RuleMatch(changes, (firing.start, firing.end), trace, rule.pattern.parts)
            for action in rule.actions:
                action(match)
    return changes


def _annotation(write: Write, firing: Firing, trace: Trace, batch: Batch) -> NewAnnotation | None:
    if write.is_whole:
        start, end = firing.start, firing.end
    elif rows := [row for part in write.parts for row in trace.get(part, ())]:
        start, end = batch.span(rows)
    else:  # an optional part that matched nothing
        return None
    features = {**write.constants}
    for name, copy in write.copies.items():
        features[name] = batch.value(trace.get(copy.part, []), copy.path)
    for name, part in write.links.items():
        refs = [batch.reference(*row) for row in trace.get(part, ())]
        features[name] = refs[0] if len(refs) == 1 else refs or None
    return NewAnnotation(start, end, features)
