"""Printing summaries: as text, Markdown, JSON, a page, or a list."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from standoff.cli.options import AsJson
from standoff.cli.output import notice, one_line, show, show_json, show_table
from standoff.errors import StandoffError
from standoff.pages import write_page

if TYPE_CHECKING:
    from standoff.model.document import Document
    from standoff.store.summary import Summary

OPENING = 60
"""The characters of a summary that a list shows."""


@dataclass(frozen=True, kw_only=True)
class Output:
    """How summaries are shown."""

    explain: Annotated[
        bool, Option("--explain", help="Show each sentence's score, features and repeats.")
    ] = False
    markdown: Annotated[bool, Option("--markdown", help="Print Markdown with source notes.")] = (
        False
    )
    json: AsJson = False
    html: Annotated[Path | None, Option(metavar="FILE", help="Also write a web page.")] = None

    def __post_init__(self) -> None:
        if self.json and self.markdown:
            raise StandoffError("Give either --json or --markdown.")

    @property
    def is_plain(self) -> bool:
        """Whether no form was asked for."""
        return not any(vars(self).values())

    def show(
        self, summaries: "Iterable[Summary]", sources: "Iterable[Document]", scores: bool = False
    ) -> None:
        """Print summaries as they come, with their notices. A page takes `sources` at the end."""
        from standoff.tasks.summary_text import MarkdownWriter, TextWriter

        writer = (MarkdownWriter if self.markdown else TextWriter)(scores, self.explain)
        kept = []
        for summary, named in _named(iter(summaries)):
            if self.json:
                show_json(as_record(summary, self.explain))
            elif summary.sentences:
                show(writer.write(summary, named))
            for message in summary.notices:
                notice(f"{summary.headline or summary.id}: {message}" if named else message)
            kept += [summary] if self.html else []
        if self.html and kept:
            write_page(self.html, "summaries", kept, sources)


def as_record(summary: "Summary", explain: bool) -> dict[str, Any]:
    """Give the JSON form of a summary. Its reasons come only with `explain`."""
    record: dict[str, Any] = {"id": summary.id, "summary": summary.text}
    record |= asdict(summary) | {"headline": summary.headline}
    if not explain:
        del record["parameters"]
        for sentence in record["sentences"]:
            del sentence["features"], sentence["repeats"]
    return record


def show_list(summaries: "Sequence[Summary]") -> None:
    """Print a line for each summary."""
    rows = (
        [
            each.summary_id,
            (each.created or "")[:10],
            each.id,
            each.pipeline,
            each.documents,
            len(each.text.split()),
            one_line(each.text, OPENING),
        ]
        for each in summaries
    )
    show_table(["number", "created", "cluster", "pipeline", "documents", "words", "summary"], rows)


def _named(summaries: "Iterator[Summary]") -> "Iterator[tuple[Summary, bool]]":
    """Pair each summary with whether it gets a heading: if it is a story, or one of several."""
    first = list(islice(summaries, 2))
    return ((each, len(first) > 1 or bool(each.headline)) for each in chain(first, summaries))
