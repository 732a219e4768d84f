"""The syntax tree of a pattern."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from standoff.patterns.conditions import Condition, own_features

TREE_ROLES = ("child", "head", "descendant", "ancestor")
ARGUMENT_ROLES = ("subject", "object")


@dataclass(frozen=True)
class Node:
    """Any piece of a pattern."""

    @property
    def children(self) -> tuple["Node", ...]:
        """The pieces directly inside it."""
        return ()

    @property
    def single(self) -> bool:
        """Whether it picks out annotations one by one, and so is no sequence."""
        return False

    @cached_property
    def size(self) -> int:
        """The number of elements, with repetitions written out."""
        return max(1, sum(child.size for child in self.children))

    @cached_property
    def depth(self) -> int:
        """The number of levels."""
        return 1 + max((child.depth for child in self.children), default=0)

    def walk(self) -> Iterator["Node"]:
        """Yield this piece and all that are inside it."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Element(Node):
    """`Token[pos=NOUN]`: one annotation of a layer."""

    layer: str
    conditions: tuple[Condition, ...]

    @property
    def own_conditions(self) -> list[Condition]:
        """The conditions on values of this layer, unlike those that a dot may lead out of it."""
        return [one for one in self.conditions if own_features(self.layer, one.path) == one.path]

    @property
    def single(self) -> bool:
        """Always."""
        return True


@dataclass(frozen=True)
class Group(Node):
    """Several pieces."""

    items: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        """The items."""
        return self.items


class Chain(Group):
    """`A B`: each item after the one before."""


class Choice(Group):
    """`A | B`: any one item."""

    @property
    def single(self) -> bool:
        """If every item is."""
        return all(item.single for item in self.items)


@dataclass(frozen=True)
class Wrapper(Node):
    """Something said of one piece."""

    body: Node

    @property
    def children(self) -> tuple[Node, ...]:
        """The body."""
        return (self.body,)


@dataclass(frozen=True)
class Repeat(Wrapper):
    """`A{2,5}`, and the short forms `?`, `*` and `+`."""

    least: int
    most: int | None

    @cached_property
    def size(self) -> int:
        """The body's, for each copy that the automaton needs."""
        return self.body.size * (self.most or self.least or 1)


@dataclass(frozen=True)
class Named(Wrapper):
    """`who:A`."""

    name: str

    @property
    def single(self) -> bool:
        """If the body is."""
        return self.body.single


@dataclass(frozen=True)
class Look(Wrapper):
    """`(?= A)` and its kin: a test of what stands next to a place."""

    behind: bool
    negated: bool


@dataclass(frozen=True)
class Related(Wrapper):
    """`A not within B`: those matches of the body that stand so to some match of the other."""

    relation: Literal["containing", "within", "overlapping", "with", "&"]
    negated: bool
    other: Node

    @property
    def children(self) -> tuple[Node, ...]:
        """Both sides."""
        return self.body, self.other

    @property
    def single(self) -> bool:
        """If the body is."""
        return self.body.single


class Together(Related):
    """`A & B`: two annotations that start at one place. `A & !B`: an `A` where no `B` starts."""


@dataclass(frozen=True)
class Dependency(Related):
    """`A with subject B`: those matches of the body whose head token has the other in a role."""

    roles: tuple[str, ...]
    """Each is one of `TREE_ROLES` or `ARGUMENT_ROLES`, or a dependency label."""

    prepositions: tuple[str, ...]

    @property
    def labels(self) -> list[str]:
        """The roles that are dependency labels."""
        return [role for role in self.roles if role not in (*TREE_ROLES, *ARGUMENT_ROLES)]

    @cached_property
    def token_layer(self) -> str:
        """The layer that holds the parse: `Token`, or an imported one that either side names."""
        layers = (element.layer for element in elements(self))
        return next((layer for layer in layers if layer.rpartition("/")[2] == "Token"), "Token")

    @property
    def token_features(self) -> tuple[str, ...]:
        """What it reads of that layer."""
        has_arguments = self.prepositions or {*ARGUMENT_ROLES} & {*self.roles}
        return ("head", "dep", "tag") if has_arguments else ("head", "dep")

    @cached_property
    def required(self) -> Node:
        """The other side without the `?` that makes it optional, if it has one."""
        match self.other:
            case Repeat(body, 0, 1):
                return body
            case Named(Repeat(body, 0, 1), name):
                return Named(body, name)
        return self.other


def elements(node: Node) -> list[Element]:
    """List every element, wherever it stands."""
    return [piece for piece in node.walk() if isinstance(piece, Element)]


def covered(node: Node) -> list[Element]:
    """List the elements whose annotations make up a match, unlike those that only test it."""
    if isinstance(node, Element):
        return [node]
    inside = () if isinstance(node, Look) else node.children
    if isinstance(node, Related) and (node.negated or not isinstance(node, Together)):
        inside = (node.body,)
    return [element for child in inside for element in covered(child)]


def stepped(node: Node) -> list[Element]:
    """List the elements that are tried at a place in a sequence, unlike a relation's right side."""
    if isinstance(node, Element):
        return [node]
    is_relation = isinstance(node, Related) and not isinstance(node, Together)
    return [one for child in node.children[: 1 if is_relation else None] for one in stepped(child)]


def parts(node: Node) -> dict[str, list[Element]]:
    """Give the elements that each named part covers."""
    named: dict[str, list[Element]] = {}
    for piece in node.walk():
        if isinstance(piece, Named):
            named.setdefault(piece.name, []).extend(covered(piece))
    return named


def steps(node: Node) -> int:
    """Count the places at which a sequence steps over an annotation, repetitions written out."""
    if node.single or isinstance(node, Related):
        return 1
    copies = (node.most or node.least or 1) if isinstance(node, Repeat) else 1
    return copies * sum(map(steps, node.children))


def covers_one(node: Node) -> bool:
    """Tell whether no match covers more than one annotation."""
    match node:
        case Chain(items):
            taken = [item for item in items if covered(item)]
            return len(taken) == 1 and covers_one(taken[0])
        case Choice(items):
            return all(map(covers_one, items))
        case Repeat(body, _, most):
            return most == 1 and covers_one(body)
        case Together(negated=False):
            return False
        case Named(body) | Related(body):
            return covers_one(body)
    return True
