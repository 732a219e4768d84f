"""The style sheets in a page, and what their rules say of each element.

A rule is applied if it holds on every screen, and its selector has only tags, classes and ids,
with descendants and children. If any other rule (under `@media`, with `:hover`) might override
one of its properties, that property is not applied.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from standoff_formats.markup import Element

Style: TypeAlias = dict[str, str]
"""The values of an element's properties, in lower case. It is shared, and must not be changed."""

PROPERTY = re.compile(
    r"(?<![\w-])(display|visibility|text-decoration|vertical-align|white-space|list-style|mso-list"
    r"|font-family|font-size|position|top|bottom|left|clip|overflow|max-height|content)"
    r"(?:-line|-type)?\s*:\s*([^;!]*)",
)
"""The properties that can change what a page says."""

COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
COMPOUND = re.compile(r"\s*(>?)\s*([^\s>]+)")
PLAIN = re.compile(r"[\w\s.#>-]+")
NAME = re.compile(r"[.#]?[\w-]+")
CONDITION = re.compile(r"\[[^\]]*\]|::?[\w-]+(?:\([^)]*\))?")
MARKER = re.compile(r"::?(?:before|marker)$")
OTHER_BOX = re.compile(r"::|:(?:after|before|first-l)")
NO_STYLE: Style = {}


class _Rule(NamedTuple):
    precedence: tuple[int, int, int, int]
    """Its numbers of ids, classes and tags, and its place in the page."""

    names: frozenset[str]
    """What the element must be: `span`, `.price`, `#total`."""

    ancestors: list[tuple[frozenset[str], bool]]
    """The same for the elements around it, inmost first, and whether each must be the parent."""

    is_certain: bool
    declared: Style


class Styles:
    """What a page's style sheets and `style` attributes say of its elements."""

    def __init__(self, page: Element) -> None:
        self._rules: defaultdict[str, list[_Rule]] = defaultdict(list)  # by one of their names
        self._matching: dict[frozenset[str], list[_Rule]] = {}
        sheets = [
            each
            for each in page.iter("style")
            if not each.xpath("ancestor::noscript|ancestor::template")
        ]
        if not sheets:
            return
        self._in_page = frozenset().union(*map(_names, page.iter()))
        self._count = 0
        for sheet in sheets:
            always = sheet.get("media", "all") in ("all", "screen", "")
            for selectors, body, is_nested in _rules(sheet.text or ""):
                for selector in map(str.strip, selectors.split(",")):
                    self._add(selector, body, always and not is_nested)

    def of(self, element: Element) -> Style:
        """Return the properties that surely hold for an element, without those that it inherits."""
        own = _declarations(text) if (text := element.get("style")) else NO_STYLE
        if not self._rules:
            return own
        if (rules := self._matching.get(names := _names(element))) is None:
            found = (rule for name in names for rule in self._rules.get(name, ()))
            rules = [rule for rule in found if rule.names <= names]
            self._matching[names] = rules = sorted(rules, key=lambda rule: rule.precedence)
        style: Style = {}
        for rule in rules:
            if rule.is_certain and _is_inside(element, rule.ancestors):
                style |= rule.declared
        for rule in rules if style else ():
            if not rule.is_certain:
                style = {
                    key: value
                    for key, value in style.items()
                    if rule.declared.get(key, value) == value
                }
        return style | own if style else own

    def _add(self, selector: str, body: str, always: bool) -> None:
        selector, is_marker = MARKER.subn("", selector)
        is_certain = always and bool(PLAIN.fullmatch(selector))
        plain = selector if is_certain else CONDITION.sub("", re.split(r"[\s>+~]", selector)[-1])
        if not self._in_page.issuperset(NAME.findall(plain)) or OTHER_BOX.search(selector):
            return
        declared = _declarations(body)
        if is_marker:
            declared = {"marker": declared["content"]} if "content" in declared else NO_STYLE
        elif "." not in selector and "#" not in selector:
            # A reset for every list is undone by a sheet that is not in the page.
            declared = {
                key: value
                for key, value in declared.items()
                if key != "list-style" or "none" not in value
            }
        compounds = [
            (frozenset(NAME.findall(text)), bool(sign)) for sign, text in COMPOUND.findall(plain)
        ][::-1]
        if not declared or not compounds or not compounds[0][0]:
            return
        self._count += 1
        ids, classes = plain.count("#"), plain.count(".")
        precedence = ids, classes, len(NAME.findall(plain)) - ids - classes, self._count
        ancestors = [(names, is_child) for (_, is_child), (names, _) in pairwise(compounds)]
        names = compounds[0][0]
        self._rules[min(names)].append(_Rule(precedence, names, ancestors, is_certain, declared))


def _names(element: Element) -> frozenset[str]:
    return _name_set(str(element.tag), element.get("class", ""), element.get("id"))


@lru_cache(maxsize=4096)
def _name_set(tag: str, classes: str, id: str | None) -> frozenset[str]:
    return frozenset([tag, *(f".{name}" for name in classes.split()), *([f"#{id}"] if id else [])])


def _is_inside(element: Element, ancestors: list[tuple[frozenset[str], bool]]) -> bool:
    """Match each ancestor at the nearest element that fits, which keeps the time linear."""
    outer = element.iterancestors()
    for names, is_parent in ancestors:
        for each in outer:
            if names <= _names(each):
                break
            if is_parent:
                return False
        else:
            return False
    return True


def _rules(sheet: str) -> Iterator[tuple[str, str, bool]]:
    """Yield the selectors and the body of each rule, and whether it is inside another."""
    depth = 0
    for rule in COMMENT.sub("", sheet).split("}"):
        *openings, body = rule.split("{")
        depth += len(openings)
        if openings and _declarations(body):
            yield openings[-1].rpartition(";")[2], body, depth > 1
        depth = max(depth - 1, 0)


@lru_cache(maxsize=1024)
def _declarations(text: str) -> Style:
    return {key: value.strip() for key, value in PROPERTY.findall(text.lower())}
