"""What can be told from a pattern's text alone: its parts, and the layers that it needs."""

from collections.abc import Mapping
from functools import cached_property

from standoff.errors import suggest
from standoff.model.scope import Features, allows, spelt_out
from standoff.model.values import valid_text
from standoff.patterns import tree
from standoff.patterns.conditions import TEXT, own_features
from standoff.patterns.hints import feature_hint, layer_hint
from standoff.patterns.macros import Macros
from standoff.patterns.syntax import PatternError, parse, place_of

SENTENCE = "Sentence"
DOCUMENT = "document"
"""The scope that lets a sequence run through a whole document."""


class ParsedPattern:
    """A pattern's syntax tree and what follows from it. `Pattern` adds the ways to search."""

    def __init__(
        self,
        text: str | tree.Node,
        *,
        scope: str = SENTENCE,
        macros: Macros | Mapping[str, str] | None = None,
    ) -> None:
        if isinstance(text, tree.Node):
            self.text, self.tree = "", text
        else:
            trees = (macros if isinstance(macros, Macros) else Macros(macros)).trees
            self.text = valid_text(text)
            self.tree = parse(self.text, trees)
        if not tree.covered(self.tree):
            raise PatternError("this pattern only looks around; add an element for it to match")
        self.parts = tree.parts(self.tree)
        """The elements that each named part covers."""
        self.has_sequence = not all(node.single for node in self.tree.walk())
        self.scope = scope if self.has_sequence and scope != DOCUMENT else None
        """The layer that its sequences stay within, if it has any and there is one."""

    def __repr__(self) -> str:
        return f"Pattern({self.text!r})"

    def layers_of(self, part: str = "") -> list[str]:
        """Name the layers whose annotations make up a named part, or by default a whole hit."""
        elements = self.parts[part] if part else tree.covered(self.tree)
        return list(dict.fromkeys(element.layer for element in elements))

    @property
    def stepped_layers(self) -> list[str]:
        """The layers of its elements, except those on the right of a relation."""
        return list(dict.fromkeys(element.layer for element in tree.stepped(self.tree)))

    @property
    def paths(self) -> list[tuple[str, tuple[str, ...]]]:
        """Each feature that it tests, with its layer: `("Token", ("head", "lemma"))`."""
        elements = tree.elements(self.tree)
        tested = [(one.layer, test.path) for one in elements for test in one.conditions]
        for node in self.tree.walk():
            if isinstance(node, tree.Dependency):
                tested += [(node.token_layer, (feature,)) for feature in node.token_features]
        return list(dict.fromkeys(tested))

    @property
    def reads(self) -> dict[str, frozenset[str]]:
        """The layers that it names, each with the features that it tests in that layer."""
        layers = {element.layer: frozenset[str]() for element in tree.elements(self.tree)}
        for layer, path in self.paths:
            layers[layer] = layers.get(layer, frozenset()).union(own_features(layer, path)) - {TEXT}
        return layers

    @property
    def declarations(self) -> tuple[str, ...]:
        """What a step that searches with it must have in `reads`, such as `("Token.lemma",)`.

        A layer that is reached only through a reference is for the step to add.
        """
        layers = {f'"{name}"' if "." in name else name: one for name, one in self.reads.items()}
        scope = {None: [], SENTENCE: [f"{SENTENCE}?"]}.get(self.scope, [str(self.scope)])
        return (*spelt_out(layers), *(() if self.scope in self.reads else scope))

    @cached_property
    def steps(self) -> int:
        """The size of its longest sequence, on which the matcher's memory depends."""
        relations = (node for node in self.tree.walk() if isinstance(node, tree.Related))
        sides = [side for node in relations for side in node.children]
        return max(map(tree.steps, [self.tree, *sides]))

    @cached_property
    def has_arguments(self) -> bool:
        """Whether a named part follows `with`, so that one span may match several times."""
        nodes = self.tree.walk()
        return any(isinstance(node, tree.Dependency) and tree.parts(node.other) for node in nodes)

    def check(self, known: Features) -> None:
        """Refuse a layer or feature that does not exist, since it would quietly match nothing."""
        if self.scope and self.scope != SENTENCE and self.scope not in known:
            hint = suggest(self.scope, [*known, DOCUMENT])
            raise PatternError(f'there is no layer "{self.scope}" to be the scope.{hint}')
        for layer, features in self.reads.items():
            if layer not in known:
                hint = layer_hint(layer, [one.layer for one in tree.elements(self.tree)], known)
                raise self._unknown(layer, f'there is no layer "{layer}".{hint}')
            for feature in sorted(features):
                if not allows(known[layer], feature):
                    hint = feature_hint(layer, feature, known[layer])
                    raise self._unknown(feature, f'{layer} has no feature "{feature}".{hint}')

    def _unknown(self, name: str, reason: str) -> PatternError:
        return PatternError(reason, self.text, place_of(name, self.text))
