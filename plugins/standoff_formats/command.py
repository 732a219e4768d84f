"""The `export` command."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import standoff
from standoff import counted
from standoff.cli import Filters, Reading, StoreOption, notice

if TYPE_CHECKING:
    from standoff.io import Item

FORMATS = (
    "jsonl, csv, parquet, gate-xml, bdocjs, xmi, conllu, brat, docbin, bio, bioes, conll-2003,"
    " doccano, prodigy, label-studio, resolved-text, or a plugin's."
)


@dataclass(frozen=True, kw_only=True)
class Converting(Reading):
    """Options for reading. `--format` names the output here, so the input's is `--from`."""

    format: Annotated[
        str | None, Option("--from", metavar="NAME", help="Read every INPUT as this format.")
    ] = None


@dataclass(frozen=True, kw_only=True)
class Documents:
    """Where the documents come from: the store, or files."""

    paths: Annotated[
        list[Path] | None,
        Argument(metavar="INPUT", help="Files to convert, in place of the store's documents."),
    ] = None
    pipeline: Annotated[
        str | None, Option(metavar="NAME", help="This pipeline's layers, its clusters' too.")
    ] = None
    filters: Filters
    reading: Converting
    where: StoreOption

    @contextmanager
    def items(self, layers: Sequence[str]) -> Iterator[Iterable["Item"]]:
        """Give the documents, for a `with` block. Afterwards, say if `layers` were incomplete."""
        if self.paths:
            if self.filters or self.pipeline:
                raise standoff.StandoffError("Filters are for stored documents. Give no INPUT.")
            yield self.reading.read(self.paths)
            return
        with self.where.open() as store:
            yield store.annotated(self.filters.selection(self.pipeline))
            left_out = {
                info.layer
                for info in ([] if self.pipeline else store.list_layers(in_clusters=True))
                if not layers or any(fnmatchcase(info.layer, wanted) for wanted in layers)
            }
        if left_out:
            notice(
                f"What cluster steps wrote in {', '.join(sorted(left_out))} is left out."
                " Name their pipeline with --pipeline."
            )


def export(
    to: Annotated[str, Option("--format", metavar="NAME", help=FORMATS)],
    out: Annotated[Path, Option(metavar="FOLDER", help="The folder to write into.")],
    documents: Documents,
    layer: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this layer, or 'Set/*'. Repeatable.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace files that differ.")] = False,
) -> None:
    """Write documents and their annotations for other tools."""
    with documents.items(layer or ()) as items:
        report = standoff.export(items, to, out, layers=layer or (), force=force)
    for failure in report.failures:
        notice(failure)
    for loss, count in report.losses.items():
        notice(f"In {counted(count, 'document')}: {loss}.")
    files = counted(len(report.files), "file")
    notice(f"Wrote {counted(report.documents, 'document')} to the folder {out}, in {files}.")
    if report.failures:
        raise Exit(1)
