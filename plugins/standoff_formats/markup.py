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

XML_1_1 = re.compile(rb"""(?:\xef\xbb\xbf)?\s*<\?xml\s+version\s*=\s*["']1\.1["']""")
LOW_REFERENCE = re.compile(
    rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|&#(?:x0*([01]?[\da-fA-F])|0*(\d\d?));", re.S
)
STAND_INS = {0xFDD0 + code: code for code in CONTROLS}
"""Unicode keeps U+FDD0 to U+FDEF for a program's own use. Here each stands for a control."""


def root_name(file: InputFile) -> str:
    """Return the name of a file's first element, or nothing if it does not start like XML."""
    found = ROOT.match(file.head)
    return found[1] if found else ""


def parse_xml(
    data: bytes, encoding: str | None = None, target: Any = None, controls: bool = False
) -> Element:
    """Parse XML, in its declared encoding unless one is given, into a tree or an lxml target.

    XML 1.1 allows control characters, which lxml cannot hold. Each becomes a space, or with
    `controls` a stand-in that `with_controls` turns back.
    """
    from lxml import etree

    if XML_1_1.match(data):
        data = LOW_REFERENCE.sub(lambda found: _allowed(found, controls), data)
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


def _allowed(reference: re.Match[bytes], controls: bool) -> bytes:
    code = int(reference[1], 16) if reference[1] else int(reference[2] or 0)
    if not code or code not in CONTROLS:
        return reference[0]
    return b"&#%d;" % (min(STAND_INS) + code) if controls else b" "


def with_controls(text: str) -> str:
    """Put back the control characters of a text that was parsed with `controls`."""
    return text if text.isascii() else text.translate(STAND_INS)


def is_xml_1_1(file: InputFile) -> bool:
    """Tell whether a file declares the version of XML that allows control characters."""
    return bool(XML_1_1.match(file.head[:100].encode(errors="replace")))


def read_xml(file: InputFile, target: Any = None, controls: bool = False) -> Element:
    """Parse a file. A byte-order mark, and then --encoding, outrank its declaration."""
    if file.options.encoding:
        return parse_xml(file.text().encode(), "utf-8", target, controls)
    return parse_xml(file.data(), None, target, controls)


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
