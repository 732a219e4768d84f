"""XML, read without touching any other file or the network, and written so that it parses."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from standoff import InputFile, StandoffError

if TYPE_CHECKING:
    from lxml.etree import _Element

Element: TypeAlias = "_Element"

ROOT = re.compile(r"(?>\s+|<\?.*?\?>|<!--.*?-->|<![^>]*>)*+<(?:[\w.-]+:)?([\w.-]+)", re.DOTALL)
FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
CONTROLS = bytes({*range(32)} - {*b"\t\n\r"})
SPECIAL = re.compile('[&<>"\t\n\r]')
ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {
    character: f"&#{ord(character)};" for character in "\t\n\r"
}
ADVICE_TO_PROGRAMMERS = re.compile(r", use XML_PARSE_HUGE option|, see xmlCtxt\w+\.|\n")
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def root_name(file: InputFile) -> str:
    """Return the name of a file's first element, or nothing if it does not start like XML."""
    found = ROOT.match(file.head)
    return found[1] if found else ""


def parse_xml(data: bytes, encoding: str | None = None, target: Any = None) -> Element:
    """Parse XML, in its declared encoding unless one is given, into a tree or an lxml target."""
    from lxml import etree

    parser = etree.XMLParser(
        encoding=encoding,
        target=target,
        resolve_entities="internal",
        no_network=True,
        huge_tree=True,  # allows long texts; depth and entity expansion stay limited
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        root: Element = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        problem = ADVICE_TO_PROGRAMMERS.sub("", error.msg)
        if "not defined" in problem and "Entity" in problem:
            problem += ". External entities and DTDs are never loaded; write the character itself."
        elif "encoding" in problem.lower():
            problem += ". Save it as UTF-8, or give its encoding with --encoding."
        raise StandoffError(f"it cannot be read as XML: {problem}") from None
    return root


def read_xml(file: InputFile, target: Any = None) -> Element:
    """Parse a file. A byte-order mark, and then --encoding, outrank its declaration."""
    if file.options.encoding:
        return parse_xml(file.text().encode(), "utf-8", target)
    return parse_xml(file.data(), None, target)


def local_name(name: object) -> str:
    """Drop the namespace from the name of an element or attribute."""
    return str(name).rpartition("}")[2]


def escaped(text: str) -> str:
    """Escape text for an element or attribute. `xml_bytes` sees to the forbidden characters."""
    return SPECIAL.sub(lambda found: ESCAPES[found[0]], text) if SPECIAL.search(text) else text


def xml_bytes(markup: str, report_loss: Callable[[str], None]) -> bytes:
    """Finish a file. A character that XML forbids becomes a space, so that no offset moves."""
    data = (DECLARATION + markup).encode()
    if (
        len(data.translate(None, CONTROLS)) == len(data)
        and "\ufffe" not in markup
        and "\uffff" not in markup
    ):
        return data
    report_loss("XML cannot hold control characters, so each became a space")
    return (DECLARATION + FORBIDDEN.sub(" ", markup)).encode()
