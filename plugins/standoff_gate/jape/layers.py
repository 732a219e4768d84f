"""How the types of a grammar, which GATE keeps in one changing set, map to finished layers."""

import logging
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
"""The layers and features that are required if a grammar tests them, with the step for each."""

log = logging.getLogger("standoff.jape")


def amended_layers(grammar: Grammar) -> list[str]:
    """Name the layers that a grammar changes and that must come from an earlier step.

    Those are GATE's standard types, and any type that it changes without adding to it.
    """
    given = set(STANDARD_LAYERS).intersection(grammar.read)
    return [layer for layer in grammar.changed if layer in given or layer not in grammar.added]


def tested_names(grammar: Grammar) -> list[str]:
    """List the layers, and the features such as `Token.kind`, that the grammar's patterns test."""
    names = set()
    for rule in grammar.rules:
        for layer, features in rule.pattern.reads.items():
            names |= {layer, *(f"{layer}.{feature}" for feature in features if feature)}
    return sorted(names)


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
        tested, self._input_set = tested_names(grammar), input_set
        self._needs = [name for name in SUPPLIERS if name in tested]
        self._doubtful = [
            name
            for name in tested
            if name.partition(".")[0] not in changed
            and name not in SUPPLIERS
            and ("." not in name or name.startswith("Token."))
        ]
        """What else it tests and does not make. A `Lookup` or the like may lack any feature."""
        sources = [source for sources in inputs.values() for source in sources]
        self.reads = (
            *(() if input_set else self._needs),
            *(declared(source, "*") + "?" for source in sources),
        )
        self.writes = tuple(declared(output.name, "*") for output in outputs.values())

    def check(self, doc: Document) -> None:
        """Refuse a document on which the grammar would quietly match nothing for want of a step.

        Any other type, or feature of a token, that is missing counts as empty, as it does in GATE.
        It may be a slip, so it is pointed out once.
        """
        if not doc.text.strip():
            return
        for name in self._needs if self._input_set else ():  # without a set, `reads` demands them
            if _lacks(doc, name):
                replaces = name.startswith("Token.") and SUPPLIERS[name] == "gate-tokenizer"
                raise StandoffError(
                    f'the grammar tests "{name}", which this document lacks. '
                    f"Put `- use: {SUPPLIERS[name]}` before this step"
                    + (", in place of `tokenizer`." if replaces else ".")
                )
        # An earlier grammar's copy of the tokens may have a feature in only some documents.
        is_copy = "Token" in doc and doc["Token"].name != "Token"
        doubtful = [name for name in self._doubtful if not (is_copy and "." in name)]
        if missing := [name for name in doubtful if _lacks(doc, name)]:
            log.warning("The grammar tests %s, which no earlier step writes.", ", ".join(missing))
        self._doubtful = []


def _lacks(doc: Document, name: str) -> bool:
    """Tell whether a layer or feature is missing. What was imported from GATE lacks nothing."""
    layer, _, feature = name.partition(".")
    if layer not in doc or "/" in doc[layer].name:
        return not any("/" in other for other in doc.layers)
    return bool(feature and len(doc[layer]) and doc[layer].lacks(feature))
