"""The little of CSS that changes what a page says: hidden, struck, raised and lowered text.

Only styles in the page itself are known. A rule counts if its selector is a plain class or id,
it holds on every screen, and no other rule for the element might undo it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from standoff_formats.markup import Element

PROPERTY = re.compile(
    r"(?<![\w-])(display|visibility|text-decoration|vertical-align|white-space|list-style"
    r"|font-family)(?:-line|-type)?\s*:\s*([^;!]*)",
)
COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
PLAIN_SELECTOR = re.compile(r"[a-z\d]*[.#][\w-]+")
NAME = re.compile(r"[.#][\w-]+")
COMBINATOR = re.compile(r"[\s>+~]")
DOUBTFUL = ""
"""The value of a property on which rules disagree."""

NO_STYLE: dict[str, str] = {}


class Styles:
    """What a page's style sheets and `style` attributes say of its elements."""

    def __init__(self, page: Element) -> None:
        self._certain: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._possible: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        for sheet in page.iter("style"):
            always = sheet.get("media", "all") in ("all", "screen", "")
            if next(sheet.iterancestors("noscript", "template"), None) is None:
                for selectors, declared, is_nested in _rules(sheet.text or ""):
                    for selector in map(str.strip, selectors.split(",")):
                        self._add(selector, declared, always and not is_nested)

    def of(self, element: Element) -> dict[str, str]:
        """Return the properties that surely hold for an element, in lower case."""
        own = element.get("style")
        if not self._certain:
            return _declarations(own) if own else NO_STYLE
        names = [f".{name}" for name in element.get("class", "").split()]
        names.append(f"#{element.get('id')}")
        style: dict[str, str] = {}
        for name in names:
            if name in self._possible:
                style |= self._certain.get(name, NO_STYLE)
                style |= self._certain.get(f"{element.tag!s}{name}", NO_STYLE)
        for name in names if style else ():
            for key, value in self._possible.get(name, ()):
                if style.get(key, value) != value:
                    style[key] = DOUBTFUL
        return style | _declarations(own) if own else style

    def _add(self, selector: str, declared: dict[str, str], always: bool) -> None:
        if always and PLAIN_SELECTOR.fullmatch(selector):
            self._certain[selector].update(declared)
        subject = COMBINATOR.split(selector)[-1]
        if not subject.endswith((":before", ":after")):
            for name in NAME.findall(subject):
                self._possible[name].update(declared.items())


def _rules(sheet: str) -> Iterator[tuple[str, dict[str, str], bool]]:
    """Yield the selectors and properties of each rule, and whether it is inside another."""
    depth = 0
    for rule in COMMENT.sub("", sheet).split("}"):
        *openings, body = rule.split("{")
        depth += len(openings)
        if openings and (declared := _declarations(body)):
            yield openings[-1].rpartition(";")[2], declared, depth > 1
        depth = max(depth - 1, 0)


def _declarations(text: str) -> dict[str, str]:
    return {key: value.strip() for key, value in PROPERTY.findall(text.lower())}
