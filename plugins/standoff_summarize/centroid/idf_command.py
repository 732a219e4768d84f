"""The `idf` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from standoff import counted
from standoff.cli import Filters, StoreOption, notice


def idf(
    out: Annotated[Path, Option(metavar="FILE", help="Where to write the table, as JSON.")],
    filters: Filters,
    where: StoreOption,
) -> None:
    """Count the terms of the stored documents, for the `idf` parameter of `tfidf`."""
    from standoff_summarize.centroid.idf_table import write_table

    with where.open() as store:
        table = write_table(store.documents(filters.selection(), ["Token"]), out)
    terms, documents = counted(len(table.frequencies), "term"), counted(table.documents, "document")
    notice(f"Wrote {terms} of {documents}. Use them with --set tfidf.idf={out}.")
