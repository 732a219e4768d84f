"""The SGML of TREC, DUC, TAC and Gigaword newswire, which is seldom well-formed XML."""

import html
import re
from collections.abc import Iterator

from standoff import Document, Failure, InputFile, StandoffError
from standoff_formats.documents.blocks import Paragraph
from standoff_formats.documents.dates import iso_date
from standoff_formats.documents.inline import one_line, subscript, superscript
from standoff_formats.documents.rendering import render

DOC_START = re.compile(r"<DOC(?:\s[^<>]*)?>", re.IGNORECASE)
TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)(?:\s[^<>=]*=[^<>]*|\s*/?)>|<!--[^<>]*-->")
SCRIPT = re.compile(r"<(su[pb])>([^<>]*)</su[pb]>", re.IGNORECASE)
GAPS = {"P": "\n\n", "TR": "\n\n", "LI": "\n\n", "BR": " ", "TD": " ", "TH": " "}
TYPESETTING = {"&hyph;": "-", "&blank;": " "}
"""The Federal Register's own entities."""

ENTITY = re.compile(r"&#?\w+;")
PARAGRAPH_BREAK = re.compile(r"\n(?=\t| {2}|[^\S\n]*\n)")
DATE_IN_ID = re.compile(r"[A-Za-z_]+((?:19|20)\d{6})\.")
FIELDS = {
    "id": ("DOCNO",),
    "title": ("HEADLINE", "HEAD", "HL", "TITLE", "TI"),
    "date": ("DATE_TIME", "DATE", "DD"),
    "type": ("DOCTYPE",),
    "text": ("LEADPARA", "LP", "TEXT"),
}
FIELD_OF = {tag: field for field, tags in FIELDS.items() for tag in tags}


def read(file: InputFile) -> Iterator[Document | Failure]:
    """Yield each `<DOC>`."""
    sgml = file.text().replace("\r\n", "\n").replace("\r", "\n")
    starts = list(DOC_START.finditer(sgml))
    if not starts:
        raise StandoffError("it has no <DOC> element, so it is not TREC SGML")
    ends = [start.start() for start in starts[1:]] + [len(sgml)]
    for number, (start, end) in enumerate(zip(starts, ends, strict=True), 1):
        fields = _fields(sgml[start.end() : end])
        named = re.search(r'\bid="([^"]*)"', start[0])
        id = named[1] if named else one_line(fields.get("id", "")) or f"{file.name}:{number}"
        if "text" in fields:
            yield _document(id, fields)
        else:
            yield Failure(file.source, "it has no <TEXT> element", id)


def _fields(sgml: str) -> dict[str, str]:
    """Gather the text of the known elements. Tags inside them become paragraph breaks."""
    pieces: dict[str, list[str]] = {}
    inside, position = None, 0
    sgml = SCRIPT.sub(_script, sgml)
    for tag in TAG.finditer(sgml + "</DOC>"):
        closing, name = tag[1], (tag[2] or "").upper()
        if inside:
            gap = "\n\n" if name == inside else GAPS.get(name, "")
            pieces[FIELD_OF[inside]] += [sgml[position : tag.start()], gap]
            inside = None if name == inside else inside
        elif name in FIELD_OF and not closing:
            inside = name
            pieces.setdefault(FIELD_OF[name], [])
        position = tag.end()
    return {field: ENTITY.sub(_character, "".join(texts)) for field, texts in pieces.items()}


def _script(found: re.Match[str]) -> str:
    before = found.string[max(found.start() - 20, 0) : found.start()]
    text = html.unescape(found[2])
    return superscript(text, before) if found[1].lower() == "sup" else subscript(text)


def _character(entity: re.Match[str]) -> str:
    """Resolve an entity. One in capitals, such as `&QL;`, is a typesetting code; others stay."""
    character = TYPESETTING.get(entity[0]) or html.unescape(entity[0])
    return " " if character == entity[0] and character.isupper() else character


def _document(id: str, fields: dict[str, str]) -> Document:
    # The id comes first because some wires wrote <DATE_TIME> as year-day-month.
    in_id = DATE_IN_ID.match(id)
    metadata = {
        "title": one_line(fields.get("title", "")),
        "date": iso_date(in_id[1] if in_id else one_line(fields.get("date", ""))),
        "type": one_line(fields.get("type", "")),
    }
    paragraphs = (Paragraph([text]) for text in PARAGRAPH_BREAK.split(fields["text"]))
    return render(paragraphs, metadata, id)
