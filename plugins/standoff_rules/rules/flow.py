"""Works out the layers that a rule file reads from its pipeline, and those that it writes."""

from collections.abc import Iterator, Sequence

from standoff import StandoffError, suggest
from standoff.patterns import TEXT
from standoff_rules.rules.phase import Phase, Rule

ANY = "*"
"""Stands for every feature of a layer, since only its code knows which an action uses."""

SENTENCE = "Sentence"
"""The default scope, which is the only one that a document may lack."""


class Flow:
    """The reads and writes of a rule file, gathered as its phases are given in order.

    A layer that any rule writes is one of the file's `own`, and every other comes from the
    pipeline. `reached` is the file's `reads`: layers, or features such as `Entity.label`, that only
    references lead to.
    """

    def __init__(self, phases: Sequence[Phase], reached: Sequence[str] = ()) -> None:
        self.own = {layer for phase in phases for layer, _ in _written(phase)}
        self.outputs: dict[str, dict[str, None]] = {}
        """The file's own layers that exist so far, each with its features."""
        self._inputs = {
            (layer, feature): True
            for layer, _, feature in (name.partition(".") for name in reached)
            if layer not in self.own
        }
        self._after_dots: set[str] = set()
        """Features behind a reference, which may be those of any layer that the file reads."""
        self._linked: dict[tuple[str, str], set[str]] = {}
        """For each layer and feature that a rule writes under `links`, the layers it points to."""

    @property
    def inputs(self) -> dict[tuple[str, str], bool]:
        """Each layer, or feature of a layer, that the file reads, and whether it is required."""
        layers = dict.fromkeys(layer for layer, _ in self._inputs)
        possible = [(layer, feature) for layer in layers for feature in sorted(self._after_dots)]
        return self._inputs | {name: False for name in possible if name not in self._inputs}

    def see(self, layers: Sequence[str]) -> None:
        """Note the `input` of a phase."""
        for layer in layers:
            self._need(layer, "", required=True)

    def read(self, rule: Rule) -> None:
        """Note what a rule reads, and refuse what cannot be there when it runs."""
        pattern = rule.pattern
        if pattern.scope and not (pattern.scope == SENTENCE and SENTENCE in self.own):
            self._need(pattern.scope, "", required=pattern.scope != SENTENCE)
        for layer in pattern.reads:
            self._need(layer, "", required=True)
        for layer, path in pattern.paths:
            self._need_path([layer], path)
        for write in rule.writes:
            for copy in write.copies.values():
                self._need_path(pattern.layers_of(copy.part), copy.path)
            for name, part in write.links.items():
                self._linked.setdefault((write.layer, name), set()).update(pattern.layers_of(part))
        for action in rule.actions:
            matched = [layer for part in ("", *pattern.parts) for layer in pattern.layers_of(part)]
            for layer in sorted({*matched, *action.reads} - self.own):
                self._need(layer, ANY, required=True)
        for part in rule.removes:
            for layer in set(pattern.layers_of(part)) - self.own:
                raise StandoffError(f'it may remove only what this file wrote, and not "{layer}"')

    def finish(self, phase: Phase) -> None:
        """Add what a phase writes, and take away what it drops."""
        for layer, features in _written(phase):
            self.outputs.setdefault(layer, {}).update(dict.fromkeys(features))
        for layer in phase.drops:
            if self.outputs.pop(layer, None) is None:
                hint = suggest(layer, self.outputs)
                raise StandoffError(f'it drops "{layer}", which no rule has written.{hint}')
        self._linked = {link: to for link, to in self._linked.items() if link[0] not in phase.drops}
        for (layer, _), targets in self._linked.items():
            for dropped in sorted(targets.intersection(phase.drops)):
                raise StandoffError(
                    f'it drops "{dropped}", which "{layer}" links to. Keep that layer, or copy '
                    "what you need of it into `features`."
                )

    def _need_path(self, layers: Sequence[str], path: Sequence[str]) -> None:
        """Note each feature of a path such as `head.lemma`, which starts in one of some layers.

        The file shows where a token's `head` and its own links lead. After any other reference,
        the feature might be that of any layer.
        """
        self._after_dots |= {*path[1:]} - {TEXT}
        for feature in path:
            targets: set[str] = set()
            for layer in layers if feature != TEXT else ():
                self._need(layer, feature, required=len(layers) == 1)
                is_head = feature == "head" and layer.rpartition("/")[2] == "Token"
                targets |= {layer} if is_head else self._linked.get((layer, feature), set())
            layers = sorted(targets)

    def _need(self, layer: str, feature: str, required: bool) -> None:
        if layer not in self.own:
            self._inputs[layer, feature] = required or self._inputs.get((layer, feature), False)
        elif layer not in self.outputs:
            raise StandoffError(
                f'"{layer}" is written by this file, and does not exist when this phase starts. '
                "Read it in a later phase. To amend another step's layer, write a new one."
            )
        elif required and feature and self.outputs[layer].keys().isdisjoint([feature, ANY]):
            hint = suggest(feature, self.outputs[layer])
            raise StandoffError(f'no earlier phase writes "{layer}.{feature}".{hint}')


def _written(phase: Phase) -> Iterator[tuple[str, list[str]]]:
    """Yield each layer that a phase writes, with some of its features."""
    for rule in phase.rules:
        yield from ((write.layer, write.features) for write in rule.writes)
        yield from ((layer, [ANY]) for action in rule.actions for layer in action.writes)
