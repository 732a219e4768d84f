"""Which layers a rule file takes from its pipeline, and which it gives back."""

from collections.abc import Sequence

from standoff import StandoffError, suggest
from standoff.patterns import SENTENCE, TEXT, Pattern, covered
from standoff_rules.rules.phase import RULE, Phase, Rule


class Flow:
    """Follows the phases in order. A layer that any rule writes is the file's own."""

    def __init__(self, phases: Sequence[Phase]) -> None:
        self.own = {w.layer for phase in phases for rule in phase.rules for w in rule.writes}
        self.inputs: dict[tuple[str, str], bool] = {}
        """Whether each layer, or feature of a layer, is required of the pipeline."""
        self.outputs: dict[str, dict[str, None]] = {}
        """The file's own layers that exist so far, each with its features."""

    def read(self, rule: Rule) -> None:
        """Note what a rule reads, and refuse what cannot be there when it runs."""
        pattern = rule.pattern
        if pattern.scope and not (pattern.scope == SENTENCE and SENTENCE in self.own):
            self._need(pattern.scope, "", required=pattern.scope != SENTENCE)
        for layer, features in pattern.reads.items():
            for feature in ["", *sorted(features)]:
                self._need(layer, feature, required=True)
        for copy in (copy for write in rule.writes for copy in write.copies.values()):
            layers = _layers(pattern, copy.part)
            for layer in layers if copy.feature != TEXT else ():
                self._need(layer, copy.feature, required=len(layers) == 1)
        for part in rule.removes:
            for layer in set(_layers(pattern, part)) - self.own:
                raise StandoffError(f'it may remove only what this file wrote, and not "{layer}"')

    def finish(self, phase: Phase) -> None:
        """Add what a phase writes, and take away what it drops."""
        for write in (write for rule in phase.rules for write in rule.writes):
            features = dict.fromkeys([*write.constants, *write.copies, RULE])
            self.outputs.setdefault(write.layer, {}).update(features)
        for layer in phase.drops:
            if self.outputs.pop(layer, None) is None:
                hint = suggest(layer, self.outputs)
                raise StandoffError(f'it drops "{layer}", which no rule has written.{hint}')

    def _need(self, layer: str, feature: str, required: bool) -> None:
        if layer not in self.own:
            self.inputs[layer, feature] = required or self.inputs.get((layer, feature), False)
        elif layer not in self.outputs:
            raise StandoffError(
                f'"{layer}" is written by this file, and does not exist when this phase starts. '
                "Read it in a later phase. To amend another step's layer, write a new one."
            )
        elif required and feature and feature not in self.outputs[layer]:
            hint = suggest(feature, self.outputs[layer])
            raise StandoffError(f'no earlier phase writes "{layer}.{feature}".{hint}')


def _layers(pattern: Pattern, part: str) -> list[str]:
    elements = pattern.parts.get(part) or covered(pattern.tree)
    return list(dict.fromkeys(element.layer for element in elements))
