"""Readers and exporters for the file formats that people have."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import lazy_loader

from standoff import hookimpl

if TYPE_CHECKING:
    from standoff import Exporter, Reader
    from standoff_formats.annotations.spacy_doc.exporter import to_spacy as to_spacy
    from standoff_formats.annotations.spacy_doc.reader import from_spacy as from_spacy

# Its `__dir__` would hide the hooks from pluggy.
__getattr__, _, _ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "annotations.spacy_doc.exporter": ["to_spacy"],
        "annotations.spacy_doc.reader": ["from_spacy"],
    },
)


@hookimpl
def standoff_readers() -> "dict[str, Reader]":
    """Give the built-in readers."""
    from standoff_formats import archives
    from standoff_formats.annotations.bdoc import BdocReader
    from standoff_formats.annotations.brat.reader import BratReader
    from standoff_formats.annotations.conllu.reader import ConlluReader
    from standoff_formats.annotations.gate_xml import GateXmlReader
    from standoff_formats.annotations.labelled.bio import BioReader
    from standoff_formats.annotations.spacy_doc.reader import DocBinReader
    from standoff_formats.annotations.uima.reader import UimaJsonReader, XmiReader
    from standoff_formats.documents import readers

    return {
        "text": readers.TextReader(),
        "markdown": readers.MarkdownReader(),
        "html": readers.HtmlReader(),
        "html-all": readers.WholePageReader(),
        "xml": readers.XmlReader(),
        "pdf": readers.PdfReader(),
        "docx": readers.DocxReader(),
        "email": readers.EmailReader(),
        "subtitles": readers.SubtitleReader(),
        "csv": readers.CsvReader(),
        "json": readers.JsonReader(),
        "jsonl": readers.JsonLinesReader(),
        "trec": readers.TrecReader(),
        "gate-xml": GateXmlReader(),
        "bdocjs": BdocReader(),
        "xmi": XmiReader(),
        "uima-json": UimaJsonReader(),
        "conllu": ConlluReader(),
        "brat": BratReader(),
        "bio": BioReader(),
        "bioes": BioReader(),
        "conll-2003": BioReader(),
        "doccano": readers.LabelledJsonReader(),
        "prodigy": readers.LabelledJsonReader(),
        "label-studio": readers.LabelledJsonReader(),
        "docbin": DocBinReader(),
        "compressed": archives.CompressedReader(),
        "zip": archives.ZipReader(),
        "tar": archives.TarReader(),
    }


@hookimpl
def standoff_exporters() -> "dict[str, Exporter]":
    """Give the built-in exporters."""
    from standoff_formats.annotations.bdoc import BdocExporter
    from standoff_formats.annotations.brat.exporter import BratExporter
    from standoff_formats.annotations.conllu.exporter import ConlluExporter
    from standoff_formats.annotations.gate_xml import GateXmlExporter
    from standoff_formats.annotations.jsonl import JsonLinesExporter
    from standoff_formats.annotations.labelled.bio_exporter import BioExporter, Conll2003Exporter
    from standoff_formats.annotations.labelled.doccano import DoccanoExporter
    from standoff_formats.annotations.labelled.label_studio import LabelStudioExporter
    from standoff_formats.annotations.labelled.prodigy import ProdigyExporter
    from standoff_formats.annotations.spacy_doc.exporter import DocBinExporter
    from standoff_formats.annotations.uima.exporter import XmiExporter
    from standoff_formats.tables import CsvExporter, ParquetExporter

    return {
        "jsonl": JsonLinesExporter(),
        "gate-xml": GateXmlExporter(),
        "bdocjs": BdocExporter(),
        "xmi": XmiExporter(),
        "conllu": ConlluExporter(),
        "brat": BratExporter(),
        "bio": BioExporter(),
        "bioes": BioExporter("BIES"),
        "conll-2003": Conll2003Exporter(),
        "doccano": DoccanoExporter(),
        "prodigy": ProdigyExporter(),
        "label-studio": LabelStudioExporter(),
        "docbin": DocBinExporter(),
        "csv": CsvExporter(),
        "parquet": ParquetExporter(),
    }


@hookimpl
def standoff_commands() -> "dict[str, Callable[..., None]]":
    """Give `standoff export`."""
    from standoff_formats.command import export

    return {"export": export}
