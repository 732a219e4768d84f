"""How the types of a grammar, which GATE keeps in one changing set, map to finished layers."""

from collections.abc import Mapping

from standoff import Document, StandoffError, suggest
from standoff_gate.jape.translation import STANDARD_LAYERS, Grammar
from standoff_rules import Cascade, Output, declared

SUPPLIERS = {
    "Token": "gate-tokenizer",
    "Token.string": "gate-tokenizer",
    "Token.kind": "gate-tokenizer",
    "Token.orth": "gate-tokenizer",
    "Token.length": "gate-tokenizer",
    "Token.category": "gate-tagger",
    "Lookup": "gazetteer",
}
"""What a grammar that tests it cannot do without, and the step that writes each."""


def amended_layers(grammar: Grammar) -> list[str]:
    """Name the layers of earlier steps that a grammar changes, as far as it alone can tell."""
    given = set(STANDARD_LAYERS).intersection(grammar.read)
    return [layer for layer in grammar.changed if layer in given or layer not in grammar.added]


def needs(grammar: Grammar) -> list[str]:
    """List those of `SUPPLIERS` that a pattern of the grammar tests."""
    tested = set()
    for rule in grammar.rules:
        for layer, features in rule.pattern.reads.items():
            tested |= {layer, *(f"{layer}.{feature}" for feature in features)}
    return [name for name in SUPPLIERS if name in tested]


class Layers:
    """What a `jape` step reads and writes, and the cascade that runs its grammar.

    Finished layers never change, so a grammar that changes an earlier step's layer writes a copy.
    """

    def __init__(self, grammar: Grammar, input_set: str | None, amends: Mapping[str, str]) -> None:
        changed = grammar.changed
        for layer in amends.keys() - {*changed}:
            raise StandoffError(f'the grammar does not change "{layer}".{suggest(layer, changed)}')
        for layer in (layer for layer in amends if amends[layer] == layer):
            raise StandoffError(f'the changed copy of "{layer}" needs another name')
        copies = {layer: f"Amended{layer}" for layer in amended_layers(grammar)} | dict(amends)
        inputs: dict[str, list[str]] = {}
        for layer in dict.fromkeys([*grammar.read, *copies]):
            inputs[layer] = [layer] if layer in copies or layer not in changed else []
            inputs[layer] += [f"{input_set}/{layer}"] if input_set else []
        outputs = {layer: Output(copies.get(layer, layer), ()) for layer in changed}
        self.cascade = Cascade(grammar.phases, inputs, outputs, hidden=["gate_id"])
        self._needs, self._input_set = needs(grammar), input_set
        sources = [source for sources in inputs.values() for source in sources]
        self.reads = (
            *(() if input_set else self._needs),
            *(declared(source, "*") + "?" for source in sources),
        )
        self.writes = tuple(declared(output.name, "*") for output in outputs.values())

    def check(self, doc: Document) -> None:
        """Refuse a document on which the grammar would quietly match nothing for want of a step."""
        if not self._input_set or not doc.text.strip():  # without a set, `reads` has seen to it
            return
        is_imported = any("/" in name for name in doc.layers)
        for name in self._needs:
            layer, _, feature = name.partition(".")
            if layer not in doc or "/" in doc[layer].name:
                is_lacking = not is_imported  # GATE's own annotations are what they are
            else:
                is_lacking = bool(feature and len(doc[layer]) and doc[layer].lacks(feature))
            if is_lacking:
                raise StandoffError(
                    f'the grammar tests "{name}", which this document lacks. '
                    f"Put `- use: {SUPPLIERS[name]}` before this step"
                    + (", in place of `tokenizer`." if feature and feature != "category" else ".")
                )
