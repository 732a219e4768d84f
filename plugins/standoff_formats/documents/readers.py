"""The readers of documents: the suffixes and signatures by which each claims a file.

Every run imports this module, so it holds no parser. Each reader names the function that does its
work, which is imported when the first file of that format is read.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from pkgutil import resolve_name
from typing import ClassVar

from standoff import InputFile, Reader
from standoff.io import Found
from standoff_formats.markup import root_name

JSON_OBJECT = re.compile(r'\{\s*(?!"%|"annotation_sets")"[^"\n]*"\s*:')
"""The start of an object, unless its first key is one of UIMA's or of GATE's bdocjs."""

SUBTITLES = re.compile(r"WEBVTT|\d{1,6}\s*[\r\n]\s*\d+:\d[\d:.,]+\s*--?>\s*\d+:\d")
TREC = re.compile(r"(<\?xml[^>]*>\s*)?(<DOCSTREAM>\s*)?<DOC(>\s*<(DOCNO|DOCID)>|\s+id=)")


class _LazyReader(Reader):
    function: ClassVar[str]
    """The function that reads a file, as `module:name` below this package."""

    def read(self, file: InputFile) -> Iterator[Found]:
        """Yield what the file holds."""
        return self._read(file)

    @cached_property
    def _read(self) -> Callable[[InputFile], Iterator[Found]]:
        return resolve_name(f"{__package__}.{self.function}")  # type: ignore[no-any-return]


class TextReader(_LazyReader):
    """Plain text, kept as it is. Blank lines separate paragraphs."""

    suffixes = (".txt", ".text")
    function = "text:read"


class MarkdownReader(_LazyReader):
    """Markdown: its prose without the markup, and its front matter as metadata."""

    suffixes = (".md", ".markdown")
    function = "markdown:read"


class HtmlReader(_LazyReader):
    """The main content of a web page, without its menus, notices and footers."""

    suffixes = (".html", ".htm", ".xhtml")
    function = "html.page:read_article"

    def recognises(self, file: InputFile) -> bool:
        """Recognise a page by its first element, since it may be saved as `.php` or `.asp`."""
        return file.suffix not in (".txt", ".md", ".xml") and root_name(file).lower() == "html"


class WholePageReader(_LazyReader):
    """All the text of a web page."""

    function = "html.page:read_all"


class XmlReader(_LazyReader):
    """Any XML. Each element becomes an annotation, and its attributes become features."""

    suffixes = (".xml", ".tei")
    function = "xml:read"


class PdfReader(_LazyReader):
    """The text of a PDF file, without its running heads, page numbers and line numbers."""

    suffixes = (".pdf",)
    function = "pdf.document:read"

    def recognises(self, file: InputFile) -> bool:
        """Recognise the signature."""
        return file.head.startswith("%PDF-")


class DocxReader(_LazyReader):
    """The body and the notes of a Word document, with tracked changes accepted."""

    suffixes = (".docx", ".docm")
    function = "docx.package:read"


class EmailReader(_LazyReader):
    """An e-mail message, or a mailbox of them. The subject is the title."""

    suffixes = (".eml", ".mbox")
    function = "email:read"


class SubtitleReader(_LazyReader):
    """Subtitles. The words of one speaker run on as prose, and each cue is an annotation."""

    suffixes = (".srt", ".vtt")
    function = "subtitles:read"

    def recognises(self, file: InputFile) -> bool:
        """Recognise WebVTT's signature or SubRip's first cue, whatever the suffix."""
        return bool(SUBTITLES.match(file.head))


class TrecReader(_LazyReader):
    """TREC SGML: one or more `<DOC>` elements, each with a `<DOCNO>` and a `<TEXT>`."""

    suffixes = (".sgml", ".sgm")
    function = "trec:read"

    def recognises(self, file: InputFile) -> bool:
        """Recognise the first tags, since these files seldom have a suffix."""
        return bool(TREC.match(file.head))


class CsvReader(_LazyReader):
    """A table with a document in each row. The other columns become its metadata."""

    suffixes = (".csv", ".tsv", ".tab")
    function = "csv:read"


class JsonLinesReader(_LazyReader):
    """JSON Lines: a document on each line, or a cluster with a `documents` list."""

    suffixes = (".jsonl", ".ndjson")
    function = "json:read_lines"

    def recognises(self, file: InputFile) -> bool:
        """Recognise standard input that starts with an object."""
        return not file.suffix and bool(JSON_OBJECT.match(file.head))


class JsonReader(_LazyReader):
    """JSON: a document, a cluster, or a list of them."""

    suffixes = (".json",)
    function = "json:read"

    def recognises(self, file: InputFile) -> bool:
        """Recognise standard input that starts with a list of objects."""
        is_list = not file.suffix and file.head.startswith("[")
        return is_list and bool(JSON_OBJECT.match(file.head[1:].lstrip()))


class LabelledJsonReader(_LazyReader):
    """The JSON reader under the name of an annotation tool. Records are told by their shape."""

    function = "json:read"

    def accompanies(self, file: InputFile) -> bool:
        """Pass over the configuration that is exported for Label Studio."""
        if not file.head.startswith("<View"):
            return False
        from standoff_formats.annotations.labelled.label_studio import CONFIGURATION

        return file.name.endswith(CONFIGURATION)
