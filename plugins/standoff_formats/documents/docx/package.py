"""A DOCX file: a zip archive of XML parts."""

import posixpath
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile

from lxml import etree

from standoff import Document, InputFile, StandoffError
from standoff.io import MAX_BYTES
from standoff_formats.documents.dates import iso_date
from standoff_formats.documents.docx.body import Body
from standoff_formats.documents.rendering import render
from standoff_formats.markup import Element, parse_xml

PARTS = ("styles", "numbering", "footnotes", "endnotes", "settings")
STRICT_NAMESPACES = {
    b"purl.oclc.org/ooxml/wordprocessingml/": b"schemas.openxmlformats.org/wordprocessingml/2006/",
    b"purl.oclc.org/ooxml/officeDocument/": b"schemas.openxmlformats.org/officeDocument/2006/",
}
"""The namespaces of "Strict Open XML", and the usual ones that mean the same."""


def read(file: InputFile) -> Iterator[Document]:
    """Yield the one document."""
    try:
        archive = ZipFile(BytesIO(file.data()))
        if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
            raise StandoffError(f"it unpacks to more than the limit of {MAX_BYTES >> 20} MB")
        top = _related(archive, "")
        related = _related(archive, top["officeDocument"])
        parts = {name: _part(archive, related[name]) for name in PARTS if name in related}
        parts["document"] = _part(archive, top["officeDocument"])
    except (BadZipFile, KeyError):
        raise StandoffError("it is damaged, needs a password, or is not a DOCX file") from None
    if parts["document"].find("{*}body") is None:
        raise StandoffError("it is an Office file, but not a Word document")
    if (comments := sum(1 for _ in parts["document"].iter("{*}commentReference"))) > 0:
        file.notice(f"its comments ({comments}) are no part of its body, and were not read")
    stated = top.get("core-properties")
    metadata = _metadata(_part(archive, stated)) if stated else {}
    yield render(Body(parts).blocks(), metadata, notice=file.notice)


def _related(archive: ZipFile, name: str) -> dict[str, str]:
    """Find the parts that a part refers to, by the last word of each relationship's type."""
    folder, base = posixpath.split(name)
    listing, present = posixpath.join(folder, "_rels", f"{base}.rels"), set(archive.namelist())
    found = {}
    for each in parse_xml(archive.read(listing)) if listing in present else ():
        target = posixpath.normpath(posixpath.join(folder, each.get("Target", ""))).lstrip("/")
        if target in present:
            found[each.get("Type", "").rpartition("/")[2]] = target
    return found


def _part(archive: ZipFile, name: str) -> Element:
    """Parse a part, without tracked deletions and the copies kept for old versions of Word."""
    data = archive.read(name)
    for strict, usual in STRICT_NAMESPACES.items():
        data = data.replace(strict, usual)
    root = parse_xml(data)
    for change in list(root.iter("{*}del", "{*}moveFrom", "{*}cellDel")):
        holder = change.getparent()
        if holder is not None and str(holder.tag).endswith(("}trPr", "}tcPr")):
            deleted = holder.getparent()
            assert deleted is not None
            deleted.tag = "deleted"
        elif len(change):  # an empty one is a property of a paragraph's mark
            change.tag = "deleted"
    etree.strip_elements(root, "deleted", "{*}Fallback")
    return root


def _metadata(stated: Element) -> dict[str, Any]:
    return {
        "title": stated.findtext("{*}title"),
        "author": stated.findtext("{*}creator"),
        "date": iso_date(stated.findtext("{*}created", "")[:10]),
    }
