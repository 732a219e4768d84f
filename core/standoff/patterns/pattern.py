"""A pattern, ready to be found."""

from collections.abc import Iterable, Mapping

from standoff.errors import suggest
from standoff.model.document import Document
from standoff.model.scope import Features, allows
from standoff.model.values import valid_text
from standoff.patterns import tree
from standoff.patterns.conditions import TEXT
from standoff.patterns.corpus import Documents
from standoff.patterns.hits import Hits
from standoff.patterns.syntax import PatternError, parse, place_of

RELATIONS = ("containing", "within", "overlapping")
SENTENCE = "Sentence"
DOCUMENT = "document"
"""The scope that lets a sequence run through a whole document."""


class Pattern:
    """A description of annotations, or of sequences of them, such as `Entity[label=PERSON]`.

    A sequence does not step over the start or end of an annotation of the layer `scope`.
    `$NAME` in the text stands for one of `macros`, which a rule file defines.
    """

    def __init__(
        self, text: str, *, scope: str = SENTENCE, macros: Mapping[str, tree.Node] | None = None
    ) -> None:
        self.text = text = valid_text(text)
        self.tree = parse(text, macros or {})
        if not tree.covered(self.tree):
            raise PatternError("this pattern only looks around; add an element for it to match")
        self.parts = tree.parts(self.tree)
        """The elements that each named part covers."""
        sequential = not all(node.single for node in self.tree.walk())
        self.scope = scope if sequential and scope != DOCUMENT else None

    def __repr__(self) -> str:
        return f"Pattern({self.text!r})"

    @property
    def reads(self) -> dict[str, frozenset[str]]:
        """The layers that it names, each with the features that it tests."""
        layers: dict[str, frozenset[str]] = {}
        for element in tree.elements(self.tree):
            tested = {feature for test in element.conditions for feature in test.path} - {TEXT}
            layers[element.layer] = layers.get(element.layer, frozenset()) | tested
        return layers

    def check(self, known: Features) -> None:
        """Refuse a layer or feature that does not exist, since it would quietly match nothing."""
        scopes = {} if self.scope in (None, SENTENCE) else {str(self.scope): frozenset[str]()}
        for layer, features in (scopes | self.reads).items():
            if layer not in known:
                raise self._unknown(
                    layer, f'there is no layer "{layer}".{self._hint(layer, known)}'
                )
            for feature in sorted(features):
                if not allows(known[layer], feature):
                    hint = suggest(feature, [*known[layer], TEXT])
                    raise self._unknown(feature, f'{layer} has no feature "{feature}".{hint}')

    def find(self, documents: Document | Iterable[Document]) -> Hits:
        """Search a document, several, or a cluster."""
        listed = [documents] if isinstance(documents, Document) else list(documents)
        return Hits(self, Documents(listed, self.tree.size))

    def _hint(self, layer: str, known: Features) -> str:
        if not known:
            return " There are no annotations to search; run a pipeline first."
        if in_sets := sorted(f'"{name}"' for name in known if name.endswith(f"/{layer}")):
            return f" Did you mean {' or '.join(in_sets[:5])}?"
        if (hint := suggest(layer, [*known, *RELATIONS])).startswith(" Did"):
            return hint
        if f'"{layer}"' in self.text or layer.islower():
            return f' To find a word, write Token[text="{layer}"].'
        return suggest(layer, known)

    def _unknown(self, name: str, reason: str) -> PatternError:
        return PatternError(reason, self.text, place_of(name, self.text))
