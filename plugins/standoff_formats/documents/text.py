"""Plain text."""

from collections.abc import Iterator

from standoff import Document, InputFile, StandoffError
from standoff.model import text_document

NOT_TEXT = {
    *("doc", "rtf", "odt", "pages", "epub", "msg", "ppt", "pptx", "xls", "xlsx", "ods", "parquet"),
    *("png", "jpg", "jpeg", "gif", "tif", "tiff", "webp", "svg", "mp3", "mp4", "wav", "7z", "rar"),
    *("css", "js"),
}
"""Kinds of file that lie in people's folders, and that would be nonsense if read as text."""

OTHER_ANNOTATIONS = {
    **dict.fromkeys((".a1", ".a2"), "Join the .a1 and .a2 files into one .ann file."),
    **dict.fromkeys((".bdocmp", ".bdocym", ".finf"), "Save it as GATE XML or bdocjs."),
    **dict.fromkeys((".xcas", ".bcas"), "Save it as XMI."),
}


def read(file: InputFile) -> Iterator[Document]:
    """Yield the one document. A heading above its first paragraph is its title."""
    unread = file.suffix[1:] in NOT_TEXT or file.suffix in OTHER_ANNOTATIONS
    if unread and not file.options.format:
        advice = OTHER_ANNOTATIONS.get(file.suffix, "Save it as text, DOCX, PDF or CSV.")
        raise StandoffError(f"there is no reader for {file.suffix} files. {advice}")
    doc = text_document(file.text())
    if "Heading" in doc and doc["Heading"][0].start < doc["Paragraph"][0].start:
        doc.metadata = {"title": doc["Heading"][0].text}
    yield doc
