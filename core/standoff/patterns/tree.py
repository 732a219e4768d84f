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
    """A node of a pattern's syntax tree."""

    @property
    def children(self) -> tuple["Node", ...]:
        """The nodes directly below it."""
        return ()

    @property
    def single(self) -> bool:
        """Whether it matches annotations one by one, unlike a sequence or a repetition."""
        return False

    @cached_property
    def size(self) -> int:
        """The number of elements in it, with counted repetitions written out."""
        return max(1, sum(child.size for child in self.children))

    @cached_property
    def depth(self) -> int:
        """The number of levels of the tree from this node down."""
        return 1 + max((child.depth for child in self.children), default=0)

    def walk(self) -> Iterator["Node"]:
        """Yield this node and every node below it."""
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
        """The conditions that test this layer, and follow no reference into another."""
        return [one for one in self.conditions if own_features(self.layer, one.path) == one.path]

    @property
    def single(self) -> bool:
        """True, since an element is one annotation."""
        return True


@dataclass(frozen=True)
class Group(Node):
    """A node with a list of items."""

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
        """Whether every item matches single annotations."""
        return all(item.single for item in self.items)


@dataclass(frozen=True)
class Wrapper(Node):
    """A node that modifies one other node, its `body`."""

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
        """The size of the body, times the copies of it that the automaton needs."""
        return self.body.size * (self.most or self.least or 1)


@dataclass(frozen=True)
class Named(Wrapper):
    """`who:A`: a named part."""

    name: str

    @property
    def single(self) -> bool:
        """Whether the body matches single annotations."""
        return self.body.single


@dataclass(frozen=True)
class Look(Wrapper):
    """`(?= A)`, `(?! A)`, `(?<= A)` or `(?<! A)`: a look-ahead or look-behind."""

    behind: bool
    negated: bool


@dataclass(frozen=True)
class Related(Wrapper):
    """`A containing B`, `A not within B` and the like: a filter on the matches of `body`."""

    relation: Literal["containing", "within", "overlapping", "with", "&"]
    negated: bool
    other: Node

    @property
    def children(self) -> tuple[Node, ...]:
        """The left side, `body`, and the right side, `other`."""
        return self.body, self.other

    @property
    def single(self) -> bool:
        """Whether the left side matches single annotations."""
        return self.body.single


class Together(Related):
    """`A & B`: two annotations that start at one place. `A & !B`: an `A` where no `B` starts."""


@dataclass(frozen=True)
class Dependency(Related):
    """`A with subject B`: each match of `body` that has `other` in some role in the parse."""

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
        """The features of the token layer that it reads."""
        has_arguments = self.prepositions or {*ARGUMENT_ROLES} & {*self.roles}
        return ("head", "dep", "tag") if has_arguments else ("head", "dep")

    @cached_property
    def required(self) -> Node:
        """The right side, without the `?` that makes it optional if it has one."""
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
    """List the elements whose annotations are part of a match.

    That leaves out those which only test it: a look-around, or the right side of a relation.
    """
    if isinstance(node, Element):
        return [node]
    inside = () if isinstance(node, Look) else node.children
    if isinstance(node, Related) and (node.negated or not isinstance(node, Together)):
        inside = (node.body,)
    return [element for child in inside for element in covered(child)]


def stepped(node: Node) -> list[Element]:
    """List the elements that a sequence tries at each position.

    That includes look-arounds, but not the right side of a relation, which may lie anywhere.
    """
    if isinstance(node, Element):
        return [node]
    is_relation = isinstance(node, Related) and not isinstance(node, Together)
    return [one for child in node.children[: 1 if is_relation else None] for one in stepped(child)]


def parts(node: Node) -> dict[str, list[Element]]:
    """Map the name of each part to the elements that it covers."""
    named: dict[str, list[Element]] = {}
    for piece in node.walk():
        if isinstance(piece, Named):
            named.setdefault(piece.name, []).extend(covered(piece))
    return named


def steps(node: Node) -> int:
    """Count the steps over an annotation that the automaton of a sequence has."""
    if node.single or isinstance(node, Related):
        return 1
    copies = (node.most or node.least or 1) if isinstance(node, Repeat) else 1
    return copies * sum(map(steps, node.children))


def covers_one(node: Node) -> bool:
    """Tell whether every match is a single annotation, so that it has a layer and features."""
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
